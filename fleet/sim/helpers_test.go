package sim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

const (
	minute = time.Minute
	hour   = time.Hour
	day    = 24 * hour
)

var (
	// start is a Monday.
	start = time.Date(2030, time.January, 7, 0, 0, 0, 0, time.UTC)
	ci    = fleet.Key{Name: "ci"}
)

func at(d time.Duration) time.Time { return start.Add(d) }

func named(name string) fleet.Meta { return fleet.Meta{Name: name} }

// onePool returns a fleet of one empty pool, named ci.
func onePool(p fleet.Pool) fleet.Snapshot {
	p.Name = ci.Name
	return fleet.Snapshot{Now: start, Pools: []fleet.Pool{p}}
}

// exact has fixed times, so that a test can work its figures out by hand.
func exact(end time.Duration, claims ...time.Duration) sim.Config {
	c := sim.Config{
		Planner: fleetplan.Plan, End: at(end),
		Install: sim.Fixed(hour), Resume: sim.Fixed(6 * minute), Deprovision: sim.Fixed(15 * minute), Hold: sim.Fixed(2 * hour),
	}
	for _, d := range claims {
		c.Arrivals = append(c.Arrivals, sim.Arrival{At: at(d)})
	}
	return c
}

// realistic has random claims, and the times of a real pool.
func realistic(t testing.TB, perHour float64, days int) sim.Config {
	t.Helper()
	end := at(time.Duration(days) * day)
	arrivals, err := sim.Poisson(ci, perHour, at(2*hour), end, 1)
	require.NoError(t, err)
	return sim.Config{
		Planner: fleetplan.Plan, Seed: 1, Arrivals: arrivals, WarmUp: 2 * hour, End: end,
		Install: sim.Uniform(40*minute, hour), Resume: sim.Uniform(3*minute, 6*minute),
		Deprovision: sim.Uniform(5*minute, 15*minute), Hold: sim.Fixed(hour),
	}
}

func run(t testing.TB, s fleet.Snapshot, c sim.Config) sim.Result {
	t.Helper()
	result, err := sim.Run(t.Context(), s, c)
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	return result
}

func begin(t testing.TB, s fleet.Snapshot, c sim.Config) *sim.Simulator {
	t.Helper()
	simulator, err := sim.New(s, c)
	require.NoError(t, err)
	return simulator
}

// stateAt moves on to some time after the start.
func stateAt(t testing.TB, simulator *sim.Simulator, d time.Duration) fleet.Snapshot {
	t.Helper()
	require.NoError(t, simulator.RunUntil(t.Context(), at(d)))
	return simulator.Snapshot()
}

func idle(fleet.Snapshot) fleet.Plan { return fleet.Plan{} }

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
