package disruption

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// state is how a node counts.
type state int

const (
	// uncounted nodes are being shut down, or are replacements that were given up.
	uncounted state = iota
	// standingBy nodes are not yet available, and count as one with the node that they replace.
	standingBy
	serving
	// soaking nodes are ready, but not for as long as a budget asks.
	soaking
	joining
	down
	// leaving nodes are being deleted or otherwise disrupted. abandoned ones are too, and never joined.
	leaving
	abandoned
	unreadable

	states
)

// nodeCounts is how a pool's nodes count against its budgets.
type nodeCounts struct {
	pool    *nodePool
	surge   *surge
	missing *missing
	// censuses has one for each soak that was asked about.
	censuses map[time.Duration]*census
}

func (m *nodeCounts) stateOf(n *view.Node, soak time.Duration) state {
	switch {
	case !n.Readable:
		return unreadable
	case n.Terminating || n.Leaving && isJoiningReplacement(n):
		return uncounted
	case n.Leaving && n.Joined:
		return leaving
	case n.Leaving:
		return abandoned
	case n.Joined && !n.Ready:
		return down
	case n.Joined && !isSoaking(n, soak, m.pool.now):
		return serving
	case n.Predecessor != nil || m.surge.isExtra[n]:
		return standingBy
	case n.Joined:
		return soaking
	default:
		return joining
	}
}

// isSoaking takes a node with neither a ReadySince nor a creation time as never soaked.
func isSoaking(n *view.Node, soak time.Duration, now time.Time) bool {
	since := view.ReadySince(n.Node)
	return soak > 0 && (since.IsZero() || now.Before(since.Add(soak)))
}

// census counts a pool's nodes under one soak.
type census struct {
	soak  time.Duration
	count [states]int
	// disturbed has the zones of the nodes that are being disrupted or are unavailable.
	disturbed zones
	// changesAt is when time alone next changes it, as when a node has soaked. Zero is never.
	changesAt time.Time
	// afterLeaving and afterMissing count the new nodes that stand in for one that is
	// leaving, or is remembered as missing.
	afterLeaving, afterMissing int
}

// zones counts nodes by zone.
type zones map[string]int

// otherThan reports whether a node may be outside a zone. An unknown zone may be any.
func (z zones) otherThan(zone string) bool {
	return len(z) > 1 || len(z) == 1 && (zone == "" || z[zone] == 0)
}

func (z zones) add(zone string, n int) {
	if z[zone] += n; z[zone] == 0 {
		delete(z, zone)
	}
}

func (m *nodeCounts) census(soak time.Duration) *census {
	c := m.censuses[soak]
	if c == nil {
		c = &census{soak: soak, disturbed: make(zones)}
		for n := range m.pool.all {
			m.count(c, n, +1)
		}
		m.pairNewcomers(c)
		if m.censuses == nil {
			m.censuses = make(map[time.Duration]*census)
		}
		m.censuses[soak] = c
	}
	return c
}

// count adds a node to a census, or with a sign of -1 takes it out.
func (m *nodeCounts) count(c *census, n *view.Node, sign int) {
	s := m.stateOf(n, c.soak)
	c.count[s] += sign
	switch {
	case s == unreadable:
		c.disturbed.add("", sign)
	case s == uncounted || s == standingBy || s == serving || isJoiningReplacement(n):
	default:
		c.disturbed.add(n.Zone, sign)
	}
	if ends := view.ReadySince(n.Node).Add(c.soak); n.Working() && c.soak > 0 && ends.After(m.pool.now) {
		c.changesAt = window.Earlier(c.changesAt, ends)
	}
}

// update keeps the censuses true through a change to one node.
func (m *nodeCounts) update(n *view.Node, change func()) {
	for _, c := range m.censuses {
		m.count(c, n, -1)
	}
	change()
	for _, c := range m.censuses {
		m.count(c, n, +1)
	}
}

// pairNewcomers finds how many of the nodes that are not yet available were made after
// another began to go, and so count as one with it.
func (m *nodeCounts) pairNewcomers(c *census) {
	if c.count[joining]+c.count[soaking] == 0 {
		return
	}
	var made, left []time.Time
	for _, n := range m.pool.Nodes {
		switch s := m.stateOf(n, c.soak); {
		case s == joining || s == soaking:
			made = append(made, n.Created)
		case (s == leaving || s == abandoned) && n.BeingDeleted && n.Replacement == nil:
			left = append(left, cmp.Or(n.Deleted, m.pool.now))
		}
	}
	c.afterLeaving, c.afterMissing = c.pair(left, made, m.pool.now), c.pair(m.missing.times(len(made)), made, m.pool.now)
}

// pair returns how many of the departures were followed by an arrival of their own. One at
// this very instant may be a plan's answer to that arrival, so it is paired only a second later.
func (c *census) pair(departures, arrivals []time.Time, now time.Time) (n int) {
	slices.SortFunc(departures, time.Time.Compare)
	slices.SortFunc(arrivals, time.Time.Compare)
	for _, arrived := range arrivals {
		if n == len(departures) || arrived.Before(departures[n]) {
			continue
		}
		if paired := departures[n].Add(time.Second); now.Before(paired) {
			c.changesAt = window.Earlier(c.changesAt, paired)
		} else {
			n++
		}
	}
	return n
}
