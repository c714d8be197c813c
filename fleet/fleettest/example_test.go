package fleettest_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
)

// An invariant judges two states, whoever made the change. Here a controller
// hibernated the one cluster that should run.
func Example() {
	ci := fleet.Pool{Meta: fleet.Meta{Name: "ci"}, Size: 1, RunningCount: 1}
	cluster := fleet.Cluster{Meta: fleet.Meta{Name: "a"}, Pool: ci.Key(), Installed: true, Power: fleet.Running}
	before := fleet.Snapshot{Pools: []fleet.Pool{ci}, Clusters: []fleet.Cluster{cluster}}

	cluster.Power = fleet.Hibernating
	after := fleet.Snapshot{Pools: []fleet.Pool{ci}, Clusters: []fleet.Cluster{cluster}}

	fmt.Println(fleettest.RunningCount(before, after))
	// Output:
	// Pool/ci sets 0 of its clusters to run and should set 1: running count 1, waiting claims 0, stock that can run 1
}

// This plan ends well. But its Bind does not wait for its Assign, so it goes wrong if that fails.
func ExampleAlways() {
	s := fleet.Snapshot{
		Clusters: []fleet.Cluster{{Meta: fleet.Meta{Name: "a"}}},
		Claims:   []fleet.Claim{{Meta: fleet.Meta{Name: "job"}}},
	}
	planner := func(s fleet.Snapshot) fleet.Plan {
		cluster, claim := s.Clusters[0].Ref(), s.Claims[0].Ref()
		return fleet.Plan{Actions: []fleet.Action{
			{Kind: fleet.Assign, Object: claim, Cluster: cluster},
			{Kind: fleet.Bind, Object: cluster, Claim: claim},
		}}
	}
	fmt.Println(fleettest.AtEnd(fleettest.OneClaimPerCluster)(planner, s))
	fmt.Println(fleettest.Always(fleettest.OneClaimPerCluster)(planner, s))
	// Output:
	// <nil>
	// Cluster/a was bound to Claim/job, which names ""
	// after 1 of the plan's 2 actions:
	//   Bind Cluster/a to Claim/job
}

// A property is a function, so it also takes a fleet of your own.
func ExampleSurvives() {
	s := fleet.Snapshot{
		Now:   time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC),
		Pools: []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 3, RunningCount: 1}},
	}
	history := fleettest.NewHistory()
	history.Faults.Timeouts = 0.3
	fmt.Println(fleettest.Survives(history)(fleetplan.Plan, s))
	// Output: <nil>
}
