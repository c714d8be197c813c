// Package claim ends claims whose time is up, mends half-written links, and hands
// ready clusters to the claims that wait.
//
// A link has two ends. [fleet.Assign] writes the claim's, and after it
// [fleet.Bind] writes the cluster's. Only the second takes the cluster, so of two
// writers that pick the same one, one wins and the other's claim waits again.
//
// For each pool in scope, the snapshot must have the pool, all its clusters, all
// the claims that ask it, and the same for those claims' fallback pools. If a
// claim is left out, the cluster that names it is kept and reported.
package claim

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Plan decides about claims. It deletes no cluster and creates none: it marks
// those that are given back, and leaves the rest to the pool planner.
func Plan(s fleet.Snapshot) fleet.Plan {
	if max(len(s.Claims), len(s.Clusters)) == 0 {
		return fleet.Plan{Now: s.Now}
	}
	return draft.Run(s, func(d *draft.Draft) { (&planner{Draft: d}).decide() })
}

type planner struct {
	*draft.Draft
	stock view.Stock
}

func (p *planner) decide() {
	p.stock = p.Stock(view.UntilExpired)
	for _, c := range p.unsettledClaims() {
		p.settle(c)
		p.wakeForRivals(c)
	}
	p.handOver()
	p.reportOrphans()
}

func (p *planner) inScope(c *view.Claim) bool { return p.InScope(view.PoolRef(c.Pool)) }

// unsettledClaims returns, oldest first, the claims that need more than a timer.
// Those that wait are left to handOver, which has an order of its own.
func (p *planner) unsettledClaims() []*view.Claim {
	var claims []*view.Claim
	for i := range p.stock.Claims {
		switch c := &p.stock.Claims[i]; {
		case c.State == view.Invalid || c.State == view.Waiting || !p.inScope(c):
		case c.State == view.Linked && (p.Store.NoConditions || showsItsCluster(c)):
			p.Wake(c.Expires)
		default:
			claims = append(claims, c)
		}
	}
	slices.SortFunc(claims, view.ClaimsByAge)
	return claims
}

// wakeForRivals wakes when another claim to the cluster ends. That one may be out of scope, and then nothing else would.
func (p *planner) wakeForRivals(c *view.Claim) {
	if c.Rival != nil {
		p.Wake(c.Rival.Expires)
	}
	if c.State == view.Stuck && c.Target != nil && c.Target.Holder != nil {
		p.Wake(c.Target.Holder.Expires)
	}
}

func (p *planner) settle(c *view.Claim) {
	switch c.State {
	case view.Blocked:
		p.holdBlocked(c)
	case view.Leaving:
		p.end(c)
	case view.Linked:
		p.describeLink(c)
	case view.LacksBind:
		p.mendClusterEnd(c)
	case view.LacksAssign:
		p.mendClaimEnd(c)
	case view.Stuck:
		p.reportStuck(c)
	case view.GaveUp:
		p.giveUp(c)
	default:
		p.reportUnserved(c)
	}
}

// isCertain reports whether a claim, its cluster and any rival for that cluster
// are as the snapshot has them. If one has a write outstanding, it holds the wanted action.
func (p *planner) isCertain(c *view.Claim, wanted fleet.ActionKind) bool {
	if !p.AnyInFlight() {
		return true
	}
	involved := []fleet.Ref{c.Ref(), clusterRef(c)}
	if c.Target != nil {
		involved = append(involved, c.Target.Ref())
	}
	if c.Rival != nil {
		involved = append(involved, c.Rival.Ref())
	}
	i := slices.IndexFunc(involved, p.InFlight)
	if i >= 0 {
		p.HoldForWrite(wanted, c.Ref(), involved[i])
	}
	return i < 0
}

// clusterRef names the cluster that a claim links to, which may be missing.
func clusterRef(c *view.Claim) fleet.Ref { return fleet.Ref{Kind: fleet.KindCluster, Key: c.Cluster} }
