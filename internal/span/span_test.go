package span_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/internal/span"
)

func TestOnlyZeroUnitsAtTheEndAreLeftOut(t *testing.T) {
	for _, text := range []string{"0s", "10s", "10m", "8h", "-8h", "1h30m", "1h0m10s", "1m0.5s", "20ms"} {
		d, err := time.ParseDuration(text)
		require.NoError(t, err)
		require.Equal(t, text, span.Of(d))
	}
}
