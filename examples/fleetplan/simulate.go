package main

import (
	"context"
	"errors"
	"fmt"
	"time"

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
		defer collectLessOftenForPools()()
		e, err := flags.prepare(cmd, args)
		if err != nil {
			return err
		}
		result, err := e.simulate(cmd.Context())
		if err != nil {
			return err
		}
		answer := report.Simulation{
			Result: result, Within: e.allowedWait(flags), Basis: e.basis,
			RunningPrice: flags.runningPrice.value, SleepingPrice: flags.sleepingPrice.value,
		}
		return flags.present(cmd, answer, func() ([]report.Chart, error) {
			return report.RunCharts(result.Totals, e.period(), "")
		})
	}
	return cmd
}

// allowedWait returns --serve-within, or else the longest serveWithin of the pools.
func (e *experiment) allowedWait(f *experimentFlags) (wait time.Duration) {
	if f.within.text != "" {
		return f.within.value
	}
	for i := range e.snapshot.Pools {
		wait = max(wait, e.snapshot.Pools[i].ServeWithin)
	}
	return wait
}

// simulate explains claims that are left waiting by what the last plan of their pool could not build.
func (e *experiment) simulate(ctx context.Context) (sim.Result, error) {
	c, lastHolds := e.withTimeline(), make(map[fleet.Key][]fleet.Hold)
	c.Planner = func(s fleet.Snapshot) fleet.Plan {
		plan := e.config.Planner(s)
		for i := range s.Pools {
			lastHolds[s.Pools[i].Key()] = plan.Holds
		}
		return plan
	}
	result, err := sim.Run(ctx, e.snapshot, c)
	overloaded := errors.Is(err, sim.ErrOverloaded)
	e.noteProblems(result.Problems)
	for i := range e.snapshot.Pools {
		pool := e.snapshot.Pools[i].Ref()
		for _, hold := range lastHolds[pool.Key] {
			switch {
			case hold.Wanted != fleet.Create || hold.Object != pool:
			case overloaded:
				err = fmt.Errorf("%w\nheld back: %s", err, hold)
			case result.Pools[pool.Key].StillWaiting > 0:
				e.note("Held back at the end: %s.", hold)
			}
		}
	}
	if overloaded {
		err = fmt.Errorf("%w\nif claims pile up, give --patience or raise the pool's limits; where installs fail, leave its backoff on", err)
	}
	return result, err
}
