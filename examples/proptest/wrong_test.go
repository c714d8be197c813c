package proptest

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/pool"
)

// frugal is the pool planner with a well-meant saving: it never runs more clusters
// than RunningCount. That is wrong. A waiting claim needs a running cluster too,
// so with a RunningCount of 0 it waits for ever.
func frugal(s fleet.Snapshot) fleet.Plan {
	s.Pools = slices.Clone(s.Pools)
	for i := range s.Pools {
		s.Pools[i].Handover = fleet.WhenInstalled // Under this, claims wake nothing.
	}
	return pool.Plan(s)
}
