package claim

import (
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// hold says why a claim gets no cluster.
func (p *planner) hold(c *view.Claim, why fleet.Reason) {
	p.Hold(fleet.Hold{Object: c.Ref(), Wanted: fleet.Assign, Reason: why})
}

// holdBlocked leaves a claim as it is. Even to let it expire could
// strand the cluster, which cannot be released until it is readable.
func (p *planner) holdBlocked(c *view.Claim) {
	wanted := fleet.Assign
	switch {
	case c.Deleting():
		wanted = fleet.Finalize
	case c.Cluster.Name != "":
		wanted = fleet.SetCondition
	}
	why := invalid(c.Target)
	if c.Target.Class != view.Unreadable {
		why = invalid(c.Target.Owner)
	}
	p.Hold(fleet.Hold{Object: c.Ref(), Wanted: wanted, Reason: why})
	p.Wake(c.Expires)
}

// reportStuck gives a claim no other cluster: its owner may have put work on the one that it names.
func (p *planner) reportStuck(c *view.Claim) {
	if !p.isCertain(c, fleet.Bind) {
		return
	}
	if isGoing(c.Target) {
		p.Observe(c.Claim, powerOf(c.Target))
	}
	p.Hold(fleet.Hold{
		Object: c.Ref(), Wanted: fleet.Bind,
		Reason: fleet.Reason{Code: fleet.ReasonClaimStuck, Subject: clusterRef(c).String()},
	})
	p.Wake(c.LosesClusterAt())
	p.Wake(c.Expires)
}

func (p *planner) reportUnserved(c *view.Claim) {
	why := fleet.Reason{Code: fleet.ReasonPoolDeleting, Subject: view.PoolRef(c.Pool).String()}
	switch pool := p.stock.FindPool(c.Pool); {
	case pool == nil:
		why.Code = fleet.ReasonPoolMissing
	case !pool.Valid:
		why = invalid(pool)
	}
	p.hold(c, why)
	p.Wake(c.GivesUpAt())
}

// reportOrphans keeps a claimed cluster that no claim holds. The claim may only
// be missing from the snapshot, so it takes a person to let the cluster go.
func (p *planner) reportOrphans() {
	for i := range p.stock.Clusters {
		c := &p.stock.Clusters[i]
		if c.Class != view.Claimed || c.Holder != nil || c.Pool.Name == "" || !p.ClusterInScope(c.Cluster) {
			continue
		}
		p.Hold(fleet.Hold{Object: c.Ref(), Wanted: fleet.Release, Reason: p.whyOrphaned(c)})
	}
}

// whyOrphaned blames an invalid object where it can: the link may be whole once that is mended.
func (p *planner) whyOrphaned(c *view.Cluster) fleet.Reason {
	switch claim := p.stock.FindClaim(c.Claim); {
	case claim != nil && claim.State == view.Invalid:
		return invalid(claim)
	case claim != nil && c.Owner != nil && !c.Owner.Valid:
		return invalid(c.Owner)
	default:
		return fleet.Reason{Code: fleet.ReasonClusterOrphaned, Subject: fleet.Ref{Kind: fleet.KindClaim, Key: c.Claim}.String()}
	}
}

func invalid(object fleet.Object) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonInvalid, Subject: object.Ref().String()}
}
