package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

func newSimulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate FILE|DIR|- ...",
		Short: "Replay claims against pools, and measure the waits and the cost",
		Long: `Simulate runs the planners on the pools of the input while claims come and go,
from a history or at random. Each pool starts with its stock built; clusters and
claims in the input are left out.

` + aboutDurations,
		Example: `  fleetplan simulate --example
  fleetplan simulate pool.yaml --claims history.csv --report report.html
  fleetplan simulate pool.yaml --claims-per-hour 2 --days 90 --hold exp:90m -o json`,
	}
	flags := addExperimentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		e, err := flags.prepare(cmd, args)
		if err != nil {
			return err
		}
		result, err := e.simulate(cmd.Context())
		if err != nil {
			return err
		}
		answer := report.Simulation{Result: result, Basis: e.basis}
		return flags.present(cmd, answer, func() ([]report.Chart, error) {
			return report.RunCharts(result.Totals, result.From, result.Until, "")
		})
	}
	return cmd
}

// simulate explains claims that are left waiting by what the last plan could not build.
func (e *experiment) simulate(ctx context.Context) (sim.Result, error) {
	var last fleet.Plan
	planner := e.config.Planner
	e.config.Planner = func(s fleet.Snapshot) fleet.Plan {
		last = planner(s)
		return last
	}
	result, err := e.run(ctx, e.snapshot)
	overloaded := errors.Is(err, sim.ErrOverloaded)
	e.noteProblems(result.Problems)
	for _, hold := range last.Holds {
		switch {
		case hold.Wanted != fleet.Create:
		case overloaded:
			err = fmt.Errorf("%w\nheld back: %s", err, hold)
		case result.Pools[hold.Object.Key].StillWaiting > 0:
			e.note("Held back at the end: %s.", hold)
		}
	}
	if overloaded {
		err = fmt.Errorf("%w\nif claims pile up, give --patience, raise the pool's limits or, where installs fail, set its backoff", err)
	}
	return result, err
}
