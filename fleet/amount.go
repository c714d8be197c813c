package fleet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Amount is a number of members, or a percentage of them, which is rounded up.
// It is invalid below 0 and above 100%.
type Amount struct {
	Value   int
	Percent bool
}

// String returns text such as "3" or "25%".
func (a Amount) String() string {
	if a.Percent {
		return strconv.Itoa(a.Value) + "%"
	}
	return strconv.Itoa(a.Value)
}

// MarshalText writes the form of [Amount.String].
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the form of [Amount.String]. It leaves the range to the planners.
func (a *Amount) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(string(text), "%")
	value, err := strconv.Atoi(digits)
	if err != nil {
		return fmt.Errorf("%q is not a whole number or a percentage such as 25%%", text)
	}
	*a = Amount{Value: value, Percent: percent}
	return nil
}

// Share is a part of a whole, from 0 to 1. As text it is a percentage.
type Share float64

// String returns text such as "95%" or "99.5%", to at most six decimals.
func (s Share) String() string {
	return strconv.FormatFloat(math.Round(float64(s)*1e8)/1e6, 'f', -1, 64) + "%"
}

// MarshalText writes the form of [Share.String].
func (s Share) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a percentage from 0% to 100%. The sign is required,
// because a bare 1 could mean either 1% or all.
func (s *Share) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(string(text), "%")
	// Shifting the exponent rounds once, so that "99.9%" is exactly 0.999.
	value, err := strconv.ParseFloat(strings.TrimSpace(digits)+"e-2", 64)
	if !percent || err != nil || value < 0 || value > 1 {
		return fmt.Errorf("%q is not a percentage from 0%% to 100%%, such as 95%%", text)
	}
	*s = Share(value)
	return nil
}
