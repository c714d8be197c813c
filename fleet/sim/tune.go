package sim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// ErrTooFewClaims is the error of [Tune], under [Search.RefuseFewClaims], for claims
// that are too few to show that any setting will meet the goal.
var ErrTooFewClaims = errors.New("too few claims to tell")

// Search says what [Tune] looks for.
type Search struct {
	_ extensible
	// Pool is the pool to tune. Zero means the snapshot's only one. Other pools stay as they are.
	Pool fleet.Key
	// Goal is the share of its claims, above 0, that must be served after a wait of
	// at most Within. A zero Within is at once, and a Goal of 0.9 limits the 90th
	// percentile. A claim that is never served misses any goal.
	Goal   fleet.Share
	Within time.Duration
	// RunningPrice and SleepingPrice are for one hour of one cluster, as in [States.Cost].
	RunningPrice, SleepingPrice float64
	// RefuseFewClaims makes it an error if the claims are too few to judge others by:
	// under 103 for a goal of 95%, or 536 for 99%. Otherwise such claims are taken as
	// all that will ever come, and a setting meets the goal if it does so on them.
	RefuseFewClaims bool
	// Progress, unless nil, is called after each simulation, by one goroutine at a
	// time. The total grows as the search learns where to look.
	Progress func(done, total int)
}

// Candidate is a setting and how the tuned pool fared with it.
type Candidate struct {
	_ extensible
	// Size, RunningCount, ServeAtOnce, ServeWithin and MinSize are the setting, as fields
	// of a [fleet.Pool]. With a zero ServeAtOnce it is fixed, and otherwise it follows demand.
	Size, RunningCount int
	ServeAtOnce        fleet.Share
	ServeWithin        time.Duration
	MinSize            *int

	// Overloaded says that its simulation stopped with [ErrOverloaded], or that the pool's
	// MaxConcurrent cannot replace a [Config.Prebuilt] stock as fast as it is claimed.
	// The rest is then zero.
	Overloaded bool
	// fallsBehind says that it was the latter, which more stock would only put off.
	fallsBehind bool
	// Service is the share of claims served within [Search.Within], and ServiceLow and
	// ServiceHigh are its [Totals.LikelyRange].
	Service, ServiceLow, ServiceHigh fleet.Share
	// Meets says that the setting can be expected to meet the goal on claims still to
	// come, because ServiceLow reaches it or no claim was missed.
	Meets bool
	// Cost is the [States.Cost] of Hours.
	Cost float64
	// ServedAtOnce, MeanWait and Hours are as in [Totals], and Wait90 is the 90th percentile.
	ServedAtOnce     fleet.Share
	MeanWait, Wait90 time.Duration
	Hours            States
}

// ApplyTo gives a pool the candidate's setting.
func (c Candidate) ApplyTo(p *fleet.Pool) {
	p.Size, p.RunningCount, p.ServeAtOnce, p.ServeWithin, p.MinSize = c.Size, c.RunningCount, c.ServeAtOnce, c.ServeWithin, c.MinSize
}

// Tuning is what [Tune] found.
type Tuning struct {
	_ extensible
	// Pool is the pool that was tuned, and Today its setting as given.
	Pool  fleet.Key
	Today Candidate
	// Best is the cheapest fixed setting that meets the goal. If none does, it is the
	// cheapest of those that serve the most.
	Best Candidate
	// Following is chosen in the same way among the settings that follow demand. It
	// is nil if no fixed setting meets the goal.
	Following *Candidate
	// Limits is what keeps Best from the goal: a set of the pool's limits that it is
	// enough to lift together, none of them needlessly. It is empty if the goal is
	// met, or would be missed even without them, as in a long outage.
	Limits []Limit
	// Raises says how far each of those limits must rise.
	Raises []Raise
	// Candidates is everything tried under the pool's limits, cheapest first.
	Candidates []Candidate
}

// Tune searches for the cheapest setting with which a pool meets a goal. Each
// candidate is one [Run] with the same random numbers. Several run at once, so the
// planner must be safe for that; c.Observe is not called.
//
// The search relies on service and cost rising with the size and with the running
// count. It covers every size up to 1,024 and simulates only a few. Which those are
// may change between releases.
func Tune(ctx context.Context, s fleet.Snapshot, c Config, search Search) (Tuning, error) {
	if search.Pool.IsZero() && len(s.Pools) == 1 {
		search.Pool = s.Pools[0].Key()
	}
	if err := search.check(&s); err != nil {
		return Tuning{}, err
	}
	t, err := newTrial(ctx, s, c, search)
	if err != nil {
		return Tuning{}, err
	}
	found := Tuning{Pool: search.Pool, Today: t.try(settingOf(t.pool))}
	if ample := t.ampleSetting(); t.canMeetGoal() {
		t.searchAll(ample)
		found.Following = t.best(true)
	} else {
		t.searchNearest(ample.Size)
		found.Raises = t.raises()
	}
	if err := t.failure(); err != nil {
		return Tuning{}, err
	}
	for _, raise := range found.Raises {
		found.Limits = append(found.Limits, raise.Limit)
	}
	found.Best, found.Candidates = *t.best(false), t.candidates()
	return found, nil
}

func (s *Search) check(snapshot *fleet.Snapshot) error {
	price := func(p float64) bool { return p >= 0 && p < math.MaxFloat32 }
	switch {
	case s.Pool.IsZero():
		return fmt.Errorf("the search names no pool, and the snapshot has %d", len(snapshot.Pools))
	case store.Find(snapshot, view.PoolRef(s.Pool)) == nil:
		return fmt.Errorf("the snapshot has no pool %q", s.Pool)
	case s.Goal == 0 || checkShare(s.Goal) != nil:
		return fmt.Errorf("the goal must be above 0%% and at most 100%%, not %s", s.Goal)
	case s.Within < 0:
		return fmt.Errorf("the longest wait must be 0 or more, not %s", s.Within)
	case !price(s.RunningPrice) || !price(s.SleepingPrice) || s.RunningPrice+s.SleepingPrice == 0:
		return errors.New("the prices must be finite, 0 or more, and not both 0")
	}
	problems := view.StockProblems(*snapshot)
	if i := slices.IndexFunc(problems, func(p fleet.Problem) bool { return p.Object == view.PoolRef(s.Pool) }); i >= 0 {
		return fmt.Errorf("cannot tune an invalid pool: %s", problems[i])
	}
	return nil
}
