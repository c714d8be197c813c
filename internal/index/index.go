// Package index finds positions in a list by namespace and name.
//
// Every planner indexes its lists anew at every plan, so this is most of what a
// settled fleet costs. A map would copy each 32-byte key; this table keeps eight
// bytes a slot and asks the list itself whether a key matches.
package index

import (
	"hash/maphash"
	"math/bits"
)

// seed differs between processes, as a map's does, so that no choice of names
// makes a table slow. No result depends on it.
var seed = maphash.MakeSeed()

// Table is an open-addressed hash table of positions. The zero Table is empty and has no room.
type Table struct {
	slots []slot
}

type slot struct {
	hash uint32
	// ordinal is the position plus one, so that zero is an empty slot.
	ordinal uint32
}

// New returns a table with room for n positions. It does not grow.
func New(n int) Table {
	if n == 0 {
		return Table{}
	}
	return Table{slots: make([]slot, 1<<bits.Len(uint(n+n/2)))}
}

// Add records the position of a key, unless the key is there already. It returns
// the key's first position. matches reports whether a position holds the key.
func (t Table) Add(namespace, name string, position int, matches func(int) bool) (first int) {
	s, hash := t.probe(namespace, name, matches)
	if s.ordinal == 0 {
		*s = slot{hash: hash, ordinal: uint32(position + 1)}
	}
	return int(s.ordinal) - 1
}

// Find returns the first position of a key.
func (t Table) Find(namespace, name string, matches func(int) bool) (position int, found bool) {
	if len(t.slots) == 0 {
		return -1, false
	}
	s, _ := t.probe(namespace, name, matches)
	return int(s.ordinal) - 1, s.ordinal != 0
}

// probe returns the key's slot, or the empty one where it belongs.
func (t Table) probe(namespace, name string, matches func(int) bool) (*slot, uint32) {
	// The factor keeps a namespace and a name that are equal from cancelling out.
	hash := uint32(maphash.String(seed, namespace)*31 + maphash.String(seed, name))
	mask := uint32(len(t.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if s := &t.slots[i]; s.ordinal == 0 || s.hash == hash && matches(int(s.ordinal)-1) {
			return s, hash
		}
	}
}
