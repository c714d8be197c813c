// Package proptest shows a property test catching a planner that looks right.
//
//	go test ./examples/proptest          # passes: the mistake is caught
//	go test ./examples/proptest -wrong   # fails, with the smallest fleet that shows it
package proptest

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/pool"
)

// Frugal is the pool planner with a well-meant saving: it never runs more clusters
// than RunningCount. That is wrong. A waiting claim needs a running cluster too,
// so with a RunningCount of 0 it waits for ever.
func Frugal(s fleet.Snapshot) fleet.Plan {
	s.Pools = slices.Clone(s.Pools)
	for i := range s.Pools {
		s.Pools[i].Handover = fleet.WhenInstalled // Under this, claims wake nothing.
	}
	return pool.Plan(s)
}
