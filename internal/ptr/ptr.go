// Package ptr makes and reads optional values.
package ptr

// To returns a pointer to a copy of v.
func To[T any](v T) *T { return &v }

// Or returns what p points to, or fallback if it is nil.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
