package manifest

import (
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var canonicalQuantities = map[string]quantity{
	"0": "0", "0.0Gi": "0", "+1": "1", "1.": "1", ".5": "500m", "007": "7",
	"2000m": "2", "1000": "1k", "1.5G": "1500M", "1073741824": "1073741824", "1E": "1E", "0.1n": "1n", "0.000001": "1u",
	"2048Mi": "2Gi", "1.5Gi": "1536Mi", "1024Pi": "1Ei", "0.5Ki": "512", "1.0001Ki": "1024102400u",
	"1e3": "1e3", "15E2": "1500", "12e6": "12e6", "5e-1": "500e-3", "1e-99": "1e-9",
	"9223372036854775807": "9223372036854775807",
}

func TestQuantityBecomesCanonical(t *testing.T) {
	for text, want := range canonicalQuantities {
		var got quantity
		assert.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got, text)
	}
}

func TestBadQuantityIsRefused(t *testing.T) {
	for _, text := range []string{
		"", ".", "Gi", "-1", "1 Gi", "1GB", "1gi", "1K", "1,5Gi", "1e3Gi", "1\n", "8Ei", "1e19", "9223372036854775807.1",
		"1e999999999", "0." + strings.Repeat("0", 100),
	} {
		assert.ErrorContains(t, new(quantity).UnmarshalText([]byte(text)), "is not a quantity", text)
	}
}

// valueOf works a quantity out from a plain table.
func valueOf(t *testing.T, text string) *big.Rat {
	factor := "1"
	for suffix, f := range map[string]string{
		"n": "1e-9", "u": "1e-6", "m": "1e-3", "k": "1e3", "M": "1e6", "G": "1e9", "T": "1e12", "P": "1e15", "E": "1e18",
		"Ki": "0x1p10", "Mi": "0x1p20", "Gi": "0x1p30", "Ti": "0x1p40", "Pi": "0x1p50", "Ei": "0x1p60",
	} {
		if number, found := strings.CutSuffix(text, suffix); found {
			text, factor = number, f
			break
		}
	}
	value, ok := new(big.Rat).SetString(text)
	require.True(t, ok, text)
	scale, _ := new(big.Rat).SetString(factor)
	return value.Mul(value, scale)
}

// The canonical form is whole, and is the value rounded up to a billionth.
func FuzzQuantity(f *testing.F) {
	for text := range canonicalQuantities {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var q quantity
		if q.UnmarshalText([]byte(text)) != nil {
			return
		}
		require.NotContains(t, q, ".")
		excess := new(big.Rat).Sub(valueOf(t, string(q)), valueOf(t, text))
		require.True(t, excess.Sign() >= 0 && excess.Cmp(big.NewRat(1, 1e9)) < 0, "%s became %s", text, q)
	})
}
