package claim

import (
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// end takes a leaving claim through whatever is left of its end. The first write is to
// the claim and cannot be undone, so a claim that was extended meanwhile keeps its cluster.
// The claim outlasts the Release, so no crash leaves the cluster claimed by nobody.
//
//	with a finalizer:  Delete, Release, Finalize
//	without one:       SetCondition Expired, Release, Delete
func (p *planner) end(c *view.Claim) {
	releases := c.Target != nil && c.Target.Holder == c && !c.Target.Released && !c.Target.Deleting()
	var first fleet.ActionKind
	switch {
	case !c.Deleting():
		first = fleet.Delete
	case releases:
		first = fleet.Release
	case c.Finalizer:
		first = fleet.Finalize
	default:
		return
	}
	if !p.isCertain(c, first) {
		return
	}

	over := fleet.Reason{Code: fleet.ReasonLifetimeOver}
	if !c.Ended() {
		over.Duration = p.stock.LifetimeOn(c, c.Target)
	}
	ended := fleet.Reason{Code: fleet.ReasonClaimEnded, Subject: c.Ref().String()}
	var final, released draft.Step
	switch {
	case c.Deleting():
	case c.Finalizer:
		final = p.Add(fleet.NewAction(fleet.Delete, c.Claim, over))
	case releases:
		final = p.Mark(c.Claim, expired())
	}
	if releases {
		released = p.Add(fleet.NewAction(fleet.Release, c.Target.Cluster, ended), final)
	}
	switch {
	case c.Finalizer:
		p.Add(fleet.NewAction(fleet.Finalize, c.Claim, ended), released)
	case !c.Deleting():
		p.Add(fleet.NewAction(fleet.Delete, c.Claim, over), released)
	}
}
