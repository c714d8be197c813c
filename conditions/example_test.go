package conditions_test

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
)

func ExamplePlan() {
	now := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	failure := conditions.Classify("VcpuLimitExceeded: you have requested more vCPU capacity than your limit allows")
	failure.At = now
	s := fleet.Snapshot{
		Now:       now,
		NodePools: []fleet.NodePool{{Meta: fleet.Meta{Name: "workers"}, Replicas: 1}},
		Nodes:     []fleet.Node{{Meta: fleet.Meta{Name: "a", Created: now}, NodePool: fleet.Key{Name: "workers"}, Failure: &failure}},
	}
	for !s.Now.IsZero() {
		plan := conditions.Plan(s)
		s = fleet.Apply(s, plan.Actions)
		progressing := s.NodePools[0].Conditions.Find(fleet.ConditionProgressing)
		fmt.Println(s.Now.Format("15:04"), progressing.Status, progressing.Reason)
		s.Now = plan.WakeAt
	}
	fmt.Println("stalled:", conditions.Stalled(s.NodePools[0].Conditions))
	// Output:
	// 12:00 True Provisioning
	// 12:15 False CloudQuotaExceeded
	// stalled: true
}

func ExampleClassify() {
	failure := conditions.Classify("InvalidSubnetID.NotFound: the subnet 'subnet-0a1' does not exist")
	fmt.Println(failure.Class, failure.Pattern)

	// Throttling is worded as a limit, but no quota helps.
	fmt.Println(conditions.Classify("RequestLimitExceeded").Class)
	// Output:
	// Missing InvalidSubnetID.NotFound
	// Other
}

func ExampleTable_With() {
	table := conditions.Table{}.With(fleet.FailureCapacity, "rack...is full")
	fmt.Println(table.Classify("Rack 7 is full").Class)
	fmt.Println(table.Classify("QuotaExceeded").Class)
	// Output:
	// Capacity
	// Quota
}
