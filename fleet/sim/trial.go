package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// setting is the fields of a pool that are tuned.
type setting struct {
	size, running int
	aim           fleet.Share
	within        time.Duration
	// minSize counts only if stockFollows is set.
	stockFollows bool
	minSize      int
}

func settingOf(p *fleet.Pool) setting {
	return setting{p.Size, p.RunningCount, p.ServeAtOnce, p.ServeWithin, p.MinSize != nil, ptr.Or(p.MinSize, 0)}
}

func (s setting) candidate() Candidate {
	c := Candidate{Size: s.size, RunningCount: s.running, ServeAtOnce: s.aim, ServeWithin: s.within}
	if s.stockFollows {
		c.MinSize = &s.minSize
	}
	return c
}

// trial simulates settings of one pool, each once. It is safe for concurrent use.
// After an error it simulates no more, and every setting misses the goal.
type trial struct {
	ctx      context.Context
	snapshot fleet.Snapshot
	config   Config
	search   Search
	pool     *fleet.Pool
	// fewClaims says that the claims are too few for a likely range to reach the goal.
	fewClaims bool

	// tried is guarded by the lock of runs.
	tried map[setting]Candidate
	runs  *runs
}

// runs is what the trials of one search share.
type runs struct {
	lock        sync.Mutex
	done, total int
	err         error
}

func newTrial(ctx context.Context, s fleet.Snapshot, c Config, search Search) (*trial, error) {
	c.Arrivals, c.Observe, c.SampleEvery = inOrder(c.Arrivals), nil, 0
	c.End = c.end()
	if err := errors.Join(c.check(s.Now), checkArrivals(c.Arrivals, &s)); err != nil {
		return nil, err
	}
	if c.Incremental && !c.Faults.enabled() {
		c.Arrivals = arrivalsThatConcern(search.Pool, s, c.Arrivals)
	}
	claims, needed := countMeasured(search.Pool, s.Now, &c), claimsToTell(search.Goal)
	switch {
	case claims < needed && search.RefuseFewClaims:
		return nil, fmt.Errorf("%w: pool %q has %d, and a goal of %s needs %d", ErrTooFewClaims, search.Pool, claims, search.Goal, needed)
	case claims == 0 && len(s.Claims) == 0:
		return nil, noClaimAsks(search.Pool)
	}
	t := trial{ctx: ctx, config: c, search: search, fewClaims: claims < needed, runs: &runs{}}
	return t.on(s), nil
}

func noClaimAsks(pool fleet.Key) error {
	return fmt.Errorf("no claim asks pool %q after the warm-up", pool)
}

// on returns a trial of the same claims on another fleet.
func (t *trial) on(s fleet.Snapshot) *trial {
	other := *t
	other.snapshot, other.pool = s, store.Find(&s, view.PoolRef(t.search.Pool)).(*fleet.Pool)
	other.tried = make(map[setting]Candidate)
	return &other
}

func countMeasured(pool fleet.Key, start time.Time, c *Config) (claims int) {
	m := newMeter(start, c)
	for i := range c.Arrivals {
		if a := &c.Arrivals[i]; (a.Pool.IsZero() || a.Pool == pool) && m.measures(a.At) {
			claims++
		}
	}
	return claims
}

// arrivalsThatConcern leaves out the claims on pools that share nothing with a pool.
func arrivalsThatConcern(pool fleet.Key, s fleet.Snapshot, arrivals []Arrival) []Arrival {
	gs := newGroups(store.New(s), true)
	if gs.places == nil || len(s.Pools) == 1 {
		return arrivals
	}
	for i := range arrivals {
		for _, fallback := range arrivals[i].Fallbacks {
			gs.join(gs.groupOf(view.PoolRef(arrivals[i].Pool)), view.PoolRef(fallback))
		}
	}
	return slices.DeleteFunc(slices.Clone(arrivals), func(a Arrival) bool { return gs.groupOf(view.PoolRef(a.Pool)) != gs.groupOf(view.PoolRef(pool)) })
}

