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
	items []T
	// positions is empty for a list of one, as most lists of pools are.
	positions index.Table
	// repeated is nil unless some key occurs twice.
	repeated []bool
	// troubled is false if no object has a fault, which spares reading each again.
	troubled bool
}

// Of indexes a list, which it does not copy.
func Of[T any, P Pointer[T]](items []T) Roster[T, P] {
	r := Roster[T, P]{items: items}
	if len(items) > 1 {
		r.positions = index.New(len(items))
	}
	for i := range items {
		meta := P(&items[i]).Metadata()
		r.troubled = r.troubled || meta.Name == "" || len(meta.Invalid) > 0
		if len(items) == 1 {
			break
		}
		if first := r.positions.Add(meta.Namespace, meta.Name, i, func(j int) bool { return r.key(j) == meta.Key() }); first != i {
			r.markRepeated(first, i)
		}
	}
	return r
}

func (r *Roster[T, P]) markRepeated(i, j int) {
	if r.repeated == nil {
		r.repeated = make([]bool, len(r.items))
	}
	r.repeated[i], r.repeated[j], r.troubled = true, true, true
}

func (r *Roster[T, P]) key(i int) fleet.Key { return P(&r.items[i]).Metadata().Key() }

// Find returns the position of the object that a link names. Which of several
// that share a key it is depends on their order, so read no more than the key of
// one that is [Roster.Repeated].
func (r *Roster[T, P]) Find(key fleet.Key) (position int, found bool) {
	switch {
	case key.Name == "":
		return -1, false
	case len(r.items) == 1 && r.key(0) == key:
		return 0, true
	default:
		return r.positions.Find(key.Namespace, key.Name, func(i int) bool { return r.key(i) == key })
	}
}

// Repeated reports whether another object has the key of the one at position i.
func (r *Roster[T, P]) Repeated(i int) bool { return r.repeated != nil && r.repeated[i] }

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
