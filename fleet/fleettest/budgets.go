package fleettest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// WithinBudgets is the [Invariant] that no node, binding or cluster in stock is deleted,
// and no node disrupted, beyond a budget that applies. A busy node with no floor or
// ceiling has a ceiling of 10%. These need no room: what is past its hard deadline, a
// replacement that did not join in time, a failed or report-only binding that is not
// available, and a pool's surplus and broken clusters.
//
// A member that goes for a reason of the caller's own is judged by the budgets for that
// reason. Where its action is not known or names none, one of the caller's reasons that
// the owner's budgets name must have room.
//
// Two states show only part of a [fleet.Rate]: that no more than its count went between them.
func WithinBudgets(before, after fleet.Snapshot) error {
	losses := slices.Concat(lostNodes(before, after), lostBindings(before, after), lostStock(before, after))
	var owners []fleet.Ref
	for _, l := range losses {
		if !slices.Contains(owners, l.owner) {
			owners = append(owners, l.owner)
			if err := ownerWithinBudgets(before, l.owner, losses); err != nil {
				return err
			}
		}
	}
	for _, l := range losses {
		if !slices.ContainsFunc(l.reasons, func(why fleet.Disruption) bool {
			return ownerWithinBudgets(before, l.owner, []loss{l.forReason(why)}) == nil
		}) {
			return fmt.Errorf("%s was deleted, though for each of its reasons %v a budget has no room", l.ref, l.reasons)
		}
	}
	return nil
}

// loss is a member that was deleted or disrupted, and needed room for that.
type loss struct {
	ref, owner fleet.Ref
	// reasons is all that it could have gone for.
	reasons []fleet.Disruption
	// node is nil for a binding or a cluster, of which available says whether it served.
	node      *fleet.Node
	available bool
}

func (l loss) forReason(why fleet.Disruption) loss {
	l.reasons = []fleet.Disruption{why}
	return l
}

// under reports whether, whichever its reason was, some budget that applies to the loss is of a sort.
func (l loss) under(s fleet.Snapshot, sort func(*fleet.Budget) bool) bool {
	return !slices.ContainsFunc(l.reasons, func(why fleet.Disruption) bool { return !slices.ContainsFunc(applying(s, l.owner, why), sort) })
}

func (l loss) idle() bool { return l.node != nil && l.node.Workload == fleet.Idle }

func keep(losses []loss, kept func(loss) bool) []loss {
	return slices.DeleteFunc(slices.Clone(losses), func(l loss) bool { return !kept(l) })
}

// ownerWithinBudgets requires each of an owner's budgets to allow all the losses that it
// has a say in, whatever their reason was.
func ownerWithinBudgets(s fleet.Snapshot, owner fleet.Ref, losses []loss) error {
	for _, b := range budgetsOn(s, owner) {
		owners := measuredWith(b, owner)
		bound := keep(losses, func(l loss) bool {
			return slices.Contains(owners, l.owner) && l.under(s, func(other *fleet.Budget) bool { return other == b })
		})
		if err := budgetRefuses(s, b, owner, bound); err != nil {
			return fmt.Errorf("%s lost %d, %s among them, in spite of %s: %w", owner, len(bound), bound[0].ref, b.Ref(), err)
		}
	}
	if p, isNodePool := objectNamed(s, owner).(*fleet.NodePool); isNodePool {
		bound := underDefaultCeiling(s, p, losses)
		if err := countsRefuse(s, defaultCeiling(), owner, bound); err != nil {
			return fmt.Errorf("%s lost %d, %s among them, in spite of the default ceiling: %w", owner, len(bound), bound[0].ref, err)
		}
	}
	return nil
}

// underDefaultCeiling returns the lost nodes that have no floor or ceiling for any of their
// reasons. An idle node is not among them while its pool has more than its minimum.
func underDefaultCeiling(s fleet.Snapshot, p *fleet.NodePool, losses []loss) []loss {
	spare := len(stayingNodes(s, p)) - minimumOf(p)
	return keep(losses, func(l loss) bool {
		if l.owner != p.Ref() || slices.ContainsFunc(applying(s, l.owner, l.reasons...), hasFloorOrCeiling) {
			return false
		}
		if l.idle() && (spare > 0 || !working(l.node)) {
			if working(l.node) {
				spare--
			}
			return false
		}
		return true
	})
}

// budgetRefuses says why a budget that applies does not allow the losses, or returns nil.
func budgetRefuses(s fleet.Snapshot, b *fleet.Budget, owner fleet.Ref, losses []loss) error {
	switch {
	case len(losses) == 0:
		return nil
	case closes(s, b, owner):
		return errors.New("it is invalid, or guards an owner of nearly this name")
	case b.Rate != nil && len(losses) > b.Rate.Count:
		return fmt.Errorf("it allows %d every %s", b.Rate.Count, b.Rate.Per)
	case b.Rate != nil && plainlyUnreadable(memoryOf(s, losses[0].owner)):
		return errors.New("the owner's memory is unreadable, so its rate counts as spent")
	}
	if err := errors.Join(countsRefuse(s, b, owner, losses), zonesRefuse(s, b, owner, losses)); err != nil {
		return err
	}
	// A binding that is not available may go in a pause, under the budget's policy for it.
	if pauses(b) && slices.ContainsFunc(losses, func(l loss) bool { return l.available || l.node != nil }) {
		return errors.New("it is a pause, and so leaves no room")
	}
	return nil
}

