package claim_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
)

func ExamplePlan() {
	ci := fleet.Key{Name: "ci"}
	plan := claim.Plan(fleet.Snapshot{
		Now:      time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC),
		Pools:    []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 1, ClaimLifetime: 4 * time.Hour}},
		Clusters: []fleet.Cluster{{Meta: fleet.Meta{Name: "a"}, Pool: ci, Installed: true, ObservedPower: fleet.Running}},
		Claims: []fleet.Claim{
			{Meta: fleet.Meta{Name: "nightly"}, Pool: ci},
			{Meta: fleet.Meta{Name: "release"}, Pool: ci, Priority: 1},
		},
	})
	for _, a := range plan.Actions {
		fmt.Println(a.Kind, a.Object, a.Detail())
	}
	fmt.Println("held:", plan.Holds[0])
	fmt.Println("ask again in", plan.Wait())
	// Output:
	// Assign Claim/release to Cluster/a
	// Bind Cluster/a to Claim/release
	// SetCondition Claim/release Pending=False (ClusterClaimed)
	// SetCondition Claim/release ClusterRunning=True (Running)
	// SetCondition Claim/nightly Pending=True (NoClusters)
	// held: Assign Claim/nightly: no cluster is ready
	// ask again in 4h0m0s
}

func ExampleLifetime() {
	pool := fleet.Pool{ClaimLifetime: 2 * time.Hour, MaxClaimLifetime: 8 * time.Hour}
	fmt.Println(claim.Lifetime(fleet.Claim{}, pool))
	fmt.Println(claim.Lifetime(fleet.Claim{Lifetime: 24 * time.Hour}, pool))
	// Output:
	// 2h0m0s
	// 8h0m0s
}
