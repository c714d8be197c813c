package fleettest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// WithinSurge is the [Invariant] that a node is created only as the one replacement of a
// node that is due, in a pool that builds first and from that pool's version. No pause may
// hold the old node, and the pool must not have more such replacements than its surge.
// It passes while the delete of a node is outstanding, as that node may be replaced.
func WithinSurge(before, after fleet.Snapshot) error {
	if slices.ContainsFunc(before.Outstanding(), func(p fleet.Pending) bool {
		return p.Action.Kind == fleet.Delete && p.Action.Object.Kind == fleet.KindNode
	}) {
		return nil
	}
	for n := range each(after.Nodes) {
		if n.Name == "" || find(before.Nodes, n.Key()) != nil {
			continue
		}
		if err := mayBuild(before, after, n); err != nil {
			return fmt.Errorf("%s was created, though %w", n.Ref(), err)
		}
	}
	return nil
}

func mayBuild(before, after fleet.Snapshot, n *fleet.Node) error {
	p, old := find(before.NodePools, n.NodePool), find(before.Nodes, n.Replaces)
	// What an unreadable node says that it replaces is not to be trusted.
	standsIn := func(r *fleet.Node) bool { return readable(after.Nodes, r) && !neededForReplicas(before, p, r) }
	// One that did not join in time still uses the surge, but the next need not wait for its delete.
	isAwaited := func(r *fleet.Node) bool { return standsIn(r) && !joinTimedOut(before, p, r) }
	switch {
	case p == nil || !validNodePool(before, p):
		return errors.New("its pool is missing or invalid")
	case old == nil || old.NodePool != p.Key() || goingAway(old):
		return errors.New("it replaces no node that stays in its pool")
	case n.Version != p.Version:
		return fmt.Errorf("its version %q is not its pool's", n.Version)
	case countOf(replacementsOf(after, p, find(after.Nodes, old.Key())), isAwaited) > 1:
		return fmt.Errorf("%s has a replacement already", old.Ref())
	}
	due := slices.DeleteFunc(dueFor(before, p, old, lenient), func(why fleet.Disruption) bool { return surgeFor(p, why) == 0 })
	if len(due) == 0 {
		return fmt.Errorf("%s is not due for a reason that builds first", old.Ref())
	}
	surge, extra := 0, countOf(stayingNodes(after, p), func(other *fleet.Node) bool {
		replaced := predecessorOf(after, other)
		// Once it has joined, the replacement of a node that is not due is a node like any other.
		return replaced != nil && !replaced.Deleting() && !goingAway(other) && standsIn(other) &&
			(!other.Joined || dueFor(after, p, replaced, strict) != nil && !mayDeleteFirst(after, p, replaced))
	})
	for _, why := range due {
		surge = max(surge, surgeFor(p, why))
	}
	if extra > surge {
		return fmt.Errorf("that makes %d extra nodes, for a surge of %d", extra, surge)
	}
	held := loss{owner: p.Ref(), reasons: due}
	if held.under(before, func(b *fleet.Budget) bool { return pauses(b) || closes(before, b, p.Ref()) }) {
		return fmt.Errorf("a budget would not let %s go", old.Ref())
	}
	return nil
}
