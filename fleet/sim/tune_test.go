package sim_test

import (
	"context"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// burst has n claims at once, on a pool that has had time to fill.
func burst(n int) sim.Config {
	claims := make([]time.Duration, n)
	for i := range claims {
		claims[i] = 6 * hour
	}
	c := exact(6*hour, claims...)
	c.WarmUp = 5 * hour
	return c
}

func goal(share fleet.Share) sim.Search {
	return sim.Search{Goal: share, RunningPrice: 1, SleepingPrice: 0.1}
}

func tune(t *testing.T, s fleet.Snapshot, c sim.Config, search sim.Search) sim.Tuning {
	t.Helper()
	found, err := sim.Tune(t.Context(), s, c, search)
	require.NoError(t, err)
	return found
}

// quick is a week of random claims under the planners that the command runs.
func quick(t testing.TB, perHour float64) sim.Config {
	c := busy(t, 1)
	c.Arrivals = realistic(t, perHour, 7).Arrivals
	return c
}

func TestTuneFindsWhatTryingEverythingFinds(t *testing.T) {
	const largest = 7
	c, results := quick(t, 1), []sim.Result{}
	for size := range largest + 1 {
		for running := range size + 1 {
			results = append(results, run(t, onePool(fleet.Pool{Size: size, RunningCount: running, MaxSize: ptr.To(largest)}), c))
		}
	}
	for _, search := range []sim.Search{
		goal(0.6), goal(0.85), {Goal: 0.85, RunningPrice: 1, SleepingPrice: 0.9}, {Goal: 0.8, Within: 4 * minute, RunningPrice: 1},
	} {
		cheapest := math.Inf(1)
		for _, r := range results {
			if low, _ := r.LikelyRange(search.Within); low >= search.Goal {
				cheapest = min(cheapest, (r.Hours.IdleRunning+r.Hours.Installing)*search.RunningPrice+r.Hours.Sleeping*search.SleepingPrice)
			}
		}
		found := tune(t, onePool(fleet.Pool{Size: largest, RunningCount: largest, MaxSize: ptr.To(largest)}), c, search)
		assert.InDelta(t, cheapest, found.Best.Cost, 1e-9, "%+v", search)
		assert.Empty(t, found.Limits)
		require.NotNil(t, found.Following)
		assert.GreaterOrEqual(t, found.Following.ServeAtOnce, search.Goal)
		assert.Equal(t, search.Within, found.Following.ServeWithin)
	}
}

func TestTuneLooksBeyondTheSizeThatServesEveryClaim(t *testing.T) {
	// Installs end out of order, so a pool of four can be left with no cluster to wake in time.
	c := exact(12*hour, 6*hour, 6*hour+7*minute, 6*hour+14*minute, 6*hour+34*minute, 6*hour+41*minute, 7*hour+minute, 7*hour+16*minute)
	c.Install = sim.Uniform(20*minute, hour)
	require.EqualValues(t, 1, run(t, onePool(fleet.Pool{Size: 4, RunningCount: 4}), c).ServedAtOnce)
	best := tune(t, onePool(fleet.Pool{}), c, goal(1)).Best
	assert.Equal(t, [2]int{5, 1}, pair(best.Size, best.RunningCount))
}

func TestTuneFindsASmallerSettingWithANarrowerRange(t *testing.T) {
	// The first morning has eight claims, every noon has one, and once a week noon has a second.
	var claims []time.Duration
	for i := range time.Duration(8) {
		claims = append(claims, 6*hour+i*7*minute)
	}
	for d := range time.Duration(70) {
		if claims = append(claims, d*day+12*hour); d%7 == 3 {
			claims = append(claims, d*day+12*hour)
		}
	}
	c := exact(70*day, claims...)
	c.Incremental = true
	low, _ := run(t, onePool(fleet.Pool{Size: 2, RunningCount: 2}), c).LikelyRange(0)
	require.Less(t, low, fleet.Share(0.665), "all its misses fall in one week")
	best := tune(t, onePool(fleet.Pool{Size: 4, RunningCount: 4, MaxSize: ptr.To(20)}), c, goal(0.665)).Best
	assert.Equal(t, [2]int{2, 1}, pair(best.Size, best.RunningCount))
}

func TestTuneDoesNotLiveOffTheFirstStock(t *testing.T) {
	// One install at a time replaces a cluster an hour, and the claims take one and a half.
	found := tune(t, onePool(fleet.Pool{Size: 256, RunningCount: 9, MaxConcurrent: ptr.To(1)}), quick(t, 1.5), goal(0.9))
	assert.True(t, found.Today.Overloaded)
	assert.False(t, found.Best.Meets)
	assert.Equal(t, []sim.Raise{{Limit: sim.LimitMaxConcurrent, From: 1, To: 2}}, found.Raises)
}

func TestTuneBlamesNoLimitThatMoreStockMakesUpFor(t *testing.T) {
	// Four clusters would do for the second burst only if they could all be rebuilt at once.
	c := exact(14*hour, slices.Concat(slices.Repeat([]time.Duration{12 * hour}, 4), slices.Repeat([]time.Duration{13*hour + 30*minute}, 4))...)
	found := tune(t, onePool(fleet.Pool{MaxSize: ptr.To(2), MaxConcurrent: ptr.To(1)}), c, goal(1))
	assert.Equal(t, []sim.Raise{{Limit: sim.LimitMaxSize, From: 2, To: 8}}, found.Raises)
}

func TestTheLikelyRangeHoldsOnClaimsStillToCome(t *testing.T) {
	s, inside := onePool(fleet.Pool{Size: 2, RunningCount: 2}), 0
	const histories = 30
	results := make([]sim.Result, histories+1)
	for i := range results {
		c := busy(t, 1)
		c.Arrivals, _ = sim.Poisson(ci, 1, start, c.End, uint64(i))
		results[i] = run(t, s, c)
	}
	for i := range histories {
		low, high := results[i].LikelyRange(0)
		assert.Less(t, high-low, fleet.Share(0.4))
		if next := results[i+1].ServedAtOnce; low <= next && next <= high {
			inside++
		}
	}
	assert.GreaterOrEqual(t, inside, histories*8/10)
}

func TestMissesThatComeTogetherWidenTheLikelyRange(t *testing.T) {
	// Each of 70 days has a claim at noon, and seven of them have a second one, which waits.
	low := func(isDouble func(d time.Duration) bool) fleet.Share {
		var claims []time.Duration
		for d := range time.Duration(70) {
			if claims = append(claims, d*day+12*hour); isDouble(d) {
				claims = append(claims, d*day+12*hour)
			}
		}
		got := run(t, onePool(fleet.Pool{Size: 1, RunningCount: 1}), exact(70*day, claims...))
		require.InDelta(t, 70.0/77, float64(got.ServedAtOnce), 1e-9)
		low, _ := got.LikelyRange(0)
		return low
	}
	assert.Less(t, low(func(d time.Duration) bool { return d < 7 }), low(func(d time.Duration) bool { return d%10 == 0 })-0.1)
}

func TestAFixedSettingClearsWhatFollowsDemand(t *testing.T) {
	today := fleet.Pool{Size: 9, MinSize: ptr.To(5), ServeAtOnce: 0.9, ServeWithin: minute}
	found := tune(t, onePool(today), burst(2), goal(1))
	assert.Equal(t, ptr.To(5), found.Today.MinSize)
	found.Best.ApplyTo(&today)
	assert.Equal(t, fleet.Pool{Size: 2, RunningCount: 2}, today)
}

func TestNearestIsTheCheapestOfTheBest(t *testing.T) {
	search := goal(1)
	search.Within = 10 * minute
	best := tune(t, onePool(fleet.Pool{MaxSize: ptr.To(3)}), burst(4), search).Best
	assert.Equal(t, [2]int{3, 0}, pair(best.Size, best.RunningCount))
	assert.Equal(t, fleet.Share(0.75), best.Service)
}

func TestTuneSizesForABurst(t *testing.T) {
	patient := goal(0.9)
	patient.Within = 10 * minute
	for name, tc := range map[string]struct {
		pool   fleet.Pool
		claims int
		search sim.Search
		want   [2]int
	}{
		"at once":             {fleet.Pool{}, 4, goal(0.75), [2]int{3, 3}},
		"time enough to wake": {fleet.Pool{}, 4, patient, [2]int{4, 0}},
		"no sleep":            {fleet.Pool{CannotHibernate: true}, 4, patient, [2]int{4, 4}},
		"a large burst":       {fleet.Pool{}, 18, patient, [2]int{17, 0}},
	} {
		found := tune(t, onePool(tc.pool), burst(tc.claims), tc.search)
		assert.Equal(t, tc.want, pair(found.Best.Size, found.Best.RunningCount), name)
		assert.True(t, found.Best.Meets, name)
		assert.False(t, found.Today.Meets, name)
		require.NotNil(t, found.Following, name)
		assert.True(t, !tc.pool.CannotHibernate || found.Following.MinSize != nil, "only its stock can follow demand")
	}
}

func TestTuneSaysHowFarALimitMustRise(t *testing.T) {
	raise := func(limit sim.Limit, from, to int) sim.Raise { return sim.Raise{Limit: limit, From: from, To: to} }
	for _, tc := range []struct {
		pool fleet.Pool
		want []sim.Raise
	}{
		{fleet.Pool{MaxSize: ptr.To(2), MaxConcurrent: ptr.To(10)}, []sim.Raise{raise(sim.LimitMaxSize, 2, 4)}},
		{fleet.Pool{MaxSize: ptr.To(20), MaxConcurrent: ptr.To(0)}, []sim.Raise{raise(sim.LimitMaxConcurrent, 0, 1)}},
		{fleet.Pool{Inventory: []string{"slot"}}, []sim.Raise{raise(sim.LimitInventory, 1, 4)}},
		{fleet.Pool{MaxSize: ptr.To(2), MaxConcurrent: ptr.To(10), Quota: account, Weight: 3}, []sim.Raise{raise(sim.LimitMaxSize, 2, 4), raise(sim.LimitQuota, 3, 12)}},
	} {
		s := onePool(tc.pool)
		s.Quotas, s.Slots = []fleet.Quota{{Meta: named("account"), Limit: 3}}, []fleet.Slot{{Meta: named("slot")}}
		found := tune(t, s, burst(4), goal(1))
		assert.Equal(t, tc.want, found.Raises)
		assert.Len(t, found.Limits, len(tc.want))
		assert.False(t, found.Best.Meets)
		assert.Nil(t, found.Following)
	}
}

func TestTuneBlamesNoLimitForAnOutage(t *testing.T) {
	c := burst(1)
	c.Outages = []sim.Outage{{Until: at(7 * hour)}}
	found := tune(t, onePool(fleet.Pool{MaxSize: ptr.To(3)}), c, goal(1))
	assert.False(t, found.Best.Meets)
	assert.Empty(t, found.Limits)
}

func TestTuneGoesOnPastAnOverloadedSetting(t *testing.T) {
	c := exact(7*hour, 6*hour, 6*hour+minute, 6*hour+2*minute)
	c.MaxWaiting = 1
	found := tune(t, onePool(fleet.Pool{}), c, goal(1))
	assert.True(t, found.Today.Overloaded)
	assert.Equal(t, [2]int{3, 3}, pair(found.Best.Size, found.Best.RunningCount))
}

func TestTuneGivesTheSameOnAnyNumberOfCores(t *testing.T) {
	s, search, calls := onePool(fleet.Pool{MaxSize: ptr.To(4)}), goal(1), 0
	search.Progress = func(done, total int) {
		calls++
		assert.True(t, done == calls && done <= total)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	many := tune(t, s, burst(2), search)
	assert.Len(t, many.Candidates, calls)
	runtime.GOMAXPROCS(1)
	assert.Equal(t, many, tune(t, s, burst(2), goal(1)))
}

func TestTuneRefuses(t *testing.T) {
	refusal := func(p fleet.Pool, c sim.Config, search sim.Search) error {
		_, err := sim.Tune(t.Context(), onePool(p), c, search)
		return err
	}
	assert.ErrorContains(t, refusal(fleet.Pool{}, burst(1), goal(0)), "above 0%")
	assert.ErrorContains(t, refusal(fleet.Pool{}, burst(1), sim.Search{Goal: 1}), "prices")
	assert.ErrorContains(t, refusal(fleet.Pool{}, burst(1), sim.Search{Pool: fleet.Key{Name: "other"}}), `no pool "other"`)
	assert.ErrorContains(t, refusal(fleet.Pool{}, burst(0), goal(1)), "no claim asks")
	assert.ErrorContains(t, refusal(fleet.Pool{Surge: -1}, burst(1), goal(1)), "invalid pool")
	assert.NoError(t, refusal(fleet.Pool{Progress: fleet.Progress{Convention: "odd"}}, burst(1), goal(1)), "the pool is still planned")

	careful := goal(0.95)
	careful.RefuseFewClaims = true
	tooFew := refusal(fleet.Pool{}, burst(102), careful)
	assert.ErrorIs(t, tooFew, sim.ErrTooFewClaims)
	assert.ErrorContains(t, tooFew, "has 102, and a goal of 95% needs 103")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := sim.Tune(ctx, onePool(fleet.Pool{}), burst(1), goal(1))
	assert.ErrorIs(t, err, context.Canceled)
}
