package sim_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/pool"
)

// busy is sixteen claims a day, as a busy pool of CI clusters has, under the planners that the command runs.
func busy(t testing.TB, weeks int) sim.Config {
	c := realistic(t, 16.0/24, 7*weeks)
	c.Planner = fleet.Chain(claim.Plan, pool.Plan)
	return c
}

func TestTheOtherPlannersChangeNothingThatIsMeasured(t *testing.T) {
	s, c := onePool(fleet.Pool{Size: 4, ServeAtOnce: 0.9, Backoff: &fleet.Backoff{}}), busy(t, 1)
	c.InstallFailures = 0.3
	two := run(t, s, c)
	c.Planner = fleetplan.Plan
	require.Equal(t, run(t, s, c).Totals, two.Totals)
}

func BenchmarkRun(b *testing.B) {
	fixed := fleet.Pool{Size: 12, RunningCount: 3}
	b.Run("26-weeks", replay(fixed, 26))
	b.Run("260-weeks", replay(fixed, 260))
	b.Run("26-weeks-following-demand", replay(fleet.Pool{Size: 12, ServeAtOnce: 0.95}, 26))
}

func replay(p fleet.Pool, weeks int) func(*testing.B) {
	return func(b *testing.B) {
		s, c := onePool(p), busy(b, weeks)
		b.ReportAllocs()
		var result sim.Result
		for b.Loop() {
			result = run(b, s, c)
		}
		b.ReportMetric(float64(result.Claims), "claims")
		b.ReportMetric(float64(result.Plans), "plans")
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
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*len(found.Candidates))*100, "s/100-settings")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-peak")
}
