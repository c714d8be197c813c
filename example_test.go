package fleetplan_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
)

func ExamplePlan() {
	plan := fleetplan.Plan(fleet.Snapshot{
		Now:   time.Now(),
		Pools: []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 3, RunningCount: 1}},
	})
	for _, action := range plan.Actions {
		if action.Kind == fleet.Create {
			fmt.Println(action)
		}
	}
	// Output:
	// Create Cluster/ci-9e21ea3c-00000001 Running: 0 in stock, 3 wanted
	// Create Cluster/ci-9e21ea3c-00000002 Hibernating: 1 in stock, 3 wanted
	// Create Cluster/ci-9e21ea3c-00000003 Hibernating: 2 in stock, 3 wanted
}
