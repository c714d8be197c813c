package manifest

import (
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Hive compares each cluster's hash with one of the pool's spec, which it stores
// nowhere. So in a pool without a version, staleness is told from what else shows it.

// hiveStaleList begins the message in which Hive names a pool's stale clusters.
const hiveStaleList = "Some unassigned ClusterDeployments do not match the pool configuration: "

// markStale sets Stale on the stock of a pool.
func (h *hive) markStale(pool *fleet.Pool, verdict condition, stock []*fleet.Cluster) {
	for _, c := range stock {
		c.Stale = usesUnlistedSlot(c, pool) || pool.Version == "" && h.out.imageSets.differ(pool.Ref(), c.Ref())
	}
	if pool.Version != "" {
		return
	}
	if list, found := strings.CutPrefix(verdict.Message, hiveStaleList); found && verdict.Status == fleet.False {
		names := slices.Sorted(strings.SplitSeq(list, ", "))
		for _, c := range stock {
			_, named := slices.BinarySearch(names, c.Name)
			c.Stale = c.Stale || named
		}
		return
	}
	hash, isOnly := newestHash(stock)
	for _, c := range stock {
		c.Stale = c.Stale || view.VersionsDiffer(c.Version, hash)
	}
	if isOnly && verdict.Status == fleet.True {
		pool.Version = hash
	}
}

func usesUnlistedSlot(c *fleet.Cluster, pool *fleet.Pool) bool {
	return c.Slot != "" && !slices.Contains(pool.Inventory, c.Slot)
}

// newestHash returns the hash of the newest cluster that is not known to be stale, and
// whether all the stock has it. It is empty where the ages do not tell.
func newestHash(stock []*fleet.Cluster) (hash string, isOnly bool) {
	known := slices.DeleteFunc(slices.Clone(stock), func(c *fleet.Cluster) bool { return c.Stale || c.Version == "" })
	if len(known) == 0 {
		return "", false
	}
	newest := slices.MaxFunc(known, func(a, b *fleet.Cluster) int { return a.CompareAge(&b.Meta) })
	isOnly = len(known) == len(stock)
	for _, c := range known {
		if c.Version == newest.Version {
			continue
		}
		if isOnly = false; !c.Created.Before(newest.Created) {
			return "", false
		}
	}
	return newest.Version, isOnly
}

// imageSets has the name of the ClusterImageSet of each Hive pool and cluster that gives one.
type imageSets map[fleet.Ref]string

func (s imageSets) differ(a, b fleet.Ref) bool { return view.VersionsDiffer(s[a], s[b]) }

func (r *Result) setImageSet(of fleet.Ref, name string) {
	if name == "" {
		return
	}
	if r.imageSets == nil {
		r.imageSets = imageSets{}
	}
	r.imageSets[of] = name
}
