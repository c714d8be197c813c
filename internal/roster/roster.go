// Package roster looks objects up by key, and knows which cannot be relied on
// whatever their kind: those without a name, those that share one, and those that
// the caller marked invalid.
package roster

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/index"
)

// Pointer is a pointer to an object of type T.
type Pointer[T any] interface {
	*T
	fleet.Object
}

// Roster is one list of a snapshot, indexed.
type Roster[T any, P Pointer[T]] struct {
	items     []T
	positions index.Table
	// troubled is false if no object has a fault, which spares reading each again.
	troubled bool
}

// Of indexes a list, which it does not copy.
func Of[T any, P Pointer[T]](items []T) Roster[T, P] {
	r := Roster[T, P]{items: items}
	noteAndKey := func(i int) (namespace, name string) {
		meta := P(&items[i]).Metadata()
		r.troubled = r.troubled || meta.Name == "" || len(meta.Invalid) > 0
		return meta.Namespace, meta.Name
	}
	r.positions = index.Of(noteAndKey, len(items), 0)
	r.troubled = r.troubled || r.positions.AnyRepeated()
	return r
}

func (r *Roster[T, P]) key(i int) (namespace, name string) {
	meta := P(&r.items[i]).Metadata()
	return meta.Namespace, meta.Name
}

// Find returns the position of the object that a link names. Which of several
// that share a key it is depends on their order, so read no more than the key of
// one that is [Roster.Repeated].
func (r *Roster[T, P]) Find(key fleet.Key) (position int, found bool) {
	if key.Name == "" {
		return -1, false
	}
	position = r.positions.Find(r.key, key.Namespace, key.Name)
	return position, position >= 0
}

// Repeated reports whether another object has the key of the one at position i.
func (r *Roster[T, P]) Repeated(i int) bool { return r.positions.Repeated(i) }

// Faults returns what is wrong with the object at position i, or nil. The result may be appended to.
func (r *Roster[T, P]) Faults(i int) []fleet.Fault {
	if !r.troubled {
		return nil
	}
	return r.faults(i)
}

func (r *Roster[T, P]) faults(i int) []fleet.Fault {
	meta := P(&r.items[i]).Metadata()
	faults := slices.Clip(meta.Invalid)
	switch {
	case meta.Name == "" && len(faults) == 0:
		faults = append(faults, fleet.Fault{Field: "name", Cause: "is empty", Remedy: "give the object a name"})
	case meta.Name != "" && r.Repeated(i):
		faults = append(faults, fleet.Fault{Field: "name", Cause: "several objects have this name", Remedy: "keep one of them"})
	}
	if len(faults) == 0 {
		return nil
	}
	return faults
}

// First picks one of two references whatever the order of the lists. The earlier may be zero.
func First(earlier, later fleet.Ref) fleet.Ref {
	if earlier.IsZero() || later.Compare(earlier) < 0 {
		return later
	}
	return earlier
}
