package sim_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

func everyFault(until time.Time) sim.Faults {
	return sim.Faults{
		Until: until, Refusals: 0.1, Timeouts: 0.1, Crashes: 0.05, Lag: 30 * time.Second, RestartEvery: hour,
		EditEvery: 2 * hour, DeleteEvery: 3 * hour, ReuseEvery: 3 * hour, ClockStepEvery: 2 * hour, ClockStep: minute,
	}
}

// eventsUnder runs half a day of a small pool.
func eventsUnder(t *testing.T, faults sim.Faults, claims ...time.Duration) (events []sim.Event) {
	c := exact(12*hour, claims...)
	c.Faults, c.Observe = faults, func(e sim.Event) error {
		events = append(events, e)
		return nil
	}
	run(t, onePool(fleet.Pool{Size: 3, RunningCount: 1}), c)
	return events
}

func TestEachFaultShowsOnlyWhenAskedFor(t *testing.T) {
	failedWith := func(refused bool) func(sim.Event) bool {
		return func(e sim.Event) bool {
			return e.Kind == sim.Executed && e.Err != nil && errors.Is(e.Err, fleet.ErrRefused) == refused
		}
	}
	poolEdit := func(differs func(before, after *fleet.Pool) bool) func(sim.Event) bool {
		return func(e sim.Event) bool { return e.Kind == sim.Changed && differs(&e.Before.Pools[0], &e.After.Pools[0]) }
	}
	doomed := func(s fleet.Snapshot) int {
		return count(s.Clusters, func(c fleet.Cluster) bool { return c.Deleting() })
	}
	claims := []time.Duration{hour, 2 * hour, 3 * hour, 5 * hour, 8 * hour}
	calm := eventsUnder(t, sim.Faults{}, claims...)
	for name, tc := range map[string]struct {
		faults sim.Faults
		shows  func(sim.Event) bool
	}{
		"refusals":    {sim.Faults{Refusals: 0.2}, failedWith(true)},
		"crashes":     {sim.Faults{Crashes: 0.2}, failedWith(true)},
		"timeouts":    {sim.Faults{Timeouts: 0.2}, failedWith(false)},
		"late writes": {sim.Faults{Timeouts: 0.2}, func(e sim.Event) bool { return e.Kind == sim.Wrote && e.After.Now.After(e.Plan.Now) }},
		"one list lags": {sim.Faults{Lag: minute}, func(e sim.Event) bool {
			return e.Kind == sim.Planned && len(e.Seen.Clusters) != len(e.Before.Clusters) && assert.ObjectsAreEqual(e.Seen.Claims, e.Before.Claims)
		}},
		"edits":        {sim.Faults{EditEvery: 20 * minute}, poolEdit(func(a, b *fleet.Pool) bool { return a.Size != b.Size || a.Version != b.Version })},
		"reused names": {sim.Faults{ReuseEvery: hour}, poolEdit(func(a, b *fleet.Pool) bool { return a.UID != b.UID })},
		"deletions":    {sim.Faults{DeleteEvery: hour}, func(e sim.Event) bool { return e.Kind == sim.Changed && doomed(e.After) > doomed(e.Before) }},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Zero(t, count(calm, tc.shows))
			assert.Positive(t, count(eventsUnder(t, tc.faults, claims...), tc.shows))
		})
	}
}

func TestARestartLosesThePendingWrites(t *testing.T) {
	// With so long a lag, the first plan's writes are pending at any other plan of the first minutes.
	pendingAtSecondPlan := func(restartEvery time.Duration) int {
		c := exact(day)
		c.Faults = sim.Faults{Lag: day, RestartEvery: restartEvery}
		var seen fleet.Snapshot
		c.Planner = func(s fleet.Snapshot) fleet.Plan {
			seen = s
			return fleetplan.Plan(s)
		}
		simulator := begin(t, onePool(fleet.Pool{Size: 3}), c)
		require.NoError(t, errors.Join(simulator.Step(), simulator.Step()))
		return len(seen.Pending)
	}
	assert.Positive(t, pendingAtSecondPlan(0))
	assert.Zero(t, pendingAtSecondPlan(time.Second))
}

func TestTheClockStepsWithinItsBoundAndComesBack(t *testing.T) {
	simulator := begin(t, onePool(fleet.Pool{}), sim.Config{
		Planner: idle, Faults: sim.Faults{Until: at(day), ClockStepEvery: hour, ClockStep: minute},
	})
	var least, most time.Duration
	for d := hour; d < day; d += hour {
		skew := stateAt(t, simulator, d).Now.Sub(at(d))
		least, most = min(least, skew), max(most, skew)
	}
	assert.True(t, -minute <= least && least < 0 && 0 < most && most <= minute, "from %s to %s", least, most)
	assert.Equal(t, at(day), stateAt(t, simulator, day).Now)
}

func TestLagMakesAPlannerThatIgnoresPendingOvershoot(t *testing.T) {
	creates := func(heedsPending bool) int {
		return run(t, onePool(fleet.Pool{Size: 20}), sim.Config{End: at(hour), Install: sim.Fixed(day), Faults: sim.Faults{Lag: minute}, Planner: func(s fleet.Snapshot) fleet.Plan {
			have := len(s.Clusters)
			if heedsPending {
				have += len(s.Pending)
			}
			var plan fleet.Plan
			for ; have < s.Pools[0].Size; have++ {
				name := fleet.Key{Name: s.Now.Add(time.Duration(have)).Format(time.StampNano)}
				plan.Actions = append(plan.Actions, fleet.Action{Kind: fleet.Create, Object: fleet.Ref{Kind: fleet.KindCluster, Key: name}, Pool: s.Pools[0].Ref()})
			}
			return plan
		}}).Creates
	}
	assert.Equal(t, 20, creates(true))
	assert.Greater(t, creates(false), 20)
}

func TestAPoolSettlesOnceFaultsStop(t *testing.T) {
	for seed := range uint64(3) {
		c := realistic(t, 1, 1)
		c.Seed, c.Faults = seed, everyFault(at(day))
		simulator := begin(t, onePool(fleet.Pool{Size: 3, RunningCount: 1}), c)
		s := stateAt(t, simulator, 3*day)
		_, moving := simulator.Next()
		assert.False(t, moving, "seed %d", seed)
		assert.Empty(t, s.Claims, "seed %d", seed)
		assert.Len(t, s.Clusters, s.Pools[0].Size, "seed %d", seed)
	}
}

func TestAControllerThatAlwaysCrashesLetsTimePass(t *testing.T) {
	c := exact(10 * minute)
	c.Faults.Crashes = 1
	assert.Zero(t, run(t, onePool(fleet.Pool{Size: 1}), c).Creates)
}
