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

const batchSize = 32

// batch is the hashes of a run of keys.
type batch [batchSize]uint32

// hash hashes the keys from start on, short of n. In a long list both a key and its
// text miss the processor's cache. The misses overlap only in a short loop of their own.
func (b *batch) hash(keys Keys, start, n int) []uint32 {
	var namespaces, names [batchSize]string
	hashes := b[:min(batchSize, n-start)]
	for i := range hashes {
		namespaces[i], names[i] = keys(start + i)
	}
	for i := range hashes {
		hashes[i] = endings(namespaces[i], names[i])
	}
	for i := range hashes {
		hashes[i] += scramble(namespaces[i], names[i])
	}
	return hashes
}
