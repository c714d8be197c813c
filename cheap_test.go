package fleetplan_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
)

// The benchmarks show how time grows. Memory can be counted, so it has a test.
func TestCheap(t *testing.T) {
	require.NoError(t, growsInProportion(t, fleetplan.Plan))
}

func TestCheapCatchesABrokenPlanner(t *testing.T) {
	copiesAtEveryStep := func(s fleet.Snapshot) fleet.Plan {
		plan := fleetplan.Plan(s)
		for i := range plan.Actions {
			s = fleet.Apply(s, plan.Actions[i:i+1])
		}
		return plan
	}
	require.ErrorContains(t, growsInProportion(t, copiesAtEveryStep), "times the memory")
}

// growsInProportion plans a pool whose claims all expire, and whose stock is doubled.
func growsInProportion(t *testing.T, planner fleet.Planner) error {
	allocated := func(clusters int) float64 {
		s := steadyPool(t, clusters)
		s.Now = s.Now.Add(24 * time.Hour)
		s.Pools[0].Size, s.Pools[0].MaxConcurrent = 2*s.Pools[0].Size, nil
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		plan := planner(s)
		runtime.ReadMemStats(&after)
		require.Greater(t, len(plan.Actions), clusters)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	// Lists grow by doubling, so proportion holds only within a factor of two.
	if growth := allocated(400) / allocated(40); growth > 20 {
		return fmt.Errorf("ten times the clusters take %.0f times the memory", growth)
	}
	return nil
}
