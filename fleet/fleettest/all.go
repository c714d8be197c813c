package fleettest

import (
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
)

// Everything is a [Feature] that mixes all those that make a valid fleet. Add
// [BadInput], [Scope] and [Pending] after it.
func Everything(t *rapid.T, s *fleet.Snapshot) {
	Pools(t, s)
	Sometimes(
		Claims,
	)(t, s)
}

// Safety returns the invariants that hold after every write, for [Always].
func Safety() []Invariant {
	return []Invariant{
		MaxSize,
	}
}

// Goals returns the invariants that hold once a plan of all the planners is carried out, for [AtEnd].
func Goals() []Invariant {
	return []Invariant{}
}

// Wants returns the invariants that a limit may stand in the way of, for [Explained].
func Wants() []Invariant {
	return []Invariant{}
}
