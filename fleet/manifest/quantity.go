package manifest

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
)

// quantity is a Kubernetes quantity of 0 or more, in canonical form: a whole number
// with the largest suffix of its own family that keeps it whole. So 1.5Gi is 1536Mi, and 0.5 is 500m.
type quantity string

// quantityForm captures the number, and a suffix or an exponent. Two digits of
// exponent are plenty, and keep a value such as 1e999999999 from being worked out.
var quantityForm = regexp.MustCompile(`^\+?(\d+\.?\d*|\.\d+)(?:([numkMGTPE]?|[KMGTPE]i)|[eE]([+-]?\d\d?))$`)

const maxQuantityLength = 64

var (
	// decimalSuffixes go up by 1000 from a billionth, which is the finest step of a quantity.
	decimalSuffixes = []string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}
	binarySuffixes  = []string{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}
)

// UnmarshalText reads any form that Kubernetes does, up to the greatest int64.
func (q *quantity) UnmarshalText(text []byte) error {
	var parts []string
	if len(text) <= maxQuantityLength {
		parts = quantityForm.FindStringSubmatch(string(text))
	}
	if parts == nil {
		return fmt.Errorf("%.60q is not a quantity of 0 or more, such as 500m or 4Gi", text)
	}
	number, suffix, exponent := parts[1], parts[2], parts[3]
	billionths := billionthsOf(number, suffix, exponent)
	units, fraction := new(big.Int).QuoRem(billionths, big.NewInt(1e9), new(big.Int))
	switch {
	case !units.IsInt64() || units.Int64() == math.MaxInt64 && fraction.Sign() > 0:
		return fmt.Errorf("%q is not a quantity below 8Ei", text)
	case billionths.Sign() == 0:
		*q = "0"
	case exponent != "":
		digits, steps := divideOut(billionths, 1000)
		*q = quantity(digits + exponentSuffix(3*steps-9))
	case slices.Index(binarySuffixes, suffix) > 0 && fraction.Sign() == 0 && units.Int64() >= 1024:
		digits, steps := divideOut(units, 1024)
		*q = quantity(digits + binarySuffixes[steps])
	default:
		// As in Kubernetes, a binary quantity that is small or not whole turns decimal.
		digits, steps := divideOut(billionths, 1000)
		*q = quantity(digits + decimalSuffixes[steps])
	}
	return nil
}

// billionthsOf takes the parts of a [quantityForm], and rounds up.
func billionthsOf(number, suffix, exponent string) *big.Int {
	tens, twos := 9, 0
	if exponent != "" {
		power, _ := strconv.Atoi(exponent)
		tens += power
	} else if steps := slices.Index(decimalSuffixes, suffix); steps >= 0 {
		tens = 3 * steps
	} else {
		twos = 10 * slices.Index(binarySuffixes, suffix)
	}
	value, _ := new(big.Rat).SetString(number + "e" + strconv.Itoa(tens))
	n := new(big.Int).Lsh(value.Num(), uint(twos))
	n.Add(n, value.Denom()).Sub(n, big.NewInt(1))
	return n.Quo(n, value.Denom())
}

// divideOut divides a number above 0 by base for as long as it stays whole.
func divideOut(n *big.Int, base int64) (digits string, steps int) {
	for {
		quotient, rest := new(big.Int).QuoRem(n, big.NewInt(base), new(big.Int))
		if rest.Sign() != 0 {
			return n.String(), steps
		}
		n, steps = quotient, steps+1
	}
}

func exponentSuffix(power int) string {
	if power == 0 {
		return ""
	}
	return "e" + strconv.Itoa(power)
}
