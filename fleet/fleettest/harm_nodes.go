package fleettest

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// blip is the longest that a node can be down and still count as working.
const blip = 5 * time.Minute

// NoCollapse is the [Harm] test that our deletes cost a node pool no more of its
// working nodes than its owner expects to lose at once:
//
//   - With a budget, that is what the budget allows, across all its pools if it
//     measures them together. A node that has yet to soak makes up for no loss.
//   - Without one it is a tenth of the pool, and at least one node.
//   - A pool that builds replacements first loses none.
//
// Nor may we delete any node of a pool that is cut off as a whole, a working node
// that its pods' budget holds, or nodes of two zones at once where a budget forbids
// that. Idle and dead nodes are no loss, and a pool with a hard deadline is excused.
func NoCollapse(world sim.Config) func(sim.Event) error {
	record := capacityRecord{
		skew:  2 * world.Faults.ClockStep,
		pools: make(map[fleet.Key]*capacity), joinedAt: make(map[identity]time.Time), ours: make(map[identity]bool),
	}
	return record.observe
}

// capacity is what a node pool would have, had we deleted none of its working nodes.
type capacity struct {
	// size is what it had at first, and expected that less the losses that were not our doing.
	size, expected int
}

type capacityRecord struct {
	skew  time.Duration
	pools map[fleet.Key]*capacity
	// joinedAt has the nodes that joined during the run, and ours the working nodes that we deleted.
	joinedAt map[identity]time.Time
	ours     map[identity]bool
}

func (r *capacityRecord) observe(e sim.Event) error {
	for p := range each(e.Before.NodePools) {
		if r.pools[p.Key()] == nil {
			members := count(e.Before.Nodes, func(n *fleet.Node) bool { return n.NodePool == p.Key() && !n.Deleting() })
			r.pools[p.Key()] = &capacity{size: max(minimumOf(p), members)}
			r.pools[p.Key()].expected = r.own(e.Before, p)
		}
	}
	// A pool that is made anew cannot know what the old one deleted.
	if p := find(e.After.NodePools, e.Object.Key); p != nil && r.pools[p.Key()] != nil && same(e.Before.NodePools, p) == nil {
		r.pools[p.Key()].expected = r.own(e.After, p)
	}
	if e.Object.Kind != fleet.KindNode {
		return nil
	}
	was, is := find(e.Before.Nodes, e.Object.Key), find(e.After.Nodes, e.Object.Key)
	switch before, after := inService(was), inService(is); {
	case after && !before:
		r.nodeJoined(e.After, is)
	case before && !after:
		return r.nodeLost(e, was)
	}
	return nil
}

func inService(n *fleet.Node) bool { return n != nil && n.Joined && !n.Deleting() }

// joined counts the nodes of a pool that have been in service for at least soak.
func (r *capacityRecord) joined(s fleet.Snapshot, p *fleet.NodePool, soak time.Duration) int {
	return count(s.Nodes, func(n *fleet.Node) bool {
		at, isNew := r.joinedAt[identityOf(n)]
		return n.NodePool == p.Key() && inService(n) && (!isNew || s.Now.Sub(at) >= soak-r.skew)
	})
}

// own counts the nodes in service that a pool is to keep. A node and its replacement are one.
func (r *capacityRecord) own(s fleet.Snapshot, p *fleet.NodePool) int {
	kept := count(s.Nodes, func(n *fleet.Node) bool {
		old := find(s.Nodes, n.Replaces)
		return n.NodePool == p.Key() && inService(n) && (old == nil || old.Deleting())
	})
	return min(kept, r.pools[p.Key()].size)
}

func (r *capacityRecord) nodeJoined(s fleet.Snapshot, n *fleet.Node) {
	r.joinedAt[identityOf(n)] = s.Now
	if p := find(s.NodePools, n.NodePool); p != nil {
		c := r.pools[p.Key()]
		c.expected = max(c.expected, r.own(s, p))
	}
}

func (r *capacityRecord) nodeLost(e sim.Event, n *fleet.Node) error {
	s := e.Before
	p := find(s.NodePools, n.NodePool)
	if p == nil || p.Expiry.ForceAfter > 0 {
		return nil
	}
	if e.Kind == sim.Wrote && cutOff(s, p) {
		return fmt.Errorf("%s was deleted while all of %s was cut off", n.Ref(), p.Ref())
	}
	if e.Kind != sim.Wrote || n.Workload == fleet.Idle || longDown(s, n) {
		r.pools[p.Key()].expected--
		return nil
	}
	if n.Ready && n.DrainBlockedBy != "" && n.GracePeriod == nil {
		return fmt.Errorf("%s was deleted, though a budget of its pods allows no disruption", n.Ref())
	}
	r.ours[identityOf(n)] = true
	if err := r.withinOneZone(s, p, n); err != nil {
		return err
	}
	for _, limit := range r.expectationsOf(s, p) {
		if err := r.meets(e.After, limit); err != nil {
			return fmt.Errorf("by deleting %s, %w", n.Ref(), err)
		}
	}
	return nil
}

