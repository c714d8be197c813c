package eviction_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/eviction"
	"github.com/fleetplan/fleetplan/fleet"
)

// Two evictions want the last room in a budget. The second may wait for more.
func ExamplePlan() {
	now := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	web := fleet.Placement{Meta: fleet.Meta{Name: "web"}}
	s := fleet.Snapshot{Now: now, Placements: []fleet.Placement{web}, Budgets: []fleet.Budget{
		{Meta: fleet.Meta{Name: "keep-one"}, Guards: []fleet.Ref{web.Ref()}, MinAvailable: &fleet.Amount{Value: 1}},
	}}
	for _, name := range []string{"east", "west"} {
		meta, cluster := fleet.Meta{Name: "web-" + name}, fleet.Key{Name: name}
		s.Bindings = append(s.Bindings, fleet.Binding{Meta: meta, Placement: web.Key(), Cluster: cluster, Placed: true, Available: true})
		s.Evictions = append(s.Evictions, fleet.Eviction{Meta: meta, Placement: web.Key(), Cluster: cluster, WaitUntil: now.Add(time.Hour)})
	}

	plan := eviction.Plan(s)
	for _, e := range fleet.Apply(s, plan.Actions).Evictions {
		finished, executed := eviction.Verdict(e)
		fmt.Printf("%s: finished %t, executed %t\n", e.Name, finished, executed)
	}
	fmt.Println(plan.Holds[0].Reason)
	// Output:
	// web-east: finished true, executed true
	// web-west: finished false, executed false
	// 1 available, and Budget/keep-one requires 1
}
