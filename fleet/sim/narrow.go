package sim

import (
	"math"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/view"
)

// narrowTo finds the part of a snapshot that one claim's coming or going concerns,
// in a group whose last plan held nothing back. A new claim concerns the stock of its
// pool, and one that ends concerns only its cluster. Other pools, and clusters that
// have left the stock, matter only through limits. So it reports false unless every
// limit has room for all that the plan may do. It overwrites the lists of part.
func narrowTo(claim *fleet.Claim, s, part *fleet.Snapshot) bool {
	p := findPool(s, claim.Pool)
	if p == nil || len(p.Inventory) > 0 || len(claim.Fallbacks) > 0 || len(s.Budgets) > 0 || s.Store.Link != "" ||
		s.Scope != nil && !slices.Contains(s.Scope, p.Ref()) {
		return false
	}
	*part = fleet.Snapshot{Now: s.Now, Store: s.Store, Pools: part.Pools[:0], Clusters: part.Clusters[:0], Claims: append(part.Claims[:0], *claim)}
	use := usageOf(p, s)
	// A pool tells from its newest cluster which name is next, and that its last create worked.
	if use.newest == nil || !inStock(use.newest) {
		return false
	}
	if claim.Deleting() {
		i := s.List(fleet.KindCluster).Index(claim.Cluster)
		if i < 0 {
			return false
		}
		part.Clusters = append(part.Clusters, s.Clusters[i])
		return use.busy < ptr.Or(p.MaxConcurrent, math.MaxInt)
	}
	// A pool that follows demand tells the claims of one second apart by counting them.
	if p.ServeAtOnce > 0 && sharesItsSecond(claim, s.Claims) {
		return false
	}
	// The claim takes one from the stock or has one built, and the pool may then grow to its size.
	creates := max(greatestSize(p)-use.stock, 0) + 1
	if use.all+creates > ptr.Or(p.MaxSize, math.MaxInt) || use.busy+creates > ptr.Or(p.MaxConcurrent, math.MaxInt) || creates > roomInQuota(p, s) {
		return false
	}
	part.Pools, part.Quotas = append(part.Pools, *p), s.Quotas
	for i := range s.Clusters {
		if c := &s.Clusters[i]; c.Pool == claim.Pool && inStock(c) {
			part.Clusters = append(part.Clusters, *c)
		}
	}
	return true
}

func sharesItsSecond(claim *fleet.Claim, all []fleet.Claim) bool {
	for i := range all {
		if c := &all[i]; c.Created.Unix() == claim.Created.Unix() && c.Key() != claim.Key() {
			return true
		}
	}
	return false
}

func inStock(c *fleet.Cluster) bool { return c.Claim.Name == "" && !c.Released && !c.Deleting() }

// usage counts a pool's clusters: all, those in stock, and those that install or are being deleted.
type usage struct {
	all, stock, busy int
	newest           *fleet.Cluster
}

func usageOf(p *fleet.Pool, s *fleet.Snapshot) (use usage) {
	for i := range s.Clusters {
		c := &s.Clusters[i]
		if c.Pool != p.Key() {
			continue
		}
		if use.all++; inStock(c) {
			use.stock++
		}
		if !c.Installed || c.Deleting() {
			use.busy++
		}
		if use.newest == nil || c.CompareAge(&use.newest.Meta) > 0 {
			use.newest = c
		}
	}
	return use
}

func greatestSize(p *fleet.Pool) int {
	size := p.Size
	for _, schedule := range p.Schedules {
		size = max(size, ptr.Or(schedule.Size, 0))
	}
	return size
}

// roomInQuota returns how many more clusters of a pool its quota allows.
func roomInQuota(p *fleet.Pool, s *fleet.Snapshot) int {
	if p.Quota.IsZero() {
		return math.MaxInt
	}
	at := s.List(fleet.KindQuota).Index(p.Quota)
	if at < 0 {
		return 0
	}
	room := s.Quotas[at].Limit
	for i := range s.Clusters {
		c := &s.Clusters[i]
		if owner := findPool(s, c.Pool); owner != nil && owner.Quota == p.Quota {
			room -= int(view.Weight(owner, c.Weight))
		}
	}
	return room / int(view.Weight(p, 0))
}
