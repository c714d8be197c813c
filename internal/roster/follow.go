package roster

import (
	"iter"

	"github.com/fleetplan/fleetplan/fleet"
)

// Follow yields each of the n positions of another list, with the position of the
// object that it links to, or -1. It is faster than a [Roster.Find] for each.
func (r *Roster[T, P]) Follow(n int, link func(from int) *fleet.Key) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) { r.follow(n, link, yield) }
}

func (r *Roster[T, P]) follow(n int, link func(from int) *fleet.Key, yield func(from, to int) bool) {
	if r.positions.IsShort() {
		r.followRuns(n, link, yield)
		return
	}
	links := func(i int) (namespace, name string) {
		key := link(i)
		return key.Namespace, key.Name
	}
	r.positions.FindEach(r.key, links, n, func(from, to int) bool {
		// No link names an object that has no name.
		if r.troubled && link(from).Name == "" {
			to = -1
		}
		return yield(from, to)
	})
}

// followRuns searches once for a run of equal links, as the clusters of one pool have.
func (r *Roster[T, P]) followRuns(n int, link func(from int) *fleet.Key, yield func(from, to int) bool) {
	last, to := &fleet.Key{}, -1
	for from := range n {
		if key := link(from); key.Name != last.Name || key.Namespace != last.Namespace {
			last = key
			to, _ = r.Find(*key)
		}
		if !yield(from, to) {
			return
		}
	}
}
