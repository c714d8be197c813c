// Package index finds positions in a list by namespace and name.
//
// Every planner indexes its lists anew at every plan, so this is most of what a
// settled fleet costs. A map would copy each 32-byte key; this table keeps four
// bytes a slot and asks the list itself for its keys.
package index

import (
	"hash/maphash"
	"math/bits"
)

// seed differs between processes, as a map's does, so that no choice of names
// makes a table slow. No result depends on it.
var seed = maphash.MakeSeed()

// Keys returns the key at a position of a list.
type Keys func(position int) (namespace, name string)

// Table is an open-addressed hash table of positions. The zero Table is empty and has no room.
type Table struct {
	// A slot has a position plus one in its low bits, as many as it takes to number
	// the slots, and the rest of the key's hash above them. Zero is an empty slot.
	slots []uint32
	// repeated is nil unless some key occurs twice.
	repeated map[int]bool
}

// Of indexes the first n keys of a list, and leaves room for spare more. The table
// stays at most a third full, as a collision costs more than the memory.
func Of(keys Keys, n, spare int) Table {
	if n+spare == 0 {
		return Table{}
	}
	t := Table{slots: make([]uint32, 1<<bits.Len(uint(3*(n+spare))))}
	// Each step misses the cache in a long list. In a loop of its own the misses overlap.
	var batch [32]uint32
	for start := 0; start < n; start += len(batch) {
		hashes := batch[:min(len(batch), n-start)]
		for i := range hashes {
			hashes[i] = hash(keys(start + i))
		}
		for i, h := range hashes {
			t.add(keys, start+i, h)
		}
	}
	return t
}

// Add indexes one of the spare positions.
func (t *Table) Add(keys Keys, position int) { t.add(keys, position, hash(keys(position))) }

func (t *Table) add(keys Keys, position int, hash uint32) {
	slot, first := t.probe(hash, func(i int) bool {
		namespace, name := keys(position)
		return keys.match(i, namespace, name)
	})
	if first < 0 {
		*slot = hash&^t.low() | uint32(position+1)
		return
	}
	if t.repeated == nil {
		t.repeated = make(map[int]bool)
	}
	t.repeated[first], t.repeated[position] = true, true
}

// Find returns the first position of a key, or -1.
func (t *Table) Find(keys Keys, namespace, name string) int {
	if len(t.slots) == 0 {
		return -1
	}
	_, position := t.probe(hash(namespace, name), func(i int) bool { return keys.match(i, namespace, name) })
	return position
}

// Repeated reports whether another position has the key of this one.
func (t *Table) Repeated(position int) bool { return t.repeated != nil && t.repeated[position] }

// AnyRepeated reports whether any key occurs twice.
func (t *Table) AnyRepeated() bool { return t.repeated != nil }

// probe returns a key's slot and position, or the empty slot where it belongs and -1.
func (t *Table) probe(hash uint32, matches func(position int) bool) (slot *uint32, position int) {
	low := t.low()
	for i := hash & low; ; i = (i + 1) & low {
		slot = &t.slots[i]
		if position = int(*slot&low) - 1; *slot == 0 || *slot&^low == hash&^low && matches(position) {
			return slot, position
		}
	}
}

func (t *Table) low() uint32 { return uint32(len(t.slots) - 1) }

func (keys Keys) match(position int, namespace, name string) bool {
	itsNamespace, itsName := keys(position)
	return itsName == name && itsNamespace == namespace
}

func hash(namespace, name string) uint32 {
	h := uint32(maphash.Comparable(seed, name))
	// A cluster often has a namespace of its own name, which adds nothing.
	if namespace != name {
		h += 31 * uint32(maphash.Comparable(seed, namespace))
	}
	return h
}
