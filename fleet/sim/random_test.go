package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

func TestDurationsAsText(t *testing.T) {
	for text, want := range map[string]sim.Durations{
		"0": {}, "30m": sim.Fixed(30 * minute), "20m..60m": sim.Uniform(20*minute, hour), "exp:90m": sim.Exponential(90 * minute),
	} {
		var got sim.Durations
		require.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got)
	}
	for text, want := range map[string]string{
		"": "not a time", "30": "not a time", "20..60m": "not a time", "exp:1m..2m": "not a time",
		"-1m": "negative", "2h..1h": "longer time first", "200000h": "limit of 20 years",
	} {
		assert.ErrorContains(t, new(sim.Durations).UnmarshalText([]byte(text)), want, text)
	}
}

func FuzzDurations(f *testing.F) {
	for _, text := range []string{"0", "1h0m10s", "10m..10h", "exp:1.5h", "1h0m0.5s", "10ms"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again sim.Durations
		if read.UnmarshalText([]byte(text)) != nil {
			return
		}
		written, err := read.MarshalText()
		require.NoError(t, err)
		require.NoError(t, again.UnmarshalText(written))
		assert.Equal(t, read, again)
	})
}

func TestPoisson(t *testing.T) {
	arrivals, err := sim.Poisson(ci, 10, start, at(1000*hour), 1)
	require.NoError(t, err)
	assert.InEpsilon(t, 10_000, len(arrivals), 0.03)
	assert.True(t, slices.IsSortedFunc(arrivals, func(a, b sim.Arrival) int { return a.At.Compare(b.At) }))

	other, err := sim.Poisson(fleet.Key{Name: "other"}, 10, start, at(hour), 1)
	require.NoError(t, err)
	assert.NotEqual(t, arrivals[0].At, other[0].At)

	none, err := sim.Poisson(ci, 0, start, at(day), 1)
	require.NoError(t, err)
	assert.Empty(t, none)

	for _, rate := range []float64{-1, math.NaN(), math.Inf(1), 1e6} {
		_, err := sim.Poisson(ci, rate, start, at(day), 1)
		assert.Error(t, err, rate)
	}
}
