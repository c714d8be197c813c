package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// resolveLinks settles the claims that have no whole link, oldest first, so that
// of two that name one cluster the older gets it.
func (s *Stock) resolveLinks(now time.Time) {
	if len(s.Unlinked) == 0 {
		return
	}
	slices.SortFunc(s.Unlinked, ClaimsByAge)
	naming := s.clustersWithoutHolder()
	for _, c := range s.Unlinked {
		if c.Cluster.Name != "" {
			c.State = c.followOwnEnd()
		}
		if c.State == unlinked {
			c.Target = nil
			c.State = s.followOtherEnd(c, naming[c.Key()], now)
		}
		if c.State == Waiting {
			s.Waiting = append(s.Waiting, c)
		}
	}
	slices.SortStableFunc(s.Waiting, func(a, b *Claim) int { return cmp.Compare(b.Priority, a.Priority) })
}

// releaseOverdue releases the cluster of each claim that ends once it is linked, and reports whether there is one.
func (s *Stock) releaseOverdue(now time.Time) (found bool) {
	for _, c := range s.Unlinked {
		if c.EndsOnceLinked(now) {
			c.Target.MoveTo(Released)
			found = true
		}
	}
	return found
}

// mayLinkWith reports whether a link between the two is the cluster's pool's to mend.
func (c *Claim) mayLinkWith(cluster *Cluster) bool {
	return cluster != nil && cluster.Owner.Serves() && c.Asks(cluster)
}

// followOwnEnd judges the cluster that a claim names. A claim that has lost it stays unlinked.
func (c *Claim) followOwnEnd() ClaimState {
	switch cluster := c.Target; {
	case !c.Served() && (cluster == nil || c.mayLinkWith(cluster) && cluster.Defect != NoDefect):
		c.Loss = LostUnserved
		return unlinked
	case !c.mayLinkWith(cluster):
		return Stuck
	case cluster.Holder != nil && cluster.Holder.State == Leaving:
		// The cluster goes with another claim. This one waits again once it is gone, unless it was served.
		return Stuck
	case cluster.Class.Installed() || cluster.used && cluster.Holder == nil && c.Served():
		cluster.Holder = c
		cluster.MoveTo(Promised)
		return LacksBind
	case cluster.Class == Claimed || cluster.Class == Promised:
		c.Loss, c.Rival = LostToRival, cluster.Holder
		return unlinked
	default:
		return Stuck
	}
}

// followOtherEnd looks among the clusters that name a claim, oldest first, for one to link it with.
func (s *Stock) followOtherEnd(c *Claim, naming []*Cluster, now time.Time) ClaimState {
	for _, cluster := range naming {
		switch {
		case madeAfterHandover(c.Claim, cluster.Cluster):
		case cluster.Class == Unreadable || c.Asks(cluster) && cluster.Owner != nil && !cluster.Owner.Valid:
			c.Target = cluster
			return Blocked
		case c.mayLinkWith(cluster):
			c.Target, cluster.Holder = cluster, c
			c.Expires = s.expiryOf(c)
			return LacksAssign
		}
	}
	if window.Reached(c.GivesUpAt(), now) {
		return GaveUp
	}
	if s.firstServing(c, (*Pool).Serves) != nil {
		return Waiting
	}
	return Unserved
}

// clustersWithoutHolder maps a claim to the live clusters that name it in vain, oldest first.
func (s *Stock) clustersWithoutHolder() map[fleet.Key][]*Cluster {
	naming := make(map[fleet.Key][]*Cluster)
	for i := range s.Clusters {
		c := &s.Clusters[i]
		mayBeClaimed := c.Class == Claimed || c.Class == Unreadable && c.Claim.Name != "" && !c.Deleting()
		if mayBeClaimed && c.Holder == nil {
			naming[c.Claim] = append(naming[c.Claim], c)
		}
	}
	for _, clusters := range naming {
		slices.SortFunc(clusters, ByAge)
	}
	return naming
}
