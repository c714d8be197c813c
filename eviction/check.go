package eviction

import (
	"fmt"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// checkEviction and checkPlacement start from the faults that any kind of object
// can have, and read no further if there are some.

func checkEviction(e *fleet.Eviction, c roster.Check) []fleet.Fault {
	if c != nil {
		return c
	}
	if e.Placement.Name == "" {
		c.Fail("placement", "is empty", "name the placement to evict")
	}
	if e.Cluster.Name == "" {
		c.Fail("cluster", "is empty", "name the cluster to take it off")
	}
	return c
}

func checkPlacement(p *fleet.Placement, c roster.Check) []fleet.Fault {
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
