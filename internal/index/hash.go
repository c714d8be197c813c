package index

import "hash/maphash"

// seed differs between processes, as a map's does, so that no choice of names
// makes a table slow. No result depends on it.
var seed = maphash.MakeSeed()

func hash(namespace, name string) uint32 { return endings(namespace, name) + scramble(namespace, name) }

func scramble(namespace, name string) uint32 {
	h := uint32(maphash.String(seed, name))
	// A cluster often has a namespace of its own name, which adds nothing.
	if namespace != name {
		h += 31 * uint32(maphash.String(seed, namespace))
	}
	return h
}

// endings is the least work that reads the text of both parts of a key.
func endings(namespace, name string) uint32 { return uint32(ending(namespace) + ending(name)) }

// ending differs among any hundred names that are numbered in a row.
func ending(s string) byte {
	if len(s) < 2 {
		return 0
	}
	return 10*s[len(s)-2] + s[len(s)-1]
}
