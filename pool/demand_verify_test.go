//go:build verify

package pool_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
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

var officeWork = workload{days: 98, busy: 1.5, quiet: 0.03, followUp: 0.03}

func (w workload) config(seed uint64) sim.Config {
	c := sim.Config{
		Planner: fleet.Chain(claim.Plan, pool.Plan), Seed: seed, WarmUp: 28 * oneDay,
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

func delay(arrivals []sim.Arrival, by time.Duration) {
	for i := range arrivals {
		arrivals[i].At = arrivals[i].At.Add(by)
	}
}

func replay(t *testing.T, p fleet.Pool, c sim.Config) sim.Result {
	t.Helper()
	p.Name = "ci"
	result, err := sim.Run(t.Context(), fleet.Snapshot{Now: firstMonday, Pools: []fleet.Pool{p}}, c)
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	return result
}

// One set of constants must serve demand of any shape. The rival is the smallest
// fixed running count that reaches the goal.
func TestVerifyDemandOfManyShapes(t *testing.T) {
	for _, tc := range []struct {
		name string
		workload
		size int
		// saves is the least share of the rival's idle hours to save at a goal of 95%.
		saves float64
	}{
		{"office hours", officeWork, 8, 0.4},
		{"bursty office hours", workload{days: 112, busy: 1, quiet: 0.05, followUp: 0.4}, 12, 0.2},
		{"busy office hours", workload{days: 56, busy: 4, quiet: 0.2}, 12, 0.2},
		{"steady", workload{days: 98, busy: 0.65, quiet: 0.65}, 6, -0.25},
		{"steady and rare", workload{days: 280, busy: 0.15, quiet: 0.15}, 4, -0.25},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, count := tc.config(1), 0
			var fixed sim.Result
			for _, goal := range []struct {
				share fleet.Share
				saves float64
			}{{0.95, tc.saves}, {0.99, -0.25}} {
				for fixed.ServedAtOnce < goal.share {
					count++
					require.LessOrEqual(t, count, tc.size, "no fixed count reaches the goal")
					fixed = replay(t, fleet.Pool{Size: tc.size, RunningCount: count}, c)
				}
				got := replay(t, fleet.Pool{Size: tc.size, ServeAtOnce: goal.share}, c)
				saved := 1 - got.Hours.IdleRunning/fixed.Hours.IdleRunning
				t.Logf("goal %s: served %.1f%%, and saved %.0f%% of the idle hours of %d", goal.share, 100*got.ServedAtOnce, 100*saved, count)
				assert.GreaterOrEqual(t, got.ServedAtOnce, goal.share-0.01)
				assert.Greater(t, saved, goal.saves)
				assert.Less(t, got.PowerChanges, 3*fixed.PowerChanges)
			}
		})
	}
}

func TestVerifyDemandMeetsItsGoalWhen(t *testing.T) {
	for name, change := range map[string]func(*fleet.Pool, *sim.Config){
		"claims take sleeping clusters": func(p *fleet.Pool, _ *sim.Config) { p.Handover = fleet.WhenInstalled },
		"waking is slower than assumed": func(_ *fleet.Pool, c *sim.Config) { c.Resume = sim.Uniform(10*time.Minute, 20*time.Minute) },
		"the controller is unreliable": func(_ *fleet.Pool, c *sim.Config) {
			c.Faults = sim.Faults{Refusals: 0.1, Lag: 5 * time.Second, RestartEvery: oneDay}
		},
		"the owners live half a world away": func(_ *fleet.Pool, c *sim.Config) { delay(c.Arrivals, 13*time.Hour+30*time.Minute) },
		"the working day moves":             func(_ *fleet.Pool, c *sim.Config) { delay(c.Arrivals[len(c.Arrivals)/2:], 9*time.Hour) },
		"a burst exhausts the stock": func(_ *fleet.Pool, c *sim.Config) {
			c.Arrivals = append(c.Arrivals, slices.Repeat([]sim.Arrival{{At: firstMonday.Add(30 * oneDay)}}, 24)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, c := fleet.Pool{Size: 8, ServeAtOnce: 0.95}, officeWork.config(2)
			change(&p, &c)
			// A lagging controller delays every claim a little, whatever runs.
			assert.InDelta(t, 0.95, float64(replay(t, p, c).ServedWithin(6*c.Faults.Lag)), 0.01)
		})
	}
}

func TestVerifyDemandServesWhileItLearns(t *testing.T) {
	c := workload{days: 7, busy: 3, quiet: 0.1, followUp: 0.1}.config(3)
	c.WarmUp = 0
	assert.GreaterOrEqual(t, replay(t, fleet.Pool{Size: 12, ServeAtOnce: 0.95}, c).ServedAtOnce, fleet.Share(0.95))
}

func TestVerifyDemandDoesNotPayForAnOutage(t *testing.T) {
	p, c := fleet.Pool{Size: 12, ServeAtOnce: 0.95, Backoff: &fleet.Backoff{}}, workload{days: 56, busy: 1.5, quiet: 0.03}.config(4)
	c.WarmUp = 35 * oneDay
	calm := replay(t, p, c)
	c.Outages = []sim.Outage{{From: firstMonday.Add(28 * oneDay), Until: firstMonday.Add(33 * oneDay)}}
	assert.Less(t, replay(t, p, c).Hours.IdleRunning, 1.25*calm.Hours.IdleRunning)
}

func TestVerifyDemandWritesLittle(t *testing.T) {
	c := workload{days: 42, busy: 1.5, quiet: 0.1, followUp: 0.1}.config(5)
	var (
		lastClaim              time.Time
		switched               = map[fleet.Ref]time.Time{}
		flaps, learnt, changes int
	)
	c.Observe = func(e sim.Event) error {
		switch a, now := e.Action, e.After.Now; {
		case e.Kind != sim.Wrote:
		case a.Kind == fleet.Remember && a.Reason.Code == fleet.ReasonDemandSeen:
			learnt, lastClaim = learnt+a.Reason.Have, now
		case a.Kind == fleet.Remember:
			assert.Contains(t, []fleet.ReasonCode{fleet.ReasonBeforeCreate, fleet.ReasonKeepRecord}, a.Reason.Code)
		case a.Kind == fleet.SetPower:
			if before := switched[a.Object]; now.Sub(before) < 30*time.Minute && !lastClaim.After(before) {
				flaps++
			}
			switched[a.Object] = now
			changes++
		}
		return nil
	}
	replay(t, fleet.Pool{Size: 12, ServeAtOnce: 0.95}, c)
	assert.Len(t, c.Arrivals, learnt, "each claim is counted once")
	assert.Positive(t, changes)
	assert.Zero(t, flaps, "switched back within half an hour, with no claim between")
}