// countsRefuse judges a floor or ceiling. It assumes the most favourable order, in which
// busy nodes went before idle ones.
func countsRefuse(s fleet.Snapshot, b *fleet.Budget, owner fleet.Ref, losses []loss) error {
	if len(losses) == 0 {
		return nil
	}
	how := counting{reading: lenient}
	for _, other := range budgetsOn(s, owner) {
		appliesToAll := !slices.ContainsFunc(losses, func(l loss) bool { return !l.under(s, func(b *fleet.Budget) bool { return b == other }) })
		if appliesToAll && (other == b || !b.Together) {
			how.soak = max(how.soak, other.Soak)
		}
	}
	owners := measuredWith(b, owner)
	if err := tallyOf(s, owners, how).refuses(b, departuresOf(s, losses, how)); err != nil {
		return err
	}
	how.busy = true
	return tallyOf(s, owners, how).refuses(b, departuresOf(s, keep(losses, func(l loss) bool { return !l.idle() }), how))
}

func departuresOf(s fleet.Snapshot, losses []loss, how counting) (d departures) {
	for _, l := range losses {
		switch {
		case l.available && (l.node == nil || soaked(s, l.node, how.soak)):
			d.available++
		case l.node != nil && dead(s, l.node):
			d.dead++
		case l.node != nil:
			d.briefly++
		}
	}
	return d
}

// zonesRefuse requires that no working node went while one of another zone was out of service.
func zonesRefuse(s fleet.Snapshot, b *fleet.Budget, owner fleet.Ref, losses []loss) error {
	if !b.OneZoneAtATime {
		return nil
	}
	owners, working := measuredWith(b, owner), keep(losses, func(l loss) bool { return l.node != nil && l.available })
	for n := range each(s.Nodes) {
		goes := slices.ContainsFunc(working, func(l loss) bool { return l.node == n })
		out := n.Joined && !n.Terminating && (goingAway(n) || !n.Ready || !soaked(s, n, b.Soak) && !mayBeExtra(s, n))
		for _, l := range working {
			if (goes || out) && n != l.node && n.Replaces != l.node.Key() && slices.Contains(owners, ownerOf(n)) && (n.Zone != l.node.Zone || n.Zone == "") {
				return fmt.Errorf("%s is in zone %q, while %s of zone %q is out of service", l.ref, l.node.Zone, n.Ref(), n.Zone)
			}
		}
	}
	return nil
}

func lostNodes(before, after fleet.Snapshot) (losses []loss) {
	for p, n := range disruptedNodes(before, after) {
		if p != nil && !n.Terminating && !mustGo(before, p, n) {
			reasons := possibleReasons(before, after, n, dueFor(before, p, n, lenient))
			losses = append(losses, loss{ref: n.Ref(), owner: p.Ref(), reasons: reasons, node: n, available: working(n)})
		}
	}
	return losses
}

func lostBindings(before, after fleet.Snapshot) (losses []loss) {
	for b := range each(before.Bindings) {
		if !newlyDeleted(b, after.Bindings) || needsNoRoom(b) {
			continue
		}
		var due []fleet.Disruption
		if _, listed := listedReason(after, b.Ref()); !listed || askedToGo(before, b) {
			due = []fleet.Disruption{fleet.DisruptionEvicted}
		}
		losses = append(losses, loss{ref: b.Ref(), owner: ownerOf(b), reasons: possibleReasons(before, after, b, due), available: b.Available})
	}
	return losses
}

func needsNoRoom(b *fleet.Binding) bool { return !b.Available && (b.Failed || b.ReportOnly) }

// lostStock leaves out as many clusters as each pool had to spare, because those may have been its surplus.
func lostStock(before, after fleet.Snapshot) (losses []loss) {
	for p, deleted := range deletedStock(before, after) {
		spare := len(stockOf(before, p)) - leastSizeOf(before, p)
		for _, c := range deleted {
			if !usable(before, p, c) || forcedOut(before, p, c) {
				continue
			}
			if spare--; spare < 0 {
				reasons := possibleReasons(before, after, c, stockDueFor(before, p, c))
				losses = append(losses, loss{ref: c.Ref(), owner: p.Ref(), reasons: reasons, available: true})
			}
		}
	}
	return losses
}

func stockDueFor(s fleet.Snapshot, p *fleet.Pool, c *fleet.Cluster) (reasons []fleet.Disruption) {
	if stale(p, c) {
		reasons = append(reasons, fleet.DisruptionStale)
	}
	if olderThan(s, p, c, -p.Expiry.Spread) {
		reasons = append(reasons, fleet.DisruptionExpired)
	}
	if p.Quota.Name != "" {
		// It may have given way to another pool.
		reasons = append(reasons, otherReason)
	}
	return reasons
}
