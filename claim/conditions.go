package claim

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

func pending(status fleet.ConditionStatus, reason, message string) fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionPending, Status: status, Reason: reason, Message: message}
}

func waiting() fleet.Condition { return pending(fleet.True, "NoClusters", "no cluster is ready yet") }

func gaveUp() fleet.Condition {
	return pending(fleet.True, "PatienceOver", "no cluster was ready in time")
}

func relinking() fleet.Condition {
	return pending(fleet.True, "Relinking", "the claim is being linked anew")
}

func served() fleet.Condition {
	return pending(fleet.False, "ClusterClaimed", "the claim has its cluster")
}

func expired() fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionExpired, Status: fleet.True, Reason: "LifetimeOver", Message: "the claim's lifetime is over"}
}

func running(status fleet.ConditionStatus, reason, message string) fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionClusterRunning, Status: status, Reason: reason, Message: message}
}

// powerOf describes the cluster that a claim names. Nil is a missing one.
func powerOf(cluster *view.Cluster) fleet.Condition {
	switch {
	case cluster == nil:
		return running(fleet.False, "ClusterDeleted", "the cluster no longer exists")
	case isGoing(cluster):
		return view.ClusterDeleting()
	case cluster.ObservedPower == fleet.Running:
		return running(fleet.True, "Running", "the cluster is running")
	default:
		return running(fleet.False, "Resuming", "the cluster is not running yet")
	}
}

// isGoing reports whether a cluster is on its way out, or gone.
func isGoing(cluster *view.Cluster) bool {
	return cluster == nil || cluster.Class == view.Deleting || cluster.Class == view.Released
}

// clockRuns reports whether a claim's own condition has the time of its handover.
func clockRuns(c *view.Claim) bool {
	stored := c.Conditions.Find(fleet.ConditionPending)
	return draft.Agree(stored, served()) && !stored.LastTransitionTime.IsZero()
}

// showsItsCluster reports whether a linked claim's conditions are up to date.
func showsItsCluster(c *view.Claim) bool {
	return (clockRuns(c) || isGoing(c.Target)) &&
		draft.Agree(c.Conditions.Find(fleet.ConditionClusterRunning), powerOf(c.Target))
}

func (p *planner) describeLink(c *view.Claim) {
	if !p.isCertain(c, fleet.SetCondition) {
		return
	}
	if !isGoing(c.Target) {
		p.startClock(c, c.Target, c.HeldSince(), 0)
	}
	p.Observe(c.Claim, powerOf(c.Target))
	p.Wake(c.Expires)
}

// startClock tells a claim that it is served. Its lifetime runs from the handover, which is
// now unless the claim or its cluster shows an earlier one.
func (p *planner) startClock(c *view.Claim, cluster *view.Cluster, handover time.Time, linked draft.Step) {
	condition := served()
	condition.LastTransitionTime = cmp.Or(handover, p.Now)
	if !p.Store.NoConditions && (handover.IsZero() || !clockRuns(c)) {
		p.SetCondition(c.Claim, condition, fleet.Reason{Code: fleet.ReasonObserved, Subject: condition.Message}, linked)
	}
	if lifetime := p.stock.LifetimeOn(c, cluster); lifetime > 0 {
		p.Wake(condition.LastTransitionTime.Add(lifetime))
	}
}
