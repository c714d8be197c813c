package index

const (
	batchSize = 32
	// cachedList is the length up to which a list is taken to stay in the processor's cache.
	cachedList = 1 << 14
)

// batch is a run of keys that are looked up together. In a long list a key, its text
// and its slot all miss the cache. Such misses overlap only in a short loop that waits
// for none of them, so each step here has a loop of its own.
type batch struct {
	// endings are read only to fetch the keys' text.
	endings [batchSize]byte
	hashes  [batchSize]uint32
	// homes has what each key's first slot held when the batch was read.
	homes [batchSize]uint32
}

// read takes the keys from start on, short of n, and returns their hashes.
func (b *batch) read(t *Table, keys Keys, start, n int) []uint32 {
	hashes := b.hashes[:min(batchSize, n-start)]
	if n > cachedList {
		for i := range hashes {
			namespace, name := keys(start + i)
			b.endings[i] = ending(namespace) + ending(name)
		}
	}
	for i := range hashes {
		hashes[i] = hash(keys(start + i))
	}
	slots, low := t.slots, t.low()
	for i, h := range hashes {
		b.homes[i] = slots[h&low]
	}
	return hashes
}

// FindEach yields each of the first n positions of another list, and what [Table.Find]
// gives for its link, until told to stop. The table must not be short.
func (t *Table) FindEach(keys, links Keys, n int, yield func(from, to int) bool) {
	var b batch
	var found [batchSize]int
	for start := 0; start < n; start += batchSize {
		hashes := b.read(t, links, start, n)
		for i, h := range hashes {
			namespace, name := links(start + i)
			// Most keys are in their first slot.
			if found[i] = t.positionIn(b.homes[i]); found[i] >= 0 && !keys.match(found[i], namespace, name) {
				_, found[i] = t.probe(h, func(j int) bool { return keys.match(j, namespace, name) })
			}
		}
		for i := range hashes {
			if !yield(start+i, found[i]) {
				return
			}
		}
	}
}
