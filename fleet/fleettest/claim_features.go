package fleettest

import (
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
)

// Claims is a [Feature]: claims on the pools, which wait or have a cluster of
// their own. Some are being deleted.
func Claims(t *rapid.T, s *fleet.Snapshot) {
	first := len(s.Claims)
	s.Claims = append(s.Claims, several(t, "claims", 0, 5, func(t *rapid.T) fleet.Claim {
		c := fleet.Claim{Meta: fleet.Meta{Created: ago(t, "created", s.Now)}, Pool: drawPool(t, s), Finalizer: true}
		if eighth(t, "deleting") {
			c.Deleted = s.Now
		}
		return c
	})...)
	for i := first; i < len(s.Claims); i++ {
		claim := &s.Claims[i]
		identify(&claim.Meta, poolNamespace, "claim", i)
		if quarter(t, "served") {
			serve(t, s, claim)
		}
	}
}

// serve adds a cluster and links it to the claim.
func serve(t *rapid.T, s *fleet.Snapshot, claim *fleet.Claim) {
	c := drawCluster(t, s)
	c.Pool, c.Installed = claim.Pool, true
	c.Claim, c.ClaimedAt = claim.Key(), ago(t, "claimedAt", s.Now)
	addClusters(s, "claimed", []fleet.Cluster{c})
	claim.Cluster = s.Clusters[len(s.Clusters)-1].Key()
	claim.Conditions = fleet.Conditions{{
		Type: fleet.ConditionPending, Status: fleet.False, Reason: "ClusterClaimed", LastTransitionTime: c.ClaimedAt,
	}}
}
