package expiry

import (
	"fmt"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/lifetime"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// checkPool and checkNode start from the faults that any kind of object can have,
// and read no further if there are some.

func checkPool(pool *fleet.NodePool, c roster.Check) []fleet.Fault {
	if c != nil {
		return c
	}
	lifetime.Check(&c, pool.Expiry)
	if pool.IdleDelay != nil {
		c.Duration("idleDelay", *pool.IdleDelay)
	}
	c.Count("replicas", pool.Replicas)
	if pool.Autoscaling != nil {
		c.Count("autoscaling.min", pool.Autoscaling.Min)
	}
	return c
}

func checkNode(n *fleet.Node, c roster.Check) []fleet.Fault {
	if c != nil {
		return c
	}
	if n.MaxAge != nil {
		c.Duration("maxAge", *n.MaxAge)
	}
	if n.Workload != "" && n.Workload != fleet.Busy && n.Workload != fleet.Idle {
		c.Fail("workload", fmt.Sprintf("%.40q is not a workload", n.Workload), "use Busy or Idle")
	}
	return c
}

// missingTimes returns the faults that keep a node from becoming due. It still counts as it stands.
func missingTimes(n *fleet.Node, p policy) (c roster.Check) {
	if n.Created.IsZero() {
		c.Fail("created", "is missing, so the node is never due", "give the node's creation time")
	}
	if p.idleDelay != nil && *p.idleDelay > 0 && n.Joined && n.Workload == fleet.Idle && n.IdleSince.IsZero() {
		c.Fail("idleSince", "is missing, so the node is never due as empty", "give the time at which its last workload ended")
	}
	return c
}
