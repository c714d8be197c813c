package fleettest

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// OptOutsKept is the [Invariant] that no node is deleted or disrupted, for whatever
// reason, while it is protected or its drain is blocked. Its grace period ends both. A
// hard deadline overrides them, and so does the join timeout of a replacement.
func OptOutsKept(before, after fleet.Snapshot) error {
	for p, n := range disruptedNodes(before, after) {
		switch {
		case p == nil:
			return fmt.Errorf("%s was deleted, though its pool is missing", n.Ref())
		case optedOut(before, p, n, lenient) && !mustGo(before, p, n):
			return fmt.Errorf("%s was deleted, though it has opted out", n.Ref())
		}
	}
	return nil
}

// DownNodesKept is the [Invariant] that no node that is down is deleted or disrupted while
// more than one node, and more than half of its pool or its [fleet.Repair.MaxDown], are
// down. That is likely a partition, unless a node that was made since is ready.
func DownNodesKept(before, after fleet.Snapshot) error {
	for p, n := range disruptedNodes(before, after) {
		if p != nil && !working(n) && !n.Terminating && !mustGo(before, p, n) && mayBePartitioned(before, p, n, lenient) {
			return fmt.Errorf("%s was deleted, though so many nodes of %s are down that it may be a partition", n.Ref(), p.Ref())
		}
	}
	return nil
}

// mustGo reports whether a node goes whatever its budgets and opt-outs say.
func mustGo(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return pastHardDeadline(s, p, n) || joinTimedOut(s, p, n)
}

// NodesKept is the [Invariant] that a node is deleted only for one of this module's reasons.
// Its workload must be known, and it must be due and not have opted out, or be past its
// hard deadline. Emptiness stops at its pool's minimum. Where its pool builds first, its
// replacement must be ready. A replacement that did not join in time may always go.
func NodesKept(before, after fleet.Snapshot) error {
	emptied := make(map[*fleet.NodePool]int)
	for n := range each(before.Nodes) {
		if !newlyDeleted(n, after.Nodes) {
			continue
		}
		p := find(before.NodePools, n.NodePool)
		if err := mayDelete(before, after, p, n); err != nil {
			return fmt.Errorf("%s was deleted, though %w", n.Ref(), err)
		}
		if working(n) && !mustGo(before, p, n) && slices.Equal(dueFor(before, p, n, lenient), []fleet.Disruption{fleet.DisruptionEmpty}) {
			if emptied[p]++; len(stayingNodes(before, p))-emptied[p] < minimumOf(p) {
				return fmt.Errorf("%s was deleted as empty, below the minimum of %d nodes", n.Ref(), minimumOf(p))
			}
		}
	}
	return nil
}

func mayDelete(before, after fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) error {
	switch {
	case p == nil:
		return errors.New("its pool is missing")
	case !validNodePool(before, p):
		return errors.New("its pool is invalid")
	case joinTimedOut(before, p, n):
		return nil
	case n.Workload == "" && n.Joined:
		return errors.New("its workload is unknown")
	case pastHardDeadline(before, p, n):
		return nil
	case n.Disrupting:
		return errors.New("someone else is disrupting it")
	case dueFor(before, p, n, lenient) == nil:
		return errors.New("it is not due, or has opted out")
	case !mayDeleteFirst(before, p, n) && !replaced(before, after, p, n):
		return errors.New("its pool builds first, and no replacement is ready")
	}
	return nil
}

// replaced reports whether a pool can do without a node: its replacement is ready, or
// enough other nodes stay. A node that is idle or never joined has no work to hand over.
func replaced(before, after fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	if !n.Joined || slices.ContainsFunc(replacementsOf(before, p, n), working) {
		return true
	}
	others := countOf(stayingNodes(before, p), func(other *fleet.Node) bool {
		// A current node that has not joined is itself the extra one.
		extra := !other.Joined && working(n) && (p.Version == "" || other.Version == p.Version) && !other.Drifted && !aged(before, p, other, -p.Expiry.Spread)
		// One that needs no replacement may have gone afterwards.
		return other != n && !extra && (!newlyDeleted(other, after.Nodes) || mustGo(before, p, other) || mayDeleteFirst(before, p, other))
	})
	return others >= minimumOf(p) && (n.Workload == fleet.Idle || mayHaveUnlinkedReplacements(p))
}

