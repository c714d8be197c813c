package sizing

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// nodeCount is what the node pools of one cluster add up to.
type nodeCount struct {
	nodes int
	// observed says that part of it was reported by an autoscaling pool, and not asked for.
	observed bool
	// unknown says that the snapshot lists no node pools, so that their absence proves nothing.
	unknown bool
	// invalid lists the pools that could not be counted. With any, nodes means nothing.
	invalid []invalidPool
}

type invalidPool struct {
	ref    fleet.Ref
	faults []fleet.Fault
}

// nodeCounts has the counts of all the clusters that are planned.
type nodeCounts struct {
	byCluster map[fleet.Key]nodeCount
	// unlinked has, by namespace, an invalid node pool that names no cluster. Its
	// link may be what could not be read, so it may belong to any cluster there.
	unlinked map[string]invalidPool
	// listed says that the snapshot has a node pool other than those.
	listed bool
}

// countNodes sums the node pools of the indexed clusters. A node pool that is being
// deleted still has its nodes, so it counts.
func countNodes(pools []fleet.NodePool, clusters *view.Index[fleet.Cluster, *fleet.Cluster]) nodeCounts {
	counts := nodeCounts{byCluster: make(map[fleet.Key]nodeCount), unlinked: make(map[string]invalidPool)}
	counted := func(pool *fleet.NodePool) bool {
		_, found := clusters.Find(pool.Cluster)
		return found
	}
	index := view.IndexWhere(pools, counted)
	for i := range pools {
		pool := &pools[i]
		if pool.Cluster.Name == "" && len(pool.Invalid) > 0 {
			counts.addUnlinked(pool)
			continue
		}
		counts.listed = true
		if counted(pool) {
			counts.byCluster[pool.Cluster] = counts.byCluster[pool.Cluster].plus(pool, index.Faults(i))
		}
	}
	return counts
}

// addUnlinked keeps the first by name, since one is enough to explain a hold.
// The node planners report its faults.
func (all *nodeCounts) addUnlinked(pool *fleet.NodePool) {
	all.unlinked[pool.Namespace] = invalidPool{ref: view.First(all.unlinked[pool.Namespace].ref, pool.Ref())}
}

func (all *nodeCounts) of(c *fleet.Cluster) nodeCount {
	count := all.byCluster[c.Key()]
	count.unknown = !all.listed
	if pool, found := all.unlinked[c.Namespace]; found {
		count.invalid = append(slices.Clip(count.invalid), pool)
	}
	return count
}

func (c nodeCount) plus(pool *fleet.NodePool, faults view.Check) nodeCount {
	field, nodes := "replicas", pool.Replicas
	if pool.Autoscaling != nil {
		field, nodes = "observedReplicas", pool.ObservedReplicas
		c.observed = true
	}
	if faults == nil {
		faults.Count(field, nodes)
	}
	if faults != nil {
		c.invalid = append(c.invalid, invalidPool{pool.Ref(), faults})
		return c
	}
	c.nodes = view.Sum(c.nodes, nodes)
	return c
}
