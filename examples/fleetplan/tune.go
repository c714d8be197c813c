package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// usualSettings is about how many a search tries. It keeps the progress bar from
// filling again and again while the total is still unknown.
const usualSettings = 70

func newTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune FILE|DIR|- ...",
		Short: "Find the cheapest size and runningCount that meet a goal",
		Long: `Tune replays the same claims against many settings of one pool. It shows today's
setting, the cheapest fixed one that meets the goal, and the cheapest that follows
demand, or else the limit that makes the goal impossible.

` + aboutDurations,
		Example: `  fleetplan tune --example
  fleetplan tune pool.yaml --claims history.csv --serve-at-once 99% --report report.html
  fleetplan tune pool.yaml --claims history.csv --p90-wait 10m --running-price 2.40 --sleeping-price 0.15`,
	}
	var search sim.Search
	goal := addParsed(cmd, "serve-at-once", "PERCENT", "95%", parseText[fleet.Share], "goal: the share of claims that find a running cluster")
	wait := addParsed(cmd, "p90-wait", "TIME", "", parseSpan, "goal, instead: the longest wait for 90% of the claims")
	cmd.Flags().Float64Var(&search.RunningPrice, "running-price", 1, "`PRICE` of one cluster that runs for an hour")
	cmd.Flags().Float64Var(&search.SleepingPrice, "sleeping-price", 0.1, "`PRICE` of one that sleeps for an hour")
	flags := addExperimentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		search.Goal = goal.value
		if wait.text != "" {
			if cmd.Flags().Changed("serve-at-once") {
				return errors.New("give one goal: --serve-at-once or --p90-wait")
			}
			search.Goal, search.Within = 0.9, wait.value
		}
		e, err := flags.prepare(cmd, args)
		if err != nil {
			return err
		}
		if !e.config.End.After(e.start) {
			return errors.New("the claims span no time, so every setting would cost nothing; give a longer history")
		}
		if search.Pool, err = e.findPool(flags.pool); err != nil {
			return err
		}
		answer, err := e.tune(cmd, search)
		if err != nil {
			return err
		}
		return flags.present(cmd, answer, func() ([]report.Chart, error) { return e.drawTuning(cmd.Context(), &answer) })
	}
	return cmd
}

func (e *experiment) tune(cmd *cobra.Command, search sim.Search) (report.Tuning, error) {
	if out := cmd.ErrOrStderr(); isTerminal(out) {
		bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(out), progressbar.OptionShowCount(),
			progressbar.OptionSetDescription("simulating"), progressbar.OptionSetPredictTime(false))
		defer func() { _ = bar.Clear() }()
		search.Progress = func(done, total int) {
			// A full bar takes no more updates, and the search may yet go on.
			bar.ChangeMax(max(total+1, usualSettings))
			_ = bar.Set(done)
		}
	}
	found, err := sim.Tune(cmd.Context(), e.snapshot, e.config, search)
	e.assume("running-price", fmt.Sprint(search.RunningPrice))
	e.assume("sleeping-price", fmt.Sprint(search.SleepingPrice))
	return report.Tuning{Tuning: found, Search: search, From: e.from(), Until: e.config.End, Basis: e.basis}, err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// drawTuning simulates the recommended setting again, as the search keeps no timelines.
func (e *experiment) drawTuning(ctx context.Context, t *report.Tuning) ([]report.Chart, error) {
	cost, err := t.CostChart()
	c, name := t.Recommended()
	if err != nil || c.Overloaded {
		return []report.Chart{cost}, err
	}
	s := e.snapshot
	s.Pools = slices.Clone(s.Pools)
	p := &s.Pools[slices.IndexFunc(s.Pools, func(p fleet.Pool) bool { return p.Key() == t.Pool })]
	p.Size, p.RunningCount, p.ServeAtOnce = c.Size, c.RunningCount, c.ServeAtOnce
	result, err := e.run(ctx, s)
	if err != nil {
		return nil, err
	}
	charts, err := report.RunCharts(result.Pools[t.Pool], result.From, result.Until, ": "+name)
	return append([]report.Chart{cost}, charts...), err
}
