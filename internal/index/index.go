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

// shortList is the length up to which searching a list costs less than hashing it.
const shortList = 24

// seed differs between processes, as a map's does, so that no choice of names
// makes a table slow. No result depends on it.
var seed = maphash.MakeSeed()

// Keys returns the key at a position of a list.
type Keys func(position int) (namespace, name string)

// Table is an open-addressed hash table of positions. The zero Table is empty and has no room.
type Table struct {
	length int
	// A slot has a position plus one in its low bits, as many as it takes to number
	// the slots, and the rest of the key's hash above them. Zero is an empty slot.
	// A short list has no slots.
	slots []uint32
	// repeated is nil unless some key occurs twice.
	repeated map[int]bool
}

// Of indexes the first n keys of a list, and leaves room for spare more. The table
// stays at most a third full, as a collision costs more than the memory.
func Of(keys Keys, n, spare int) Table {
	t := Table{length: n}
	if n+spare <= shortList {
		t.comparePairs(keys)
		return t
	}
	t.slots = make([]uint32, 1<<bits.Len(uint(3*(n+spare))))
	var b batch
	for start := 0; start < n; start += batchSize {
		for i, h := range b.read(&t, keys, start, n) {
			t.add(keys, start+i, h)
		}
	}
	return t
}

// comparePairs finds the repeats of a short list. It compares a key with the
// earlier ones only if one of their names ends alike.
func (t *Table) comparePairs(keys Keys) {
	var seen [1 << 8]bool
	for i := range t.length {
		namespace, name := keys(i)
		if end := ending(name); !seen[end] {
			seen[end] = true
		} else if first := t.Find(keys, namespace, name); first < i {
			t.noteRepeat(first, i)
		}
	}
}

// Append indexes the list's next position, which is a spare one. Its key must be new.
func (t *Table) Append(keys Keys) {
	if !t.IsShort() {
		t.add(keys, t.length, hash(keys(t.length)))
	}
	t.length++
}

func (t *Table) add(keys Keys, position int, hash uint32) {
	slot, first := t.probe(hash, func(i int) bool {
		namespace, name := keys(position)
		return keys.match(i, namespace, name)
	})
	if first >= 0 {
		t.noteRepeat(first, position)
		return
	}
	*slot = hash&^t.low() | uint32(position+1)
}

func (t *Table) noteRepeat(first, later int) {
	if t.repeated == nil {
		t.repeated = make(map[int]bool)
	}
	t.repeated[first], t.repeated[later] = true, true
}

// Find returns the first position of a key, or -1.
func (t *Table) Find(keys Keys, namespace, name string) int {
	matches := func(i int) bool { return keys.match(i, namespace, name) }
	if !t.IsShort() {
		_, position := t.probe(hash(namespace, name), matches)
		return position
	}
	for i := range t.length {
		if matches(i) {
			return i
		}
	}
	return -1
}

// IsShort reports whether the list is searched, and not hashed.
func (t *Table) IsShort() bool { return t.slots == nil }

// Repeated reports whether another position has the key of this one.
func (t *Table) Repeated(position int) bool { return t.repeated != nil && t.repeated[position] }

// AnyRepeated reports whether any key occurs twice.
func (t *Table) AnyRepeated() bool { return t.repeated != nil }

// probe returns a key's slot and position, or the empty slot where it belongs and -1.
func (t *Table) probe(hash uint32, matches func(position int) bool) (slot *uint32, position int) {
	low := t.low()
	for i := hash & low; ; i = (i + 1) & low {
		slot = &t.slots[i]
		if position = t.positionIn(*slot); *slot == 0 || *slot&^low == hash&^low && matches(position) {
			return slot, position
		}
	}
}

// positionIn returns -1 for an empty slot.
func (t *Table) positionIn(slot uint32) int { return int(slot&t.low()) - 1 }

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

// ending differs among any hundred names that are numbered in a row.
func ending(s string) byte {
	if len(s) < 2 {
		return 0
	}
	return 10*s[len(s)-2] + s[len(s)-1]
}
