package fleettest

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// NoExtraCreate is the [Invariant] that clusters are created only for a serving
// pool, and only up to its size, its waiting claims and its surge, or a probe. It passes
// while the delete of a cluster is outstanding: that may be replaced, and then be lost.
func NoExtraCreate(before, after fleet.Snapshot) error {
	if len(after.Clusters) <= len(before.Clusters) || slices.ContainsFunc(before.Outstanding(), removesCluster) {
		return nil
	}
	isNew := func(c *fleet.Cluster) bool { return c.Name != "" && find(before.Clusters, c.Key()) == nil }
	for c := range each(after.Clusters) {
		if !isNew(c) {
			continue
		}
		p := servingPool(after, c.Pool)
		if p == nil {
			return fmt.Errorf("%s was created for pool %s, which is missing, invalid or being deleted", c.Ref(), c.Pool)
		}
		// A replacement need not wait until the cluster that it replaces is deleted.
		keepers := countOf(stockOf(after, p), func(c *fleet.Cluster) bool { return isNew(c) || !replaceable(after, p, c) })
		if size, waiting := max(sizeOf(after, p), probesOf(p)), demandOn(after, p).most; keepers > size+waiting+assignedInTime(before) {
			return fmt.Errorf("%s grew to %d sound clusters in stock, for a size of %d and %d waiting claims", p.Ref(), keepers, size, waiting)
		}
	}
	return nil
}

// assignedInTime counts the claims that have stopped waiting, yet get a cluster if an outstanding write lands.
func assignedInTime(s fleet.Snapshot) int {
	return count(s.Outstanding(), func(p *fleet.Pending) bool {
		c := find(s.Claims, p.Action.Object.Key)
		if p.Action.Kind == fleet.Bind {
			c = find(s.Claims, p.Action.Claim.Key)
			return c == nil || !waits(s, c) && linked(s, c) == nil
		}
		return p.Action.Kind == fleet.Assign && c != nil && !waits(s, c)
	})
}

func removesCluster(p fleet.Pending) bool {
	return p.Action.Kind == fleet.Delete && p.Action.Object.Kind == fleet.KindCluster
}

func replaceable(s fleet.Snapshot, p *fleet.Pool, c *fleet.Cluster) bool {
	return !viable(s, p, c) || mayBeOutdated(s, p, c)
}

// probesOf is how many clusters a pool may build that nobody asks for.
func probesOf(p *fleet.Pool) int {
	if mayBackOff(p) {
		return 1
	}
	return 0
}

// StockKept is the [Invariant] that a pool deletes sound clusters only as surplus
// to its size and waiting claims, or to give way under a quota to a claim, an empty pool
// or a probe. With a Surge, stale and aged ones also stay until their replacements are installed.
func StockKept(before, after fleet.Snapshot) error {
	for p, deleted := range deletedStock(before, after) {
		if mayGiveWay(before, after, p) {
			continue
		}
		mayGo := func(c *fleet.Cluster) bool { return replaceable(before, p, c) }
		counts := anyCluster
		if p.Surge > 0 {
			mayGo = func(c *fleet.Cluster) bool { return !usable(before, p, c) }
			// An install would be the first surplus. If it is protected, another cluster goes in its place.
			counts = func(c *fleet.Cluster) bool { return viable(before, p, c) && (c.Installed || c.Protected) }
		}
		i := slices.IndexFunc(deleted, func(c *fleet.Cluster) bool { return !mayGo(c) })
		left := countOf(stockOf(after, p), counts) + countOf(deleted, func(c *fleet.Cluster) bool { return mayGo(c) && counts(c) })
		if size, waiting := leastSizeOf(after, p), demandOn(after, p); i >= 0 && left+handedOverAtRandom(before, after, p) < size+waiting.least {
			return fmt.Errorf("%s was deleted, which leaves %s with %d for a size of %d and %s waiting claims",
				deleted[i].Ref(), p.Ref(), left, size, waiting)
		}
	}
	return nil
}

