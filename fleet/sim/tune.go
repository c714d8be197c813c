package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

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
	// RunningPrice and SleepingPrice are for one hour of one cluster in stock.
	RunningPrice, SleepingPrice float64
	// LargestSize is the greatest size to try. Zero means 1,024.
	LargestSize int
	// Progress, unless nil, is called after each simulation, by one goroutine at a
	// time. The total grows as the search learns where to look.
	Progress func(done, total int)
}

// Setting is the fields of a [fleet.Pool] that [Tune] varies.
type Setting struct {
	_ struct{}
	// Size, RunningCount and ServeAtOnce are the pool's. With a zero ServeAtOnce the setting is fixed.
	Size, RunningCount int
	ServeAtOnce        fleet.Share
}

// In returns a copy of the snapshot in which a pool has the setting.
func (c Setting) In(s fleet.Snapshot, pool fleet.Key) fleet.Snapshot {
	return withPool(s, pool, func(p *fleet.Pool) { p.Size, p.RunningCount, p.ServeAtOnce = c.Size, c.RunningCount, c.ServeAtOnce })
}

// Candidate is a setting and how the tuned pool fared with it.
type Candidate struct {
	_ extensible
	Setting
	// Overloaded says that its simulation stopped with [ErrOverloaded]. The rest is then zero.
	Overloaded bool
	// Service is the share of claims served within [Search.Within], and Meets whether that reaches the goal.
	Service fleet.Share
	Meets   bool
	// Cost is the price of the idle running and sleeping hours. Installing and
	// claimed hours are left out, as every claim needs them under any setting.
	Cost float64
	// ServedAtOnce, MeanWait and Hours are as in [Totals], and Wait90 is the 90th percentile.
	ServedAtOnce     fleet.Share
	MeanWait, Wait90 time.Duration
	Hours            States
}

// Tuning is what [Tune] found.
type Tuning struct {
	_ extensible
	// Pool is the pool that was tuned, and Today its setting as given.
	Pool  fleet.Key
	Today Candidate
	// Best is the cheapest fixed setting that meets the goal or, if none does, the nearest.
	Best Candidate
	// Following is chosen in the same way among the settings that follow demand. It
	// is nil if no fixed setting meets the goal, or the pool cannot hibernate.
	Following *Candidate
	// Limits is what keeps Best from the goal: each limit that it is enough to lift,
	// or else all that the pool has. It is empty if the goal is met, or would be
	// missed even without them, as in a long outage.
	Limits []Limit
	// Candidates is everything tried under the pool's limits, cheapest first.
	Candidates []Candidate
}

const (
	defaultLargestSize = 1024
	// Every setting is tried up to a size of leastGrid, and the first grid has at most mostGrid steps a side.
	leastGrid, mostGrid = 12, 16
	// reach is how many steps around the best setting are tried next.
	reach = 2
)

// Tune searches for the cheapest size and running count with which a pool meets a
// goal. Each candidate is one [Run] with the same random numbers. They run on all
// cores, so the planner must be safe for that; c.Observe is not called.
//
// It doubles an all-running pool until that meets the goal. Then it tries a grid of
// settings up to at least that size, 12 and today's, which has them all up to 16,
// and narrows in on the best until no neighbour is better.
func Tune(ctx context.Context, s fleet.Snapshot, c Config, search Search) (Tuning, error) {
	if search.Pool.IsZero() && len(s.Pools) == 1 {
		search.Pool = s.Pools[0].Key()
	}
	if err := search.check(&s); err != nil {
		return Tuning{}, err
	}
	c.Arrivals, c.Observe, c.SampleEvery = inOrder(c.Arrivals), nil, 0
	search.LargestSize = cmp.Or(search.LargestSize, defaultLargestSize)
	t := newTrial(ctx, s, c, search, &progress{report: search.Progress})

	today := Setting{Size: t.pool.Size, RunningCount: t.pool.RunningCount, ServeAtOnce: t.pool.ServeAtOnce}
	t.try(today)
	found := Tuning{Pool: search.Pool, Today: t.tried[today]}
	if enough, met := t.grow(); met {
		found.Following = t.explore(enough)
	} else {
		found.Limits = t.blame()
	}
	if t.err != nil {
		return Tuning{}, t.err
	}
	found.Best = *t.best(false)
	found.Candidates = slices.SortedFunc(maps.Values(t.tried), compareCost)
	return found, nil
}

