package disruption

import (
	"cmp"

	"github.com/fleetplan/fleetplan/internal/view"
)

// tally counts the nodes for one question. For a dead node, only those that are on their way out are unavailable.
func (m *nodeCounts) tally(q question) tally {
	c := m.census(q.soak)
	t := m.wantedTally(c)
	if !q.inUse {
		t.unavailable, t.ceilingBase = c.amongJoined()
	}
	if q.longDown {
		t.unavailable = c.count[leaving] + c.count[abandoned] + c.count[unreadable]
		t.ceilingBase = max(t.ceilingBase, 1)
	}
	t.otherZone = c.disturbed.otherThan(q.zone)
	if q.beforeBuilding {
		t.unavailable = view.Sum(t.unavailable, m.surge.reserved)
		t.otherZone = t.otherZone || m.surge.reservedZones.otherThan(q.zone)
	}
	return t
}

// amongJoined counts for a node that the pool can spare. Only the nodes that have joined
// matter then, and one that is unreadable uses up a ceiling without raising it.
func (c *census) amongJoined() (unavailable, nodes int) {
	away := c.count[soaking] + c.count[down] + c.count[leaving]
	return away + c.count[unreadable], c.count[serving] + away
}

// wantedTally is for a node in use. Nodes that have not joined or are missing count as
// unavailable too, and a node and its replacement count once.
func (m *nodeCounts) wantedTally(c *census) tally {
	available, arriving := c.count[serving], c.count[joining]+c.count[soaking]
	departing := c.count[leaving] + c.count[abandoned]
	away := c.count[down] + arriving + max(departing-min(c.afterLeaving, arriving), m.missing.count()-min(c.afterMissing, arriving))
	if m.pool.hasReplicas() {
		// The wanted number bounds the loss here, so any new node may stand in for any old one.
		away = max(c.count[down]+departing, arriving)
	}
	// A node that is leaving shares its place with the replacement that has taken over.
	places := available + away - min(m.surge.handedOver, c.count[leaving])
	t := tally{available: available, unavailable: away + c.count[unreadable], ceilingBase: places, noFloorBase: true}
	wanted := m.wanted(places)
	if wanted == 0 {
		return t
	}
	t = tallyOf(wanted, available+t.unavailable, available)
	if a := m.pool.Autoscaling; a != nil && m.missing.recalled > 0 {
		// The reported number sinks with the nodes that we delete, and a floor must not sink with it.
		// A ceiling keeps the reported number, or our own deletes would raise it in a pool that scales down.
		t.floorBase = max(wanted, min(places, a.Max))
	}
	return t
}

// wanted returns how many nodes the pool wants now, or zero if that is unknown.
// An autoscaled pool that reports no number is taken to want the places that it has.
func (m *nodeCounts) wanted(places int) int {
	a := m.pool.Autoscaling
	if a == nil {
		return m.pool.Replicas
	}
	return min(max(cmp.Or(m.pool.ObservedReplicas, places), a.Min), a.Max)
}
