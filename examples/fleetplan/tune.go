package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// shortestHistory is the least time from the first claim to the last of a history that has every day of the week.
const shortestHistory = 6 * 24 * time.Hour

func newTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune FILE|DIR|- ...",
		Short: "Find the cheapest settings with which pools meet a goal",
		Long: `Tune replays the same claims against many settings of a pool. It shows today's
setting, the cheapest fixed one that is likely to meet the goal on claims still to
come, and the cheapest that follows demand. If the goal is impossible, it says how
far the limit in the way must rise.

Without --pool it tunes every pool, and then replays them together under their
quotas. With --pool it also shows what happens to the pools that share its quota.

` + aboutDurations,
		Example: `  fleetplan tune --example
  fleetplan tune pools/ --claims history.csv --serve-at-once 99% --report report.html
  fleetplan tune pools/ --pool ci --claims history.csv --serve-within 5m --running-price 2.40`,
	}
	share := addParsed(cmd, "serve-at-once", "PERCENT", "95%", parseText[fleet.Share], "goal: the share of claims that are served at once, or within --serve-within")
	wait := addParsed(cmd, "p90-wait", "TIME", "", parseSpan, "goal, instead: the longest wait for 90% of the claims")
	flags := addExperimentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer collectLessOftenForPools()()
		search := sim.Search{
			Goal: share.value, Within: flags.within.value, RefuseFewClaims: true,
			RunningPrice: flags.runningPrice.value, SleepingPrice: flags.sleepingPrice.value,
		}
		if wait.text != "" {
			if cmd.Flags().Changed("serve-at-once") || flags.within.text != "" {
				return errors.New("give one goal: --p90-wait, or --serve-at-once with or without --serve-within")
			}
			search.Goal, search.Within = 0.9, wait.value
		}
		e, err := flags.prepare(cmd, args)
		if err != nil {
			return err
		}
		// Random claims are alike on all days, so only their number matters.
		if length := e.config.End.Sub(e.from()); flags.perHour == 0 && length < shortestHistory {
			return fmt.Errorf("the history is too short to tell: its measured claims span %.1f hours, "+
				"and demand differs from day to day; give at least a week", length.Hours())
		}
		err = e.tuneAndPresent(cmd, flags, search)
		if errors.Is(err, sim.ErrTooFewClaims) {
			return fmt.Errorf("%w; the history is too short, so give a longer one or lower the goal", err)
		}
		return err
	}
	return cmd
}

func (e *experiment) tuneAndPresent(cmd *cobra.Command, f *experimentFlags, search sim.Search) error {
	ctx := cmd.Context()
	if f.pool == "" && len(e.snapshot.Pools) > 1 {
		answer, err := e.tuneFleet(ctx, search, newProgressBar(cmd, len(e.snapshot.Pools)))
		if err != nil {
			return err
		}
		return f.present(cmd, answer, func() ([]report.Chart, error) {
			return e.draw(answer.Together, answer.Together.Totals, ": all pools together")
		})
	}
	search.Pool, _ = e.findPool(f.pool)
	answer, err := e.tunePool(ctx, search, newProgressBar(cmd, 1))
	if err != nil {
		return err
	}
	return f.present(cmd, answer, func() ([]report.Chart, error) {
		cost, costErr := answer.CostChart()
		_, name := report.Recommended(&answer.Tuning)
		charts, err := e.draw(answer.After, answer.After.Pools[answer.Pool], ": "+name)
		return append([]report.Chart{cost}, charts...), errors.Join(costErr, err)
	})
}

// tunePool tunes one pool while the others stay as they are.
func (e *experiment) tunePool(ctx context.Context, search sim.Search, bar *progressBar) (t report.Tuning, err error) {
	defer bar.clear()
	search.Progress = bar.advance
	if t.Tuning, err = sim.Tune(ctx, e.snapshot, e.config, search); err != nil {
		return t, err
	}
	t.Goal, t.Neighbours, t.Basis = report.Goal{Search: search, Period: e.period()}, e.sharingQuotaWith(search.Pool), e.basis
	var today sync.WaitGroup
	var todayErr error
	if len(t.Neighbours) > 0 {
		today.Go(func() { t.Before, todayErr = e.replay(ctx) })
	}
	t.After, err = e.replay(ctx, t.Tuning)
	today.Wait()
	return t, errors.Join(err, todayErr)
}

func (e *experiment) sharingQuotaWith(pool fleet.Key) (others []fleet.Key) {
	quota := poolOf(&e.snapshot, pool).Quota
	for i := range e.snapshot.Pools {
		if p := &e.snapshot.Pools[i]; !quota.IsZero() && p.Quota == quota && p.Key() != pool {
			others = append(others, p.Key())
		}
	}
	return others
}

// replay simulates all pools together, the tuned ones with their recommended settings.
func (e *experiment) replay(ctx context.Context, tuned ...sim.Tuning) (report.Replay, error) {
	s := e.snapshot
	s.Pools = slices.Clone(s.Pools)
	for i := range tuned {
		c, _ := report.Recommended(&tuned[i])
		c.ApplyTo(poolOf(&s, tuned[i].Pool))
	}
	result, err := sim.Run(ctx, s, e.withTimeline())
	if errors.Is(err, sim.ErrOverloaded) {
		return report.Replay{Overloaded: err}, nil
	}
	return report.Replay{Result: result}, err
}

// draw has no charts for a replay without a result.
func (e *experiment) draw(r report.Replay, totals sim.Totals, which string) ([]report.Chart, error) {
	if len(r.Pools) == 0 {
		return nil, nil
	}
	return report.RunCharts(totals, e.period(), which)
}

func poolOf(s *fleet.Snapshot, key fleet.Key) *fleet.Pool {
	return store.Find(s, view.PoolRef(key)).(*fleet.Pool)
}
