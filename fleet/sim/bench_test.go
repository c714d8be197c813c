package sim_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/expiry"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/pool"
)

// busy is sixteen claims a day, as a busy pool of CI clusters has, under the planners that the command runs.
func busy(t testing.TB, weeks int) sim.Config {
	c := realistic(t, 16.0/24, 7*weeks)
	c.Planner, c.Incremental, c.Prebuilt = fleet.Chain(claim.Plan, pool.Plan), true, true
	return c
}

func BenchmarkRun(b *testing.B) {
	fixed := onePool(fleet.Pool{Size: 12, RunningCount: 3})
	b.Run("26-weeks", replay(fixed, busy(b, 26)))
	b.Run("260-weeks", replay(fixed, busy(b, 260)))
	b.Run("26-weeks-following-demand", replay(onePool(fleet.Pool{Size: 12, ServeAtOnce: 0.95}), busy(b, 26)))

	large := busy(b, 1)
	large.End = at(8 * hour)
	large.Arrivals = realistic(b, 400, 1).Arrivals
	b.Run("pool-of-500", replay(onePool(fleet.Pool{Size: 500, RunningCount: 100}), large))
}

func replay(s fleet.Snapshot, c sim.Config) func(*testing.B) {
	return func(b *testing.B) {
		b.ReportAllocs()
		var result sim.Result
		for b.Loop() {
			result = run(b, s, c)
		}
		b.ReportMetric(float64(result.Claims), "claims")
		b.ReportMetric(float64(result.Plans), "plans")
	}
}

func BenchmarkPools(b *testing.B) {
	for _, n := range []int{10, 100} {
		s, c := fleet.Snapshot{Now: start}, busy(b, 2)
		c.Arrivals = nil
		for i := range n {
			p := fleet.Pool{Meta: named(fmt.Sprint("pool", i)), Size: 12, RunningCount: 3}
			arrivals, err := sim.Poisson(p.Key(), 16.0/24, start, c.End, 1)
			require.NoError(b, err)
			s.Pools, c.Arrivals = append(s.Pools, p), append(c.Arrivals, arrivals...)
		}
		b.Run(fmt.Sprint(n), replay(s, c))
	}
}

// BenchmarkNodes replaces every node twice, as it expires after a day.
func BenchmarkNodes(b *testing.B) {
	nodes := func(pools, each int, join sim.Durations) func(*testing.B) {
		s := fleet.Snapshot{Now: start}
		for i := range pools {
			s.NodePools = append(s.NodePools, fleet.NodePool{Meta: named(fmt.Sprint("pool", i)), Replicas: each, Expiry: fleet.Expiry{MaxAge: ptr.To(day)}})
		}
		return replay(s, sim.Config{Planner: expiry.Plan, Incremental: true, Prebuilt: true, End: at(60 * hour), Join: join, Drain: sim.Fixed(8 * minute)})
	}
	fixed, random := sim.Fixed(5*minute), sim.Uniform(3*minute, 7*minute)
	for _, n := range []int{1, 10} {
		b.Run(fmt.Sprint("pools-of-100/", 200*n), nodes(2*n, 100, random))
		b.Run(fmt.Sprint("one-pool/", 200*n), nodes(1, 200*n, fixed))
		b.Run(fmt.Sprint("one-pool-random-times/", 200*n), nodes(1, 200*n, random))
	}
}

func BenchmarkTune(b *testing.B) {
	s, c := onePool(fleet.Pool{Size: 12, RunningCount: 12}), busy(b, 26)
	var found sim.Tuning
	for b.Loop() {
		var err error
		found, err = sim.Tune(b.Context(), s, c, sim.Search{Goal: 0.95, RunningPrice: 1, SleepingPrice: 0.1})
		require.NoError(b, err)
	}
	// Sys never shrinks, so it bounds the peak.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(len(found.Candidates)), "settings")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-peak")
}