// mayGiveWay reports whether a pool shares its quota, and a claim waits or, if the pool still has
// stock, another pool has none or needs a probe.
func mayGiveWay(before, after fleet.Snapshot, p *fleet.Pool) bool {
	if p.Quota.Name == "" {
		return false
	}
	inNeed := func(other *fleet.Pool) bool {
		unbroken := countOf(stockOf(after, other), func(c *fleet.Cluster) bool { return !broken(after, other, c) })
		failing := mayBackOff(other) || countOf(stockOf(before, other), func(c *fleet.Cluster) bool { return broken(before, other, c) }) > 0
		return other.Quota == p.Quota && validPool(after, other) && (sizeOf(after, other) > 0 && unbroken == 0 || failing)
	}
	return count(before.Claims, func(c *fleet.Claim) bool { return waits(before, c) || unsettledClaim(before, c) }) > 0 ||
		len(stockOf(after, p)) > 0 && count(after.Pools, inNeed) > 0
}

// handedOverAtRandom counts the clusters that left a pool's stock for claims that were not sure to wait on it.
func handedOverAtRandom(before, after fleet.Snapshot, p *fleet.Pool) int {
	return count(after.Claims, func(c *fleet.Claim) bool {
		was, cluster := find(before.Claims, c.Key()), find(after.Clusters, c.Cluster)
		return was != nil && was.Cluster != c.Cluster && len(c.Fallbacks) > 0 && cluster != nil && cluster.Pool == p.Key()
	})
}

// ProtectedKept is the [Invariant] that no cluster is deleted that is marked as protected.
func ProtectedKept(before, after fleet.Snapshot) error {
	for c := range each(before.Clusters) {
		if c.Protected && newlyDeleted(c, after.Clusters) {
			return fmt.Errorf("%s was deleted, though it is protected", c.Ref())
		}
	}
	return nil
}

// AwaitedKept is the [Invariant] that a pool deletes no installed cluster that a
// waiting claim needs, unless it is broken or defective.
func AwaitedKept(before, after fleet.Snapshot) error {
	for p, deleted := range deletedStock(before, after) {
		fit := func(c *fleet.Cluster) bool { return usable(before, p, c) }
		i := slices.IndexFunc(deleted, fit)
		left := countOf(stockOf(after, p), fit) + handedOverAtRandom(before, after, p)
		if waiting := demandOn(after, p).least; i >= 0 && left < waiting {
			return fmt.Errorf("%s was deleted, which leaves %s with %d installed clusters for %d waiting claims",
				deleted[i].Ref(), p.Ref(), left, waiting)
		}
	}
	return nil
}

// deletedStock yields each serving pool that lost stock to deletion, with those clusters as they were.
func deletedStock(before, after fleet.Snapshot) iter.Seq2[*fleet.Pool, []*fleet.Cluster] {
	return func(yield func(*fleet.Pool, []*fleet.Cluster) bool) {
		for p := range each(before.Pools) {
			var deleted []*fleet.Cluster
			for c := range each(before.Clusters) {
				if c.Pool == p.Key() && unclaimed(c) && newlyDeleted(c, after.Clusters) && servedWith(before, c) == nil {
					deleted = append(deleted, c)
				}
			}
			if len(deleted) > 0 && servingPool(before, p.Key()) == p && !yield(p, deleted) {
				return
			}
		}
	}
}

// PoolSize is the [Invariant], one of [Wants], that each pool's stock is its size
// plus its waiting claims. Replacements and a probe may add to that, and so may defective
// clusters while a claim waits, and a MinSize allows any size from there up.
func PoolSize(_, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 {
		return nil
	}
	var errs []error
	for _, p := range plannedPools(after) {
		stock, size, waiting := len(stockOf(after, p)), span{leastSizeOf(after, p), sizeOf(after, p)}, demandOn(after, p)
		replaced := countOf(stockOf(after, p), func(c *fleet.Cluster) bool { return mayBeOutdated(after, p, c) })
		unfit := min(waiting.most+probesOf(p), 1) * countOf(stockOf(after, p), func(c *fleet.Cluster) bool { return !viable(after, p, c) })
		const text = "has %d clusters in stock, for a size of %s and %s waiting claims"
		switch {
		case stock < size.least+waiting.least:
			errs = append(errs, lacks(p, fleet.Create, text, stock, size, waiting))
		case stock-max(p.Surge, min(replaced, 1)) > max(size.most, probesOf(p))+waiting.most+unfit:
			errs = append(errs, lacks(p, fleet.Delete, text, stock, size, waiting))
		}
	}
	return errors.Join(errs...)
}

