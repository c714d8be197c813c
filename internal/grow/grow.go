// Package grow lengthens lists of large values by doubling. The built-in append adds
// only a quarter to a long list, and so copies each value five times.
package grow

import "slices"

// ByAtLeast returns the list with room for n more.
func ByAtLeast[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return slices.Grow(list, max(len(list), n))
}

// Append adds one item to a list.
func Append[T any](list *[]T, item T) { *list = append(ByAtLeast(*list, 1), item) }
