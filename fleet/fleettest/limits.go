package fleettest

import (
	"fmt"

	"github.com/fleetplan/fleetplan/fleet"
)

// MaxSize is the [Invariant] that no pool grows beyond its MaxSize, counting
// claimed and deleting clusters too.
func MaxSize(before, after fleet.Snapshot) error {
	for p := range each(after.Pools) {
		all := func(c *fleet.Cluster) bool { return c.Pool == p.Key() }
		if was, is := count(before.Clusters, all), count(after.Clusters, all); overLimit(p.MaxSize, was, is) {
			return fmt.Errorf("%s grew from %d to %d clusters, over its MaxSize of %d", p.Ref(), was, is, *p.MaxSize)
		}
	}
	return nil
}

// overLimit reports whether a number rose, and ended above a limit that is set.
func overLimit(limit *int, was, is int) bool { return limit != nil && is > was && is > *limit }

func count[T any](list []T, counts func(*T) bool) (n int) {
	for item := range each(list) {
		if counts(item) {
			n++
		}
	}
	return n
}
