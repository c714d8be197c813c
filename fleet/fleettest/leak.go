package fleettest

import (
	"fmt"

	"github.com/fleetplan/fleetplan/fleet"
)

// NoLeak is the [Invariant] that, in a fleet that has settled, every claimed
// cluster is in use by its claim. Anything may have happened since start. A cluster is
// excused if its link was half made at the start, or to a claim without a finalizer.
func NoLeak(start, end fleet.Snapshot) error {
	for c := range each(end.Clusters) {
		claim := find(end.Claims, c.Claim)
		if c.Claim.Name == "" || c.Released || c.Deleting() || claim != nil && claim.Cluster == c.Key() {
			continue
		}
		if was := find(start.Clusters, c.Key()); was == nil || soundlyLinked(start, was) {
			return fmt.Errorf("%s has leaked: it names the claim %s, which does not use it", c.Ref(), c.Claim)
		}
	}
	return nil
}

func soundlyLinked(s fleet.Snapshot, c *fleet.Cluster) bool {
	if claim := find(s.Claims, c.Claim); c.Claim.Name != "" && (claim == nil || claim.Cluster != c.Key()) {
		return false
	}
	return count(s.Claims, func(claim *fleet.Claim) bool { return claim.Cluster == c.Key() && !claim.Finalizer }) == 0
}