func (s *Search) check(snapshot *fleet.Snapshot) error {
	price := func(p float64) bool { return p >= 0 && p < math.MaxFloat32 }
	switch {
	case s.Pool.IsZero():
		return fmt.Errorf("the search names no pool, and the snapshot has %d", len(snapshot.Pools))
	case store.Find(snapshot, poolRef(s.Pool)) == nil:
		return fmt.Errorf("the snapshot has no pool %q", s.Pool)
	case s.Goal == 0 || checkShare(s.Goal) != nil:
		return fmt.Errorf("the goal must be above 0%% and at most 100%%, not %s", s.Goal)
	case s.Within < 0 || s.LargestSize < 0:
		return errors.New("the longest wait and the largest size must be 0 or more")
	case !price(s.RunningPrice) || !price(s.SleepingPrice) || s.RunningPrice+s.SleepingPrice == 0:
		return errors.New("the prices must be finite, 0 or more, and not both 0")
	}
	return nil
}

// grow doubles an all-running pool until it meets the goal, reaches a limit, or gains nothing.
func (t *trial) grow() (size int, met bool) {
	var last Candidate
	for size = min(1, t.largest); t.err == nil; size = min(2*size, t.largest) {
		setting := Setting{Size: size, RunningCount: size}
		t.try(setting)
		c := t.tried[setting]
		gained := size <= 1 || c.Service > last.Service || c.MeanWait < last.MeanWait
		if c.Meets || c.Overloaded || !gained || size == t.largest {
			return size, c.Meets
		}
		last = c
	}
	return size, false
}

// explore tries the fixed settings and then those that follow demand, the best of which it returns.
func (t *trial) explore(enough int) *Candidate {
	top := min(max(enough, leastGrid, t.pool.Size), t.largest)
	step := max(1, (top+mostGrid-1)/mostGrid)
	t.try(t.grid(Setting{}, 0, mostGrid, step, top)...)
	for t.err == nil {
		centre := t.best(false).Setting
		t.try(t.grid(centre, -reach, reach, step, t.largest)...)
		if t.best(false).Setting != centre {
			continue
		}
		if step == 1 {
			t.tryFollowing(centre.Size)
			break
		}
		step = (step + 1) / 2
	}
	return t.best(true)
}

// grid returns the valid fixed settings from low to high steps away from centre, up to a size.
func (t *trial) grid(centre Setting, low, high, step, largest int) (settings []Setting) {
	for i := low; i <= high; i++ {
		for j := low; j <= high; j++ {
			size, running := centre.Size+i*step, centre.RunningCount+j*step
			if 0 <= running && running <= size && size <= largest && (running == size || !t.pool.CannotHibernate) {
				settings = append(settings, Setting{Size: size, RunningCount: running})
			}
		}
	}
	return settings
}

// tryFollowing lets the planner choose how many run, around the best fixed size. A
// policy that aims at the goal falls just short half the time, so it also aims higher.
func (t *trial) tryFollowing(size int) {
	if t.pool.CannotHibernate {
		return
	}
	aims := []fleet.Share{t.search.Goal, fleet.Share(math.Round(float64(1-(1-t.search.Goal)*0.8)*1e4) / 1e4)}
	var settings []Setting
	for i, step := -1, max(1, size/4); i <= 3; i++ {
		if n := size + i*step; n >= 1 && n <= t.largest {
			settings = append(settings, Setting{Size: n, ServeAtOnce: aims[0]}, Setting{Size: n, ServeAtOnce: aims[1]})
		}
	}
	t.try(settings...)
}

// best returns the best setting so far that follows demand or does not, or nil.
func (t *trial) best(following bool) (best *Candidate) {
	for _, c := range t.tried {
		if (c.ServeAtOnce != 0) == following && (best == nil || compareMerit(c, *best) < 0) {
			best = &c
		}
	}
	return best
}

// compareMerit puts first those that meet the goal, by cost, then the rest by how near they come.
func compareMerit(a, b Candidate) int {
	shortfall := func(c Candidate) fleet.Share {
		switch {
		case c.Meets:
			return 0
		case c.Overloaded:
			return 3
		}
		return 2 - c.Service
	}
	return cmp.Or(cmp.Compare(shortfall(a), shortfall(b)), compareCost(a, b))
}

func compareCost(a, b Candidate) int {
	return cmp.Or(
		cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Service, a.Service),
		cmp.Compare(a.Size, b.Size), cmp.Compare(a.RunningCount, b.RunningCount), cmp.Compare(a.ServeAtOnce, b.ServeAtOnce),
	)
}
