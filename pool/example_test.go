package pool_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/pool"
)

func ExamplePlan() {
	twoAtOnce := 2
	plan := pool.Plan(fleet.Snapshot{
		Now:   time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC),
		Pools: []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 5, RunningCount: 1, MaxConcurrent: &twoAtOnce}},
	})
	for _, a := range plan.Actions {
		if a.Kind == fleet.Create {
			fmt.Println(a)
		}
	}
	fmt.Println("held:", plan.Holds[0])
	// Output:
	// Create Cluster/ci-9e21ea3c-00000001 Running: 0 in stock, 5 wanted
	// Create Cluster/ci-9e21ea3c-00000002 Hibernating: 1 in stock, 5 wanted
	// held: Create 3 in Pool/ci: 2 installing or being deleted, and maxConcurrent is 2
}

func ExampleRunningTarget() {
	const waitingClaims = 3
	fmt.Println(pool.RunningTarget(fleet.Pool{RunningCount: 2}, waitingClaims))
	fmt.Println(pool.RunningTarget(fleet.Pool{RunningCount: 2, Handover: fleet.WhenInstalled}, waitingClaims))
	// Output:
	// 5
	// 2
}
