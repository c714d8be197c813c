package fleettest

import (
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

const poolNamespace = "ci"

// Pools is a [Feature]: one to three pools with a size, a running count and
// either handover, and their stock, which installs, sleeps, wakes, runs or is being deleted.
func Pools(t *rapid.T, s *fleet.Snapshot) {
	s.Pools = several(t, "pools", 1, 3, func(t *rapid.T) fleet.Pool {
		return fleet.Pool{
			Meta: fleet.Meta{Created: ago(t, "created", s.Now)},
			Size: upTo(t, "size", 4), RunningCount: upTo(t, "runningCount", 4),
			Handover: oneOf(t, "handover", "", fleet.WhenInstalled, fleet.WhenRunning),
		}
	})
	for i := range s.Pools {
		identify(&s.Pools[i].Meta, poolNamespace, "pool", i)
	}
	addClusters(s, "stock", several(t, "stock", 0, 8, func(t *rapid.T) fleet.Cluster { return drawCluster(t, s) }))
}

func addClusters(s *fleet.Snapshot, prefix string, clusters []fleet.Cluster) {
	for _, c := range clusters {
		identify(&c.Meta, poolNamespace, prefix, len(s.Clusters))
		s.Clusters = append(s.Clusters, c)
	}
}

// drawCluster draws an unclaimed, nameless cluster of one of the pools.
func drawCluster(t *rapid.T, s *fleet.Snapshot) fleet.Cluster {
	c := fleet.Cluster{
		Meta: fleet.Meta{Created: ago(t, "created", s.Now)},
		Pool: drawPool(t, s), Power: oneOf(t, "power", fleet.Hibernating, fleet.Running, ""),
	}
	if eighth(t, "deleting") {
		c.Deleted = s.Now
	}
	if quarter(t, "installing") {
		return c
	}
	c.Installed, c.InstalledAt = true, c.Created
	c.ObservedPower = oneOf(t, "observedPower", fleet.Running, fleet.Hibernating, "")
	switch c.ObservedPower {
	case fleet.Running:
		c.RunningSince = ago(t, "runningSince", s.Now)
	case "":
		c.ResumingSince = ago(t, "resumingSince", s.Now)
	}
	return c
}

func drawPool(t *rapid.T, s *fleet.Snapshot) fleet.Key {
	if len(s.Pools) == 0 {
		return fleet.Key{Namespace: poolNamespace, Name: "missing"}
	}
	return s.Pools[upTo(t, "pool", len(s.Pools)-1)].Key()
}

// Limits is a [Feature]: pools get a MaxSize or a MaxConcurrent, which they may be over already.
func Limits(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.Pools) {
		if half(t, "hasMaxSize") {
			p.MaxSize = ptr.To(oneOf(t, "maxSize", 3, 2, 4, 6, 1, 5, 0))
		}
		if half(t, "hasMaxConcurrent") {
			p.MaxConcurrent = ptr.To(oneOf(t, "maxConcurrent", 1, 2, 3, 0))
		}
	}
}
