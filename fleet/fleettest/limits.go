package fleettest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// MaxSize is the [Invariant] that no pool grows beyond its MaxSize, counting
// claimed and deleting clusters too, and those whose link to a pool is unreadable.
func MaxSize(before, after fleet.Snapshot) error {
	for p := range each(after.Pools) {
		all := func(c *fleet.Cluster) bool { return mayBelongTo(c, p) }
		if was, is := count(before.Clusters, all), count(after.Clusters, all); overLimit(p.MaxSize, was, is) {
			return fmt.Errorf("%s grew from %d to %d clusters, over its MaxSize of %d", p.Ref(), was, is, *p.MaxSize)
		}
	}
	return nil
}

// MaxConcurrent is the [Invariant] that the clusters of a pool that install or are
// being deleted do not grow beyond its MaxConcurrent.
func MaxConcurrent(before, after fleet.Snapshot) error {
	for p := range each(after.Pools) {
		busy := func(c *fleet.Cluster) bool {
			installing := !c.Installed && !c.InstallStopped && c.Claim.Name == "" && !c.Released
			return c.Pool == p.Key() && (installing || c.Deleting())
		}
		if was, is := count(before.Clusters, busy), count(after.Clusters, busy); overLimit(p.MaxConcurrent, was, is) {
			return fmt.Errorf("%s went from %d to %d clusters that install or are being deleted, over its MaxConcurrent of %d",
				p.Ref(), was, is, *p.MaxConcurrent)
		}
	}
	return nil
}

// QuotaLimit is the [Invariant] that the weight of the clusters under a quota does not grow beyond its limit.
func QuotaLimit(before, after fleet.Snapshot) error {
	for q := range each(after.Quotas) {
		if was, is := weightUnder(before, q), weightUnder(after, q); overLimit(&q.Limit, was, is) {
			return fmt.Errorf("the weight under %s grew from %d to %d, over its limit of %d", q.Ref(), was, is, q.Limit)
		}
	}
	return nil
}

func weightUnder(s fleet.Snapshot, q *fleet.Quota) int {
	var total span
	for c := range each(s.Clusters) {
		weight := 0
		for p := range each(s.Pools) {
			if p.Quota == q.Key() && mayBelongTo(c, p) {
				weight = max(weight, cmp.Or(c.Weight, p.Weight), 1)
			}
		}
		total = total.plus(span{weight, weight})
	}
	return total.most
}

// OneClusterPerSlot is the [Invariant] that each new cluster of a pool with an
// inventory takes one of its slots, and one that no other cluster has.
func OneClusterPerSlot(before, after fleet.Snapshot) error {
	for c := range each(after.Clusters) {
		p := find(after.Pools, c.Pool)
		if p == nil || !usesSlots(p) || c.Name == "" || find(before.Clusters, c.Key()) != nil {
			continue
		}
		if !slices.Contains(p.Inventory, c.Slot) {
			return fmt.Errorf("%s was created in slot %q, which %s does not list", c.Ref(), c.Slot, p.Ref())
		}
		for other := range each(after.Clusters) {
			if other != c && other.Slot == c.Slot && (other.Pool.Namespace == p.Namespace || lostItsPool(other)) {
				return fmt.Errorf("%s was created in slot %q, which %s has", c.Ref(), c.Slot, other.Ref())
			}
		}
	}
	return nil
}

// overLimit reports whether a number rose, and ended above a limit that is set.
func overLimit(limit *int, was, is int) bool { return limit != nil && is > was && is > *limit }
