package pool_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/pool"
)

const oneDay = 24 * time.Hour

// workload makes up claims from firstMonday on.
type workload struct {
	days int
	// busy is the claims an hour from 8:00 to 18:00 on weekdays, and quiet at other times.
	busy, quiet float64
	// followUp is the chance that a claim brings another within a minute.
	followUp float64
}

func (w workload) config(seed uint64) sim.Config {
	c := sim.Config{
		Planner: fleet.Chain(claim.Plan, pool.Plan), Incremental: true, Seed: seed, WarmUp: 28 * oneDay,
		Install: sim.Uniform(40*time.Minute, time.Hour), Resume: sim.Uniform(3*time.Minute, 6*time.Minute), Hold: sim.Fixed(time.Hour),
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for hours := 2.0; hours < float64(24*w.days); hours += random.ExpFloat64() / w.busy {
		at := firstMonday.Add(time.Duration(hours*3600) * time.Second)
		working := int(hours/24)%7 < 5 && int(hours)%24 >= 8 && int(hours)%24 < 18
		for more := working || random.Float64()*w.busy < w.quiet; more; more = random.Float64() < w.followUp {
			c.Arrivals = append(c.Arrivals, sim.Arrival{At: at})
			at = at.Add(time.Duration(random.IntN(60)) * time.Second)
		}
	}
	return c
}

func replay(t *testing.T, p fleet.Pool, c sim.Config) sim.Result {
	t.Helper()
	p.Name = "ci"
	result, err := sim.Run(t.Context(), fleet.Snapshot{Now: firstMonday, Pools: []fleet.Pool{p}}, c)
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	return result
}

// batches makes up so many claims, a second apart, at each interval from two in the morning on.
func batches(claims int, every time.Duration, days int) (arrivals []sim.Arrival) {
	for at := firstMonday.Add(2 * time.Hour); at.Before(firstMonday.AddDate(0, 0, days)); at = at.Add(every) {
		for i := range claims {
			arrivals = append(arrivals, sim.Arrival{At: at.Add(time.Duration(i) * time.Second)})
		}
	}
	return arrivals
}

// bill prices a sleeping cluster at 0.15 of one that runs or installs.
func bill(r sim.Result) float64 { return r.Hours.Cost(1, 0.15) }

func TestNightlyBurstIsLearnt(t *testing.T) {
	c := workload{days: 21, busy: 0.5, quiet: 0.03}.config(1)
	c.Arrivals, c.WarmUp = append(c.Arrivals, batches(10, oneDay, 21)...), 7*oneDay
	fixed := replay(t, fleet.Pool{Size: 10, RunningCount: 10}, c)
	got := replay(t, fleet.Pool{Size: 16, MinSize: ptr.To(0), ServeAtOnce: 0.95}, c)
	assert.GreaterOrEqual(t, got.ServedAtOnce, fleet.Share(0.94))
	assert.Less(t, bill(got), bill(fixed)/2)
}

func TestUnusedStockGoesDownToMinSize(t *testing.T) {
	c := workload{days: 14, busy: 1, quiet: 0.03}.config(1)
	c.WarmUp, c.End = 72*oneDay, firstMonday.Add(73*oneDay)
	got := replay(t, fleet.Pool{Size: 12, MinSize: ptr.To(1), ServeAtOnce: 0.95, CannotHibernate: true}, c)
	assert.InDelta(t, 24, bill(got), 0.01)
}

func TestStockThatIsNeverUsedGoesWithinAWeek(t *testing.T) {
	c := workload{}.config(1)
	c.WarmUp, c.End = 0, firstMonday.Add(30*oneDay)
	got := replay(t, fleet.Pool{Size: 12, MinSize: ptr.To(0), ServeAtOnce: 0.95, CannotHibernate: true}, c)
	assert.InDelta(t, 24*(6+3+2+1+1+1+1), bill(got), 0.01)
}

// steeredBy stands for a controller that knows only a size and a running count,
// which something else sets from the advice for the pool ci.
func steeredBy(t *testing.T, bounds fleet.Pool) fleet.Planner {
	bounds.Name = "ci"
	return fleet.Chain(claim.Plan, func(s fleet.Snapshot) fleet.Plan {
		steered := s.Pools[0]
		bounds.Counts = steered.Counts
		advice, err := pool.Advise(bounds, s.Claims, s.Now)
		require.NoError(t, err)
		bounds.Memory, steered.Size, steered.RunningCount = advice.Memory, advice.Size, advice.RunningCount
		s.Pools = []fleet.Pool{steered}
		plan := pool.Plan(s)
		plan.Wake(advice.WakeAt)
		return plan
	})
}

func compareAdvice(t *testing.T, size int, c sim.Config) {
	for _, kind := range []struct {
		name string
		pool fleet.Pool
	}{
		{"a fixed stock", fleet.Pool{}},
		{"minSize", fleet.Pool{MinSize: ptr.To(0)}},
		{"no hibernation", fleet.Pool{MinSize: ptr.To(0), CannotHibernate: true}},
	} {
		p, steering := kind.pool, c
		p.Size, p.ServeAtOnce = size, 0.95
		steering.Planner, steering.Incremental = steeredBy(t, p), false
		planned, steered := replay(t, p, c), replay(t, fleet.Pool{CannotHibernate: p.CannotHibernate}, steering)
		t.Logf("%s: the planners serve %.1f%%, and the advice %.1f%% for %.0f%% of their bill",
			kind.name, 100*planned.ServedAtOnce, 100*steered.ServedAtOnce, 100*bill(steered)/bill(planned))
		assert.InDelta(t, float64(planned.ServedAtOnce), float64(steered.ServedAtOnce), 0.01, kind.name)
		assert.Less(t, bill(steered), 1.25*bill(planned), kind.name)
	}
}

func TestAdviceServesAsThePlannersDo(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs long simulations")
	}
	c := workload{days: 35, busy: 1.5, quiet: 0.03}.config(1)
	c.WarmUp = 0
	compareAdvice(t, 8, c)
}