func longDown(s fleet.Snapshot, n *fleet.Node) bool {
	return !n.Ready && s.Now.Sub(n.DownSince) > blip
}

// cutOff reports whether a pool has several nodes, and all stopped answering a while ago.
func cutOff(s fleet.Snapshot, p *fleet.NodePool) bool {
	members := count(s.Nodes, func(n *fleet.Node) bool { return n.NodePool == p.Key() && inService(n) })
	down := count(s.Nodes, func(n *fleet.Node) bool { return n.NodePool == p.Key() && inService(n) && longDown(s, n) })
	return members > 1 && down == members && (p.Repair == nil || p.Repair.MaxDown == nil)
}

// withinOneZone looks for a node of another zone that we deleted, and that is still draining.
func (r *capacityRecord) withinOneZone(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) error {
	for b := range each(s.Budgets) {
		if !b.OneZoneAtATime || !n.Ready || !alwaysGuards(b, p) {
			continue
		}
		for other := range each(s.Nodes) {
			concerned := other.NodePool == p.Key() || b.Together && slices.Contains(b.Guards, ownerOf(other))
			if concerned && r.ours[identityOf(other)] && other.Ready && other.Zone != n.Zone {
				return fmt.Errorf("%s was deleted in zone %q while %s drains in zone %q", n.Ref(), n.Zone, other.Ref(), other.Zone)
			}
		}
	}
	return nil
}

func alwaysGuards(b *fleet.Budget, p *fleet.NodePool) bool {
	return slices.Contains(b.Guards, p.Ref()) && len(b.Reasons)+len(b.During)+len(b.Except) == 0
}

// expectation is how many working nodes an owner expects some pools to lose at once.
type expectation struct {
	pools []*fleet.NodePool
	most  int
	soak  time.Duration
}

func (r *capacityRecord) expectationsOf(s fleet.Snapshot, p *fleet.NodePool) (all []expectation) {
	alone := []*fleet.NodePool{p}
	if buildsFirst(p) {
		all = append(all, expectation{pools: alone})
	}
	// Budgets that apply only at times leave an owner expecting the loosest of them, or the default.
	loosest, stated := expectation{pools: alone, most: tenthOf(r.pools[p.Key()].size)}, false
	for b := range each(s.Budgets) {
		if !slices.Contains(b.Guards, p.Ref()) {
			continue
		}
		limit := r.expectationUnder(s, b, p)
		switch {
		case b.MinAvailable == nil && b.MaxUnavailable == nil:
			if alwaysGuards(b, p) {
				loosest.soak = b.Soak
			}
		case alwaysGuards(b, p):
			all, stated = append(all, limit), true
		default:
			loosest.most = max(loosest.most, limit.most)
		}
	}
	if !stated {
		all = append(all, loosest)
	}
	return all
}

func tenthOf(size int) int { return max(1, (size+9)/10) }

// buildsFirst reports whether every working node that a pool retires gets its replacement beforehand.
func buildsFirst(p *fleet.NodePool) bool {
	if p.Surge != nil {
		return *p.Surge > 0
	}
	return p.Version != "" && p.Expiry.MaxAge == nil && p.Repair == nil
}

func (r *capacityRecord) expectationUnder(s fleet.Snapshot, b *fleet.Budget, p *fleet.NodePool) expectation {
	limit, size, wanted := expectation{soak: b.Soak}, 0, 0
	for other := range each(s.NodePools) {
		if other.Key() == p.Key() || b.Together && slices.Contains(b.Guards, other.Ref()) {
			limit.pools = append(limit.pools, other)
			size, wanted = size+r.pools[other.Key()].size, wanted+minimumOf(other)
		}
	}
	switch {
	case b.MaxUnavailable != nil:
		limit.most, _ = shareOf(b.MaxUnavailable, size)
	case b.MinAvailable != nil:
		floor, _ := shareOf(b.MinAvailable, wanted)
		limit.most = max(0, size-floor)
	}
	return limit
}

func (r *capacityRecord) meets(s fleet.Snapshot, limit expectation) error {
	expected, working := 0, 0
	for _, p := range limit.pools {
		expected, working = expected+r.pools[p.Key()].expected, working+r.joined(s, p, limit.soak)
	}
	if expected-working <= limit.most {
		return nil
	}
	return fmt.Errorf("we took %s from %d working nodes down to %d, where its owner expects to lose %d at once",
		limit.pools[0].Ref(), expected, working, limit.most)
}
