package fleettest

import (
	"iter"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

type pointer[T any] interface {
	*T
	fleet.Object
}

// objectsOf points at every object of a snapshot.
func objectsOf(s fleet.Snapshot) []fleet.Object { return slices.Collect(s.Objects()) }

func asObjects[T any, P pointer[T]](list []T) []fleet.Object {
	objects := make([]fleet.Object, len(list))
	for i := range list {
		objects[i] = P(&list[i])
	}
	return objects
}

// objectNamed returns the first object that a reference names, or nil.
func objectNamed(s fleet.Snapshot, ref fleet.Ref) fleet.Object { return store.Find(&s, ref) }

// each yields a pointer to every item of a list.
func each[T any](list []T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}

// find returns the first object that a link names, or nil.
func find[T any, P pointer[T]](list []T, key fleet.Key) P {
	if key.Name == "" {
		return nil
	}
	for i := range list {
		if object := P(&list[i]); object.Metadata().Key() == key {
			return object
		}
	}
	return nil
}

// same returns the object in another state of the fleet, or nil if that has none,
// or only an earlier or later one of its name.
func same[T any, P pointer[T]](list []T, object P) P {
	meta := object.Metadata()
	found := find[T, P](list, meta.Key())
	if found == nil || found.Metadata().UID != "" && meta.UID != "" && found.Metadata().UID != meta.UID {
		return nil
	}
	return found
}

// readable reports whether an object of the list has a name of its own, and is not marked invalid.
func readable[T any, P pointer[T]](list []T, object P) bool {
	meta := object.Metadata()
	for other := range each(list) {
		if P(other) != object && P(other).Metadata().Key() == meta.Key() {
			return false
		}
	}
	return meta.Name != "" && len(meta.Invalid) == 0
}

// ownerOf returns the owner that an object is planned with, which may be itself.
func ownerOf(object fleet.Object) fleet.Ref {
	switch o := object.(type) {
	case *fleet.Cluster:
		if o.Pool.Name != "" {
			return fleet.Ref{Kind: fleet.KindPool, Key: o.Pool}
		}
	case *fleet.Claim:
		return fleet.Ref{Kind: fleet.KindPool, Key: o.Pool}
	case *fleet.Node:
		return fleet.Ref{Kind: fleet.KindNodePool, Key: o.NodePool}
	case *fleet.Binding:
		return fleet.Ref{Kind: fleet.KindPlacement, Key: o.Placement}
	case *fleet.Eviction:
		return fleet.Ref{Kind: fleet.KindPlacement, Key: o.Placement}
	}
	return object.Ref()
}

// inScope reports whether the snapshot asks for an object to be planned.
func inScope(s fleet.Snapshot, object fleet.Object) bool {
	return s.Scope == nil || slices.Contains(s.Scope, ownerOf(object))
}

// count returns how many items of a list pass a test.
func count[T any](list []T, passes func(*T) bool) (n int) {
	for item := range each(list) {
		if passes(item) {
			n++
		}
	}
	return n
}

// countOf is count for a list of pointers.
func countOf[T any](list []*T, passes func(*T) bool) int {
	return count(list, func(item **T) bool { return passes(*item) })
}
