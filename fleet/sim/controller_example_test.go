package sim_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// myController stands for yours. Its store is a snapshot, where yours is a database or a fake client.
type myController struct{ store fleet.Snapshot }

func (c *myController) Load(s fleet.Snapshot) error {
	c.store = s
	return nil
}

func (c *myController) Read() (fleet.Snapshot, error) { return c.store, nil }

// Restart has nothing to forget. Under [sim.Faults] a controller needs a [fleet.Driver],
// which it makes anew here, and conditional writes. Package examples/proptest has both.
func (c *myController) Restart() {}

func (c *myController) Reconcile(now time.Time, send sim.Send) (fleet.Plan, error) {
	c.store.Now = now
	plan := fleetplan.Plan(c.store)
	_, err := fleet.Execute(plan, func(a fleet.Action) (fleet.Revision, error) { return send(a, c.write) })
	return plan, err
}

// write returns no revision, as this store counts none.
func (c *myController) write(a fleet.Action) (fleet.Revision, error) {
	c.store = fleet.Apply(c.store, []fleet.Action{a})
	return "", nil
}

// A controller with a store of its own keeps a pool of one, for two claims that come at once.
func ExampleController() {
	monday := time.Date(2030, time.January, 7, 0, 0, 0, 0, time.UTC)
	nine := monday.Add(9 * time.Hour)
	snapshot := fleet.Snapshot{
		Now:   monday,
		Pools: []fleet.Pool{{Meta: fleet.Meta{Name: "ci"}, Size: 1, RunningCount: 1}},
	}
	result, err := sim.Run(context.Background(), snapshot, sim.Config{
		Controller: &myController{},
		Arrivals:   []sim.Arrival{{At: nine}, {At: nine}},
		Install:    sim.Fixed(50 * time.Minute),
		Hold:       sim.Fixed(time.Hour),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.ServedAtOnce, "served at once, and the longest wait was", result.Wait(1))
	// Output: 50% served at once, and the longest wait was 50m0s
}
