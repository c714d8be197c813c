package claim

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// mendClusterEnd finishes a handover that stopped after its Assign, or whose Bind was lost.
func (p *planner) mendClusterEnd(c *view.Claim) {
	if p.isCertain(c, fleet.Bind) {
		p.take(c, c.Target, fleet.Reason{Code: fleet.ReasonLinkMended}, c.HeldSince(), 0)
	}
}

// mendClaimEnd gives a claim back the cluster that names it, as after a restore from
// backup. The cluster is in use, so its power is left alone. A claim whose lifetime has
// run out meanwhile is linked too, so that it takes its cluster with it.
func (p *planner) mendClaimEnd(c *view.Claim) {
	if !p.isCertain(c, fleet.Assign) {
		return
	}
	why := fleet.Reason{Code: fleet.ReasonLinkMended}
	p.dropLostLink(c)
	linked := p.assign(c, c.Target, why)
	if c.EndsOnceLinked(p.Now) {
		p.end(c)
		return
	}
	if c.Target.ClaimedAt.IsZero() {
		p.bind(c, c.Target, why, linked)
	}
	p.startClock(c, c.Target, c.HeldSince(), 0)
	p.Observe(c.Claim, powerOf(c.Target))
}

// dropLostLink clears a claim's link to a cluster that it will not get.
func (p *planner) dropLostLink(c *view.Claim) {
	why := fleet.Reason{Code: fleet.ReasonLinkLost, Subject: clusterRef(c).String()}
	if c.Loss == view.LostUnserved {
		why.Code = fleet.ReasonClusterLost
	}
	if c.Loss != view.NoLoss {
		p.Add(fleet.NewAction(fleet.Unassign, c.Claim, why))
	}
}

func (p *planner) assign(c *view.Claim, cluster *view.Cluster, why fleet.Reason, after ...draft.Step) draft.Step {
	a := fleet.NewAction(fleet.Assign, c.Claim, why)
	a.Cluster = cluster.Ref()
	return p.Add(a, after...)
}

func (p *planner) bind(c *view.Claim, cluster *view.Cluster, why fleet.Reason, assigned draft.Step) draft.Step {
	a := fleet.NewAction(fleet.Bind, cluster.Cluster, why)
	a.Claim = c.Ref()
	return p.Add(a, assigned)
}

// take runs a cluster of the stock, binds it, and only then tells the claim. The power comes
// first because no plan wakes a cluster once it is bound: its tenant may want it asleep.
func (p *planner) take(c *view.Claim, cluster *view.Cluster, why fleet.Reason, handover time.Time, assigned draft.Step) {
	if p.Store.Link != fleet.OnClaim {
		p.run(cluster, assigned)
	}
	bound := p.bind(c, cluster, why, assigned)
	p.startClock(c, cluster, handover, bound)
	p.Observe(c.Claim, powerOf(cluster))
}

// run wakes a cluster that is being handed over, if it is set to hibernate.
func (p *planner) run(cluster *view.Cluster, after draft.Step) draft.Step {
	if cluster.Power != fleet.Hibernating {
		return 0
	}
	wake := fleet.NewAction(fleet.SetPower, cluster.Cluster, fleet.Reason{Code: fleet.ReasonWakeForClaim})
	wake.Power = fleet.Running
	return p.Add(wake, after)
}
