package fleettest

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// bothEnds returns a snapshot in which claims and clusters name each other, as a
// join would show a store that keeps the link at one end. It leaves s as it was.
func bothEnds(s fleet.Snapshot) fleet.Snapshot {
	switch s.Store.Link {
	case fleet.OnCluster:
		s.Claims = slices.Clone(s.Claims)
		for claim := range each(s.Claims) {
			claim.Cluster = clusterNaming(s, claim)
		}
	case fleet.OnClaim:
		s.Clusters = slices.Clone(s.Clusters)
		for c := range each(s.Clusters) {
			c.Claim = claimNaming(s, c)
		}
	}
	return s
}

// clusterNaming passes over a cluster that was handed to an earlier claim of the same name.
func clusterNaming(s fleet.Snapshot, claim *fleet.Claim) fleet.Key {
	for c := range each(s.Clusters) {
		if c.Claim == claim.Key() && !madeLater(claim, c) {
			return c.Key()
		}
	}
	return fleet.Key{}
}

func claimNaming(s fleet.Snapshot, c *fleet.Cluster) fleet.Key {
	for claim := range each(s.Claims) {
		if claim.Cluster == c.Key() {
			return claim.Key()
		}
	}
	return fleet.Key{}
}
