package proptest

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
)

var wrong = flag.Bool("wrong", false, "test the wrong planner in place of fleetplan's")

func TestRunningCount(t *testing.T) {
	planner := fleetplan.Plan
	if *wrong {
		planner = Frugal
	}
	snapshots := fleettest.Snapshots(fleettest.Pools, fleettest.Claims)
	fleettest.Check(t, planner, snapshots, fleettest.AtEnd(fleettest.RunningCount))
}

// The same property, turned round: generated fleets must expose Frugal.
func TestFrugalIsCaught(t *testing.T) {
	snapshots := fleettest.Snapshots(fleettest.Pools, fleettest.Claims)
	for seed := range 100 {
		if err := fleettest.AtEnd(fleettest.RunningCount)(Frugal, snapshots.Example(seed)); err != nil {
			t.Log(err)
			return
		}
	}
	t.Fatal("no fleet exposed the wrong planner")
}

// An invariant needs no generator and no plan, only the fleet before and after.
func Example() {
	ci := fleet.Key{Name: "ci"}
	before := fleet.Snapshot{
		Now:    time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC),
		Pools:  []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 1}},
		Claims: []fleet.Claim{{Meta: fleet.Meta{Name: "job"}, Pool: ci}},
	}
	after := fleet.Apply(before, Frugal(before).Actions)
	fmt.Println(fleettest.RunningCount(before, after))
	// Output:
	// Pool/ci sets 0 of its clusters to run and should set 1: running count 0, waiting claims 1, stock that can run 2
}
