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

func TestDaysAreReadAndPrinted(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30d": 720 * time.Hour, "2d12h": 60 * time.Hour, "2d1m30s": 48*time.Hour + 90*time.Second, "2d": 48 * time.Hour, "47h": 47 * time.Hour, "-72h": -72 * time.Hour,
	} {
		d, err := span.Parse(text)
		require.NoError(t, err)
		require.Equal(t, want, d)
		require.Equal(t, text, span.InDays(d))
	}
	d, err := span.Parse("1.5d")
	require.NoError(t, err)
	require.Equal(t, 36*time.Hour, d)
}

func TestParseRefusesWhatIsNoDuration(t *testing.T) {
	for _, text := range []string{"", "d", "30", "1d2", "1dd", "1d1d", "1h1d", "1d-1h", "-1d", "1.2.3d", ".d", "1 d", "999999d"} {
		_, err := span.Parse(text)
		require.Error(t, err, text)
	}
}
