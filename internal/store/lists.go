package store

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// shortList is the greatest length at which a list is scanned and keeps its order.
// A longer one is indexed, and its last object takes the place of one that is removed.
const shortList = 32

var kinds = fleet.Kinds()

// Find returns the first object of a snapshot that a reference names, or nil.
func Find(s *fleet.Snapshot, ref fleet.Ref) fleet.Object {
	list := s.List(ref.Kind)
	if i := list.Index(ref.Key); i >= 0 {
		return list.At(i)
	}
	return nil
}

// Count returns the number of objects in a snapshot.
func Count(s *fleet.Snapshot) (n int) {
	for _, kind := range kinds {
		n += s.List(kind).Len()
	}
	return n
}

// table is a store's list of one kind.
type table struct {
	list fleet.List
	// owned says that no snapshot shares the list, so that it can be edited in place.
	owned bool
	// positions has the first position of each key. It is nil until a long list is searched.
	positions map[fleet.Key]int
}

func newTables(s *fleet.Snapshot) []table {
	tables := make([]table, len(kinds))
	for i, kind := range kinds {
		tables[i].list = s.List(kind)
	}
	return tables
}

// table returns nil for an unknown kind.
func (st *Store) table(kind fleet.Kind) *table {
	if i := slices.Index(kinds, kind); i >= 0 {
		return &st.tables[i]
	}
	return nil
}

func (t *table) own() {
	if !t.owned {
		t.list.Detach()
		t.owned = true
	}
}

// position returns -1 for a key that is not listed.
func (t *table) position(key fleet.Key) int {
	if t.positions == nil {
		if t.list.Len() <= shortList {
			return t.list.Index(key)
		}
		t.positions = make(map[fleet.Key]int, t.list.Len())
		for i := t.list.Len() - 1; i >= 0; i-- {
			t.positions[t.list.At(i).Metadata().Key()] = i
		}
	}
	if i, listed := t.positions[key]; listed {
		return i
	}
	return -1
}

func (t *table) find(key fleet.Key) fleet.Object {
	if i := t.position(key); i >= 0 {
		return t.list.At(i)
	}
	return nil
}

// put stores a copy of an object, and returns the copy.
func (t *table) put(object fleet.Object) fleet.Object {
	t.own()
	key := object.Metadata().Key()
	if i := t.position(key); i >= 0 {
		t.list.Replace(i, i+1, object)
		return t.list.At(i)
	}
	t.list.Replace(t.list.Len(), t.list.Len(), object)
	last := t.list.Len() - 1
	if t.positions != nil {
		t.positions[key] = last
	}
	return t.list.At(last)
}

func (t *table) remove(key fleet.Key) {
	i, last := t.position(key), t.list.Len()-1
	if i < 0 {
		return
	}
	t.own()
	// An index that lacks some objects is of a list in which a key repeats.
	if len(t.positions) != t.list.Len() {
		t.list.Replace(i, i+1)
		t.positions = nil
		return
	}
	t.positions[t.list.At(last).Metadata().Key()] = i
	delete(t.positions, key)
	t.list.Replace(i, i+1, t.list.At(last))
	t.list.Replace(last, last+1)
}
