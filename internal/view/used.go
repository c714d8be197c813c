package view

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// A cluster has one tenant in its life. Its own end of the link is the usual proof that
// it was used, but a restore from backup can lose that end. This file finds the proof
// at the claim's end, and tells a claim from a later one of the same name.

// clockSkew is how much later than its cluster's ClaimedAt a claim may seem to have been made.
const clockSkew = time.Minute

// madeAfterHandover reports whether a claim is too young to be the one that a cluster was bound to.
func madeAfterHandover(c *fleet.Claim, cluster *fleet.Cluster) bool {
	return !cluster.ClaimedAt.IsZero() && c.Created.After(cluster.ClaimedAt.Add(clockSkew))
}

// hasUsed reports whether a claim was served with the cluster that it names.
func (c *Claim) hasUsed() bool {
	return c.Target != nil && c.Target.Installed && c.Target.Pool.Name != "" && c.Served()
}

// keepUsedCluster takes the cluster that a served claim names out of the stock.
func (c *Claim) keepUsedCluster() {
	if !c.hasUsed() || !c.Target.Class.InStock() && !c.Target.used {
		return
	}
	c.Target.MoveTo(Promised)
	c.Target.used = true
	c.Target.inUse = c.Target.inUse || c.State != Leaving
}

// releaseWith makes each leaving claim the holder of the cluster that it has used,
// although that does not name it, unless a live claim has the cluster.
func (s *Stock) releaseWith(leaving []*Claim, tenure Tenure, now time.Time) {
	slices.SortFunc(leaving, ClaimsByAge)
	for _, c := range leaving {
		cluster := c.Target
		if !c.hasUsed() || cluster.Holder != nil || cluster.inUse {
			continue
		}
		if c.Rival = s.FindClaim(cluster.Claim); c.Rival != nil && c.Rival.State != Leaving && !c.Rival.EndsOnceLinked(now) {
			continue
		}
		cluster.Holder = c
		if cluster.Class != Deleting && (tenure == UntilExpired || c.Ended()) {
			cluster.MoveTo(Released)
		}
	}
}