func mayDeleteFirst(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return slices.ContainsFunc(dueFor(s, p, n, lenient), func(why fleet.Disruption) bool { return surgeFor(p, why) == 0 })
}

// NodesRetired is the [Invariant], one of [Goals], that no node stays past its hard
// deadline or its join timeout, or while it is due and its budgets have room. Where its
// pool builds first, it stays until its replacement is ready, and one must be on its way.
func NodesRetired(before, after fleet.Snapshot) error {
	for p, n := range plannedNodes(after) {
		switch {
		case joinTimedOut(after, p, n):
			return fmt.Errorf("%s stays, though it is a replacement that did not join in time", n.Ref())
		case n.Workload == "" || !working(n) && mayBePartitioned(after, p, n, strict):
		case pastHardDeadline(after, p, n):
			return fmt.Errorf("%s stays past its hard deadline", n.Ref())
		// A pool may remember nodes that are missing, or be backing off. One that cannot must assume the worst.
		case memoryOf(before, p.Ref()) == "" && !after.Store.NoMemory:
			if err := retiredIfDue(after, p, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func retiredIfDue(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) error {
	due, replacements, d := dueFor(s, p, n, strict), replacementsOf(s, p, n), departures{available: 1}
	if dead(s, n) {
		d = departures{dead: 1}
	}
	buildsFirst := slices.ContainsFunc(dueFor(s, p, n, lenient), func(why fleet.Disruption) bool { return surgeFor(p, why) > 0 })
	// A pool that has any extra node may have used up its surge, and one that just lost a replacement backs off.
	mayWait := nodesBeingReplaced(s, p) > 0 || slices.ContainsFunc(nodesOf(s, p), func(other *fleet.Node) bool { return goingAway(other) || !other.Joined })
	handedOver := slices.ContainsFunc(replacements, func(r *fleet.Node) bool {
		return working(r) && readable(s.Nodes, r) && !neededForReplicas(s, p, r)
	})
	for _, why := range due {
		switch {
		case !surelyHasRoom(s, p.Ref(), why, d) || predecessorOf(s, n) != nil:
		case handedOver || !buildsFirst && len(replacements) == 0:
			return fmt.Errorf("%s stays, though it is due as %s and the budgets have room", n.Ref(), why)
		case !mayWait:
			return fmt.Errorf("%s has no replacement, though it is due as %s and the budgets have room", n.Ref(), why)
		}
	}
	return nil
}

// NoOverdueNode is the [Invariant], one of [Wants], that no node is older than its
// maximum age or has drifted, opted out or not, and that none is due for another reason.
func NoOverdueNode(_, after fleet.Snapshot) error {
	var errs []error
	for p, n := range plannedNodes(after) {
		if aged(after, p, n, 0) || drifted(p, n) || dueFor(after, p, n, strict) != nil {
			errs = append(errs, lacks(n, anyAction, "is due"))
		}
	}
	return errors.Join(errs...)
}

// plannedNodes yields the valid nodes of the valid pools in scope, other than those that
// are going away. It yields none while a write is outstanding.
func plannedNodes(s fleet.Snapshot) iter.Seq2[*fleet.NodePool, *fleet.Node] {
	return func(yield func(*fleet.NodePool, *fleet.Node) bool) {
		if len(s.Outstanding()) > 0 {
			return
		}
		for n := range each(s.Nodes) {
			p := find(s.NodePools, n.NodePool)
			planned := p != nil && inScope(s, p) && validNodePool(s, p)
			if planned && !goingAway(n) && readable(s.Nodes, n) && !yield(p, n) {
				return
			}
		}
	}
}
