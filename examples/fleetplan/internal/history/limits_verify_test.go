//go:build verify

package history_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet/sim"
)

func TestVerifyTheLimitOnRows(t *testing.T) {
	const row = "2024-03-01T14:05:00Z\n"
	full := "time\n" + strings.Repeat(row, sim.MaxArrivals)
	got, err := read(full)
	require.NoError(t, err)
	assert.Equal(t, sim.MaxArrivals, len(got.Arrivals))

	_, err = read(full + row)
	assert.ErrorContains(t, err, "row 2000002: the history is over the limit of 2000000 claims")
}

func TestVerifyTheLimitOnBytes(t *testing.T) {
	_, err := read("time,log\n" + strings.Repeat("1709301900,"+strings.Repeat("x", 1<<20)+"\n", 256))
	assert.ErrorContains(t, err, "over the limit of 256 MiB")
}
