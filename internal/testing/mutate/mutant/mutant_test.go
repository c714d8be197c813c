package mutant

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A mutant that is not reported is not tried, so it must be reported whenever it would give another value.
func TestAMutantIsReportedIfItChangesAValue(t *testing.T) {
	defer func(was int) { live = was }(live)
	for i, c := range []struct {
		call          func(n int) any
		plain, mutant any
	}{
		{func(n int) any { return Not(n, true) }, true, false},
		{func(n int) any { return Compare(n, 2, "<", 2) }, false, true},
		{func(n int) any { return Compare(n, 2, ">=", 2) }, true, false},
		{func(n int) any { return Compare(n, 1, "<", 2) }, true, true},
		{func(n int) any { return Compute(n, 6, "+", 2) }, 8, 4},
		{func(n int) any { return Compute(n, 6, "-", 0) }, 6, 6},
		{func(n int) any { return Compute(n, 6, "/", 2) }, 3, 12},
		{func(n int) any { return Step(n, 1) }, 1, -1},
	} {
		n := i + 1
		live = 0
		assert.Equal(t, c.plain, c.call(n), n)
		assert.Equal(t, c.plain != c.mutant, reported[n].Load(), n)
		live = n
		assert.Equal(t, c.mutant, c.call(n), n)
	}
}
