package fleettest

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// NodesKept is the [Invariant] that a node is deleted only when its workload is
// known and it is expired or empty and has not opted out, or is past its hard deadline.
func NodesKept(before, after fleet.Snapshot) error {
	for n := range each(before.Nodes) {
		if !newlyDeleted(n, after.Nodes) {
			continue
		}
		switch p := find(before.NodePools, n.NodePool); {
		case p == nil:
			return fmt.Errorf("%s was deleted, though its pool is missing", n.Ref())
		case !validNodePool(before, p):
			return fmt.Errorf("%s was deleted, though its pool is invalid", n.Ref())
		case n.Workload == "":
			return fmt.Errorf("%s was deleted, though its workload is unknown", n.Ref())
		case dueFor(before, p, n, p.Expiry.Spread) == nil && !pastHardDeadline(before, p, n):
			return fmt.Errorf("%s was deleted, though it is not due, or has opted out", n.Ref())
		}
	}
	return nil
}

// NodesRetired is the [Invariant], one of [Goals], that no node stays past its hard
// deadline, or while it is due and its budgets have room.
func NodesRetired(_, after fleet.Snapshot) error {
	for p, n := range livingNodes(after) {
		if n.Workload == "" {
			continue
		}
		if pastHardDeadline(after, p, n) {
			return fmt.Errorf("%s stays past its hard deadline", n.Ref())
		}
		for _, why := range dueFor(after, p, n, 0) {
			if guardedNodePool(after, p).surelyHasRoom(after, why) {
				return fmt.Errorf("%s stays, though it is due as %s and the budgets have room", n.Ref(), why)
			}
		}
	}
	return nil
}

// NoOverdueNode is the [Invariant], one of [Wants], that no node is older than its
// maximum age, opted out or not, and none is due as empty.
func NoOverdueNode(_, after fleet.Snapshot) error {
	var errs []error
	for p, n := range livingNodes(after) {
		if aged(after, p, n, 0) || dueFor(after, p, n, 0) != nil {
			errs = append(errs, lacks(n, fleet.Delete, "is due"))
		}
	}
	return errors.Join(errs...)
}

// livingNodes yields the sound nodes of the sound pools in scope, or none while a write is outstanding.
func livingNodes(s fleet.Snapshot) func(yield func(*fleet.NodePool, *fleet.Node) bool) {
	return func(yield func(*fleet.NodePool, *fleet.Node) bool) {
		if len(s.Outstanding()) > 0 {
			return
		}
		for n := range each(s.Nodes) {
			p := find(s.NodePools, n.NodePool)
			planned := p != nil && inScope(s, p) && validNodePool(s, p)
			if planned && !n.Deleting() && readable(s.Nodes, n) && !yield(p, n) {
				return
			}
		}
	}
}

func validNodePool(s fleet.Snapshot, p *fleet.NodePool) bool {
	a := ptr.Or(p.Autoscaling, fleet.Autoscaling{})
	return readable(s.NodePools, p) && min(p.Replicas, p.ObservedReplicas, a.Min) >= 0 && a.Min <= a.Max &&
		min(ptr.Or(p.Expiry.MaxAge, 0), p.Expiry.Spread, p.Expiry.ForceAfter, ptr.Or(p.IdleDelay, 0)) >= 0
}

// aged reports whether a node has lived for its maximum age, plus extra.
func aged(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, extra time.Duration) bool {
	maxAge := cmp.Or(n.MaxAge, p.Expiry.MaxAge)
	return maxAge != nil && !n.Created.IsZero() && s.Now.Sub(n.Created)-extra >= *maxAge
}

func pastHardDeadline(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return p.Expiry.ForceAfter > 0 && aged(s, p, n, p.Expiry.ForceAfter)
}

// dueFor returns what a node is due for, if it may expire that much early. Opt-outs count.
func dueFor(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, early time.Duration) (reasons []fleet.Disruption) {
	if n.Protected || s.Now.Before(n.ProtectedUntil) || n.Created.IsZero() {
		return nil
	}
	if !n.NeverExpire && aged(s, p, n, -early) {
		reasons = append(reasons, fleet.DisruptionExpired)
	}
	if p.IdleDelay != nil && n.Joined && n.Workload == fleet.Idle &&
		(n.IdleSince.IsZero() && *p.IdleDelay == 0 || !n.IdleSince.IsZero() && s.Now.Sub(n.IdleSince) >= *p.IdleDelay) {
		reasons = append(reasons, fleet.DisruptionEmpty)
	}
	return reasons
}
