// Package index finds positions in a list by namespace and name.
//
// Every planner indexes its lists anew at every plan, so this is most of what a
// settled fleet costs. A map would copy each 32-byte key; this table keeps four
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
	// A slot has a position plus one in its low bits, as many as it takes to number
	// the slots, and the rest of the key's hash above them. Zero is an empty slot.
	slots []uint32
}

// New returns a table with room for n positions. It does not grow, and stays at
// most a third full, as a collision costs more than the memory.
func New(n int) Table {
	if n == 0 {
		return Table{}
	}
	return Table{slots: make([]uint32, 1<<bits.Len(uint(3*n)))}
}

// Add records the position of a key, unless the key is there already. It returns
// the key's first position. matches reports whether a position holds the key.
func (t Table) Add(namespace, name string, position int, matches func(int) bool) (first int) {
	slot, tag := t.probe(namespace, name, matches)
	if *slot == 0 {
		*slot = tag | uint32(position+1)
	}
	return int(*slot^tag) - 1
}

// Find returns the first position of a key.
func (t Table) Find(namespace, name string, matches func(int) bool) (position int, found bool) {
	if len(t.slots) == 0 {
		return -1, false
	}
	slot, tag := t.probe(namespace, name, matches)
	if *slot == 0 {
		return -1, false
	}
	return int(*slot^tag) - 1, true
}

// probe returns the key's slot, or the empty one where it belongs, and the high bits of its hash.
func (t Table) probe(namespace, name string, matches func(int) bool) (slot *uint32, tag uint32) {
	hash := uint32(maphash.Comparable(seed, name))
	// A cluster often has a namespace of its own name, which adds nothing.
	if namespace != name {
		hash += 31 * uint32(maphash.Comparable(seed, namespace))
	}
	low := uint32(len(t.slots) - 1)
	tag = hash &^ low
	for i := hash & low; ; i = (i + 1) & low {
		if slot = &t.slots[i]; *slot == 0 || *slot&^low == tag && matches(int(*slot&low)-1) {
			return slot, tag
		}
	}
}
