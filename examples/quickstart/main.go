// Quickstart shows the library at work, with no input: a pool fills, serves a
// claim, and takes the cluster back when the claim's time is up.
package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
)

func main() {
	pool := fleet.Pool{Meta: fleet.Meta{Name: "ci"}, Size: 2, RunningCount: 1, ClaimLifetime: 4 * time.Hour}
	s := fleet.Snapshot{Now: time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC), Pools: []fleet.Pool{pool}}
	s, _ = step(s, "A new pool wants two clusters, one of them running.")

	s = catchUp(s, s.Now.Add(time.Hour))
	s.Claims = []fleet.Claim{{Meta: fleet.Meta{Name: "job"}, Pool: pool.Key()}}
	s, plan := step(s, "Both are installed, and a claim arrives.")

	s = catchUp(s, plan.WakeAt)
	step(s, "The claim's four hours are over.")
}

// step plans, prints the plan, and carries it out in memory.
func step(s fleet.Snapshot, story string) (fleet.Snapshot, fleet.Plan) {
	plan := fleetplan.Plan(s)
	fmt.Println(s.Now.Format("15:04"), story)
	for _, a := range plan.Actions {
		if !isBookkeeping(a) {
			fmt.Println("     ", a)
		}
	}
	if !plan.WakeAt.IsZero() {
		fmt.Println("      Ask again at", plan.WakeAt.Format("15:04"))
	}
	return fleet.Apply(s, plan.Actions), plan
}

func isBookkeeping(a fleet.Action) bool {
	return a.Kind == fleet.SetCondition || a.Kind == fleet.SetCounts || a.Kind == fleet.Remember
}

// catchUp plays the cloud: by the given time, every cluster is installed and has the power that was asked for.
func catchUp(s fleet.Snapshot, now time.Time) fleet.Snapshot {
	s.Now, s.Clusters = now, slices.Clone(s.Clusters)
	for i := range s.Clusters {
		c := &s.Clusters[i]
		c.Installed, c.ObservedPower = true, c.Power
	}
	return s
}
