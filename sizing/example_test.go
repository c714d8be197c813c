package sizing_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/sizing"
)

func ExampleFor() {
	ten, hundred := 10, 100
	sizes := []fleet.Size{
		{Name: "small", From: 0, To: &ten},
		{Name: "medium", From: 11, To: &hundred, Settings: fleet.Settings{"GOMEMLIMIT": "12GiB"}},
		{Name: "large", From: 101, Settings: fleet.Settings{"GOMEMLIMIT": "24GiB"}},
	}
	size, err := sizing.For(sizes, 37)
	fmt.Println(size.Name, size.Settings, err)

	_, err = sizing.For(sizes[:2], 37)
	fmt.Println(err)
	// Output:
	// medium map[GOMEMLIMIT:12GiB] <nil>
	// sizes: gap above "medium" (11 to 100): no size holds more than 100 nodes; leave out the end of the largest size
}

func ExamplePlan() {
	ten := 10
	s := fleet.Snapshot{
		Now: time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC),
		Sizing: &fleet.Sizing{
			Sizes: []fleet.Size{
				{Name: "small", From: 0, To: &ten},
				{Name: "large", From: 11, Settings: fleet.Settings{"GOMEMLIMIT": "24GiB"}},
			},
			DecreaseDelay: 10 * time.Minute,
		},
		Clusters:  []fleet.Cluster{{Meta: fleet.Meta{Name: "web"}, Sizing: &fleet.ClusterSizing{}}},
		NodePools: []fleet.NodePool{{Meta: fleet.Meta{Name: "workers"}, Cluster: fleet.Key{Name: "web"}, Replicas: 37}},
	}
	plan := sizing.Plan(s)
	for _, action := range plan.Actions {
		fmt.Println(action)
	}

	s = fleet.Apply(s, plan.Actions)
	s.NodePools[0].Replicas = 3
	fmt.Println(sizing.Plan(s).Holds[0])
	// Output:
	// SetCondition Cluster/web ClusterSizeComputed=True (large): a node count of 37 calls for size large
	// SetCondition Cluster/web ClusterSizeTransitionPending=False (ClusterSizeTransitioned): its size is large
	// SetCondition Cluster/web ClusterSizeTransitionRequired=False (AsExpected): its size is large
	// SetSize Cluster/web "large": a node count of 37 calls for size large
	// Configure Cluster/web GOMEMLIMIT=24GiB: its size is large
	// SetSize Cluster/web until 2030-01-07T12:10:00Z: the move to size small waits out a delay of 10m
}
