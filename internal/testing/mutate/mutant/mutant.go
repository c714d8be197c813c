// Package mutant is what rewritten code calls in place of its operators. Each call
// has a number, and misbehaves if the environment names that number. If it names
// zero, nothing misbehaves, and each call that could have done so is reported once.
package mutant

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
)

const (
	// Variable is the environment variable with the number of the live mutant.
	Variable = "FLEETPLAN_MUTANT"
	// Report is the format of the line, on standard error, that names a mutant which could have misbehaved.
	Report = "reached mutant %d\n"
	// Limit is above the number of every mutant.
	Limit = 1 << 16
)

var (
	live, _  = strconv.Atoi(os.Getenv(Variable))
	reported [Limit]atomic.Bool
)

// Not returns b, or its opposite under mutant n. Every mutant misbehaves through it.
func Not(n int, b bool) bool {
	if live == 0 {
		report(n)
	}
	return b != (n == live)
}

func report(n int) {
	if !reported[n].Load() {
		reported[n].Store(true)
		fmt.Fprintf(os.Stderr, Report, n)
	}
}

// Compare returns a op b. Mutant n moves the boundary, as from < to <=.
func Compare[T cmp.Ordered](n int, a T, op string, b T) bool {
	switch {
	case a == b:
		return Not(n, len(op) == len("<="))
	case op[0] == '<':
		return a < b
	default:
		return a > b
	}
}

type number interface {
	~int | ~int64 | ~uint8 | ~uint32 | ~uint64 | ~uint | ~int32 | ~float64
}

// Compute returns a op b. Mutant n swaps + with -, and * with /.
func Compute[T number](n int, a T, op string, b T) T {
	switch {
	case op == "+" || op == "-":
		if b == 0 || Not(n, op == "+") {
			return a + b
		}
		return a - b
	case Not(n, op == "*"):
		return a * b
	default:
		return a / b
	}
}

// Step returns x, or -x under mutant n.
func Step[T number](n int, x T) T { return Compute(n, 0, "+", x) }
