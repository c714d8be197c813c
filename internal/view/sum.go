package view

import "math"

// Sum adds two counts that are not negative, and stops at the greatest int. A sum that
// wrapped around would make the largest number of all look like none.
func Sum(a, b int) int { return a + min(b, math.MaxInt-a) }
