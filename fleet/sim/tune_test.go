package sim_test

import (
	"context"
	"math"
	"runtime"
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

func TestTuneFindsWhatTryingEverythingFinds(t *testing.T) {
	c, cheapest := realistic(t, 1, 1), math.Inf(1)
	for size := range 6 {
		for running := range size + 1 {
			got := run(t, onePool(fleet.Pool{Size: size, RunningCount: running, MaxSize: ptr.To(5)}), c)
			if got.ServedAtOnce >= 0.7 {
				cheapest = min(cheapest, got.Hours.IdleRunning+0.1*got.Hours.Sleeping)
			}
		}
	}
	found := tune(t, onePool(fleet.Pool{Size: 5, RunningCount: 5, MaxSize: ptr.To(5)}), c, goal(0.7))
	assert.InDelta(t, cheapest, found.Best.Cost, 1e-9)
	assert.Greater(t, found.Today.Cost, found.Best.Cost)
	assert.Empty(t, found.Limits)
	require.NotNil(t, found.Following)
	assert.GreaterOrEqual(t, found.Following.ServeAtOnce, fleet.Share(0.7))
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
		"at once":               {fleet.Pool{}, 4, goal(0.75), [2]int{3, 3}},
		"time enough to wake":   {fleet.Pool{}, 4, patient, [2]int{4, 0}},
		"no sleep":              {fleet.Pool{CannotHibernate: true}, 4, patient, [2]int{4, 4}},
		"beyond the first grid": {fleet.Pool{}, 18, patient, [2]int{17, 0}},
	} {
		found := tune(t, onePool(tc.pool), burst(tc.claims), tc.search)
		assert.Equal(t, tc.want, pair(found.Best.Size, found.Best.RunningCount), name)
		assert.True(t, found.Best.Meets, name)
		assert.False(t, found.Today.Meets, name)
		assert.Equal(t, tc.pool.CannotHibernate, found.Following == nil, name)
	}
}

func TestTuneNamesTheLimit(t *testing.T) {
	quota := fleet.Key{Name: "account"}
	for _, tc := range []struct {
		pool fleet.Pool
		want []sim.Limit
	}{
		{fleet.Pool{MaxSize: ptr.To(2), MaxConcurrent: ptr.To(10)}, []sim.Limit{sim.LimitMaxSize}},
		{fleet.Pool{MaxSize: ptr.To(20), MaxConcurrent: ptr.To(0)}, []sim.Limit{sim.LimitMaxConcurrent}},
		{fleet.Pool{Inventory: []string{"slot"}}, []sim.Limit{sim.LimitInventory}},
		{fleet.Pool{MaxSize: ptr.To(2), MaxConcurrent: ptr.To(10), Quota: quota}, []sim.Limit{sim.LimitMaxSize, sim.LimitQuota}},
	} {
		s := onePool(tc.pool)
		s.Quotas, s.Slots = []fleet.Quota{{Meta: named("account"), Limit: 3}}, []fleet.Slot{{Meta: named("slot")}}
		found := tune(t, s, burst(4), goal(1))
		assert.Equal(t, tc.want, found.Limits)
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

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := sim.Tune(ctx, onePool(fleet.Pool{}), burst(1), goal(1))
	assert.ErrorIs(t, err, context.Canceled)
}
