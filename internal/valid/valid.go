// Package valid says what is wrong with a node pool, a node or a placement, so
// that no planner deletes on the word of an object that another reports.
//
// A function that takes a [roster.Check] starts from the faults that any kind of
// object can have, and reads no further if there are some.
package valid

import (
	"fmt"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/lifetime"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// NodePool returns the faults for which a node pool is set aside.
func NodePool(pool *fleet.NodePool, c roster.Check) []fleet.Fault {
	if c != nil {
		return c
	}
	lifetime.Check(&c, pool.Expiry)
	if pool.IdleDelay != nil {
		c.Duration("idleDelay", *pool.IdleDelay)
	}
	c.Count("replicas", pool.Replicas)
	c.Count("observedReplicas", pool.ObservedReplicas)
	if a := pool.Autoscaling; a != nil {
		c.Count("autoscaling.min", a.Min)
		if a.Max < a.Min {
			c.Fail("autoscaling.max", fmt.Sprintf("%d is below the minimum of %d", a.Max, a.Min), "raise it, or lower the minimum")
		}
	}
	return c
}

// Node returns the faults for which a node is never deleted.
func Node(n *fleet.Node, c roster.Check) []fleet.Fault {
	if c != nil {
		return c
	}
	c = Failure(n.Failure)
	if n.MaxAge != nil {
		c.Duration("maxAge", *n.MaxAge)
	}
	if n.Workload != "" && n.Workload != fleet.Busy && n.Workload != fleet.Idle {
		c.Fail("workload", fmt.Sprintf("%.40q is not a workload", n.Workload), "use Busy or Idle")
	}
	return c
}

// Failure returns the fault of a member's failure, which may be nil.
func Failure(f *fleet.Failure) []fleet.Fault {
	if f == nil {
		return nil
	}
	return classFaults(f.Class)
}

func classFaults(class fleet.FailureClass) (c roster.Check) {
	switch class {
	case "", fleet.FailureMissing, fleet.FailureQuota, fleet.FailureCapacity, fleet.FailureOther:
	default:
		c.Fail("failure.class", fmt.Sprintf("%q is unknown", class), "use Missing, Quota, Capacity or Other")
	}
	return c
}

// Placement returns the faults for which a placement is set aside.
func Placement(p *fleet.Placement, c roster.Check) []fleet.Fault {
	switch {
	case c != nil || p.Policy == "" || p.Policy == fleet.PickAll || p.Policy == fleet.PickFixed:
	case p.Policy != fleet.PickN:
		c.Fail("policy", fmt.Sprintf("%.40q is not a policy", p.Policy), "use PickAll, PickN or PickFixed")
	case p.Desired == nil:
		c.Fail("desired", "is missing, and PickN needs it", "give the wanted number of clusters")
	default:
		c.Count("desired", *p.Desired)
	}
	return c
}