// try returns how the pool fares with a setting.
func (t *trial) try(s setting) Candidate {
	r := t.runs
	r.lock.Lock()
	defer r.lock.Unlock()
	if c, known := t.tried[s]; known || r.err != nil {
		return c
	}
	r.total++
	r.lock.Unlock()
	c, err := t.simulate(s.candidate())
	r.lock.Lock()
	t.tried[s], r.err = c, cmp.Or(r.err, err)
	if r.done++; t.search.Progress != nil {
		t.search.Progress(r.done, r.total)
	}
	return c
}

func (t *trial) failure() error {
	t.runs.lock.Lock()
	defer t.runs.lock.Unlock()
	return t.runs.err
}

func (t *trial) simulate(c Candidate) (Candidate, error) {
	result, err := Run(t.ctx, withPool(t.snapshot, t.search.Pool, c.ApplyTo), t.config)
	if c.Overloaded = errors.Is(err, ErrOverloaded); c.Overloaded {
		return c, nil
	}
	if err != nil {
		return c, err
	}
	totals := result.Pools[t.search.Pool]
	if totals.Claims == 0 {
		return c, noClaimAsks(t.search.Pool)
	}
	if t.fallsBehind(&totals) {
		c.Overloaded, c.fallsBehind = true, true
		return c, nil
	}
	c.Service = totals.ServedWithin(t.search.Within)
	c.ServiceLow, c.ServiceHigh = totals.LikelyRange(t.search.Within)
	c.Meets = c.ServiceLow >= t.search.Goal || c.Service == 1 || t.fewClaims && c.Service >= t.search.Goal
	c.Cost = totals.Hours.Cost(t.search.RunningPrice, t.search.SleepingPrice)
	c.ServedAtOnce, c.MeanWait, c.Wait90, c.Hours = totals.ServedAtOnce, totals.MeanWait, totals.Wait(0.9), totals.Hours
	return c, nil
}

// fallsBehind reports whether the pool lives off the stock that it was given at the start:
// it ends over a day of installs behind, and the claims are more work than its maxConcurrent
// has time for. A large enough stock would last through any history, and run out after it.
func (t *trial) fallsBehind(totals *Totals) bool {
	if !t.config.Prebuilt || t.fewClaims || t.pool.MaxConcurrent == nil || totals.Creates == 0 {
		return false
	}
	hours, begun := totals.length.Hours(), float64(totals.Creates)
	needed := float64(totals.Claims - totals.GaveUp + totals.FailedInstalls)
	hoursEach := (totals.Hours.Installing + totals.Hours.Leaving) / begun
	return needed-begun > 24*begun/hours && needed*hoursEach > float64(*t.pool.MaxConcurrent)*hours
}

func withPool(s fleet.Snapshot, pool fleet.Key, change func(*fleet.Pool)) fleet.Snapshot {
	s.Pools = slices.Clone(s.Pools)
	change(store.Find(&s, view.PoolRef(pool)).(*fleet.Pool))
	return s
}

// candidates returns all that was tried, cheapest first.
func (t *trial) candidates() []Candidate {
	t.runs.lock.Lock()
	defer t.runs.lock.Unlock()
	return slices.SortedFunc(maps.Values(t.tried), compareCost)
}

// best returns the best setting so far that follows demand or does not, or nil.
func (t *trial) best(following bool) *Candidate {
	chosen := slices.DeleteFunc(t.candidates(), func(c Candidate) bool { return (c.ServeAtOnce != 0) != following })
	if len(chosen) == 0 {
		return nil
	}
	return ptr.To(slices.MinFunc(chosen, compareMerit))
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
		cmp.Compare(a.ServeWithin, b.ServeWithin), cmp.Compare(ptr.Or(a.MinSize, -1), ptr.Or(b.MinSize, -1)),
	)
}