// NoWaste is the [Invariant], one of [Wants], that no pool keeps a cluster that is
// of no use: released, without its claim or pool, broken, defective, stale, aged, or in the stock of
// a pool that is being deleted.
func NoWaste(_, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 {
		return nil
	}
	var errs []error
	for c := range each(after.Clusters) {
		p := find(after.Pools, c.Pool)
		if c.Pool.Name == "" || c.Deleting() || !inScope(after, c) || p != nil && !validPool(after, p) || !readable(after.Clusters, c) {
			continue
		}
		switch claim := find(after.Claims, c.Claim); {
		case p == nil:
			errs = append(errs, lacks(c, fleet.Delete, "has no pool"))
		case c.Released:
			errs = append(errs, lacks(c, fleet.Delete, "is released"))
		case c.Claim.Name != "":
			if claim == nil || validClaim(after, claim) && claim.Cluster.Name != "" && claim.Cluster != c.Key() {
				errs = append(errs, lacks(c, anyAction, "names the claim %s, which does not use it", c.Claim))
			}
		case spokenFor(after, p, c):
		case p.Deleting():
			errs = append(errs, lacks(c, fleet.Delete, "is in the stock of a pool that is being deleted"))
		case broken(after, p, c):
			errs = append(errs, lacks(c, fleet.Delete, "is broken"))
		case defective(after, p, c):
			errs = append(errs, lacks(c, anyAction, "is of no use to any claim"))
		case surelyOutdated(after, p, c):
			errs = append(errs, lacks(c, anyAction, "is stale or aged"))
		}
	}
	return errors.Join(errs...)
}

// TrueCounts is the [Invariant], one of [Goals], that each pool's Counts describe its stock.
func TrueCounts(_, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 || after.Store.NoCounts {
		return nil
	}
	for _, p := range plannedPools(after) {
		stock := stockOf(after, p)
		if countOf(stock, func(c *fleet.Cluster) bool { return !readable(after.Clusters, c) }) > 0 {
			continue
		}
		ready := countOf(stock, func(c *fleet.Cluster) bool { return readyToHandOver(after, p, c) })
		installed := countOf(stock, func(c *fleet.Cluster) bool { return c.Installed && !broken(after, p, c) })
		if want := (fleet.Counts{Size: len(stock), Standby: installed - ready, Ready: ready}); p.Counts != want {
			return fmt.Errorf("%s reports %d in stock, %d on standby and %d ready, and has %d, %d and %d",
				p.Ref(), p.Counts.Size, p.Counts.Standby, p.Counts.Ready, want.Size, want.Standby, want.Ready)
		}
	}
	return nil
}

// CountsExist is the [Invariant] that a pool's Counts never take in a cluster before it is created.
func CountsExist(before, after fleet.Snapshot) error {
	for p := range each(after.Pools) {
		exist := count(after.Clusters, func(c *fleet.Cluster) bool { return c.Pool == p.Key() && unclaimed(c) })
		exist += count(before.Pending, func(w *fleet.Pending) bool { return w.Acknowledged && w.Action.Pool == p.Ref() })
		if was := same(before.Pools, p); was != nil && readable(after.Pools, p) && p.Counts != was.Counts && p.Counts.Size > exist {
			return fmt.Errorf("%s reports %d in stock, and has %d", p.Ref(), p.Counts.Size, exist)
		}
	}
	return nil
}
