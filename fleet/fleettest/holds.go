package fleettest

import (
	"fmt"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// givesTrueReasons requires that what each hold says is so. It judges the state that the
// plan leads to, in which whatever blocked an action still does. A caller's own reasons pass.
func givesTrueReasons(plan fleet.Plan, before, after fleet.Snapshot) error {
	var writes []fleet.Action
	for _, p := range before.Outstanding() {
		writes = append(writes, p.Action)
	}
	if writes != nil {
		// Planners count on their outstanding writes.
		after = fleet.Apply(before, append(writes, plan.Actions...))
	}
	for _, h := range plan.Holds {
		e := holdEvidence{Hold: h, before: before, after: after, problems: plan.Problems, writesPending: writes != nil}
		if !e.isTrue() {
			return fmt.Errorf("the reason of the hold %q is not true", h)
		}
	}
	return nil
}

// holdEvidence is a hold, and all that may bear it out.
type holdEvidence struct {
	fleet.Hold
	before, after fleet.Snapshot
	problems      []fleet.Problem
	writesPending bool
}

func (e holdEvidence) isTrue() bool {
	switch e.Reason.Code {
	case fleet.ReasonWritePending:
		return e.writesPending
	case fleet.ReasonInvalid:
		return len(e.problems) > 0 || e.before.Scope != nil || slices.ContainsFunc(objectsOf(e.before), func(o fleet.Object) bool { return !isValid(e.before, o.Ref()) })
	case fleet.ReasonPoolMissing:
		return e.subject() == nil
	case fleet.ReasonOwnerUnknown:
		return e.subject() == nil || !inScope(e.after, e.subject())
	case fleet.ReasonPoolDeleting:
		return e.subject() != nil && e.subject().Metadata().Deleting()
	}
	object := objectNamed(e.after, e.Object)
	if object != nil && !isValid(e.after, e.Object) {
		// Nothing can be said of an object that is invalid, or one of several with its name.
		return true
	}
	return e.trueOfBudgets(object) && e.trueOfNodes(object) && e.trueOfPools(object) && e.trueOfClaims(object) && e.trueOfSizing(object)
}

// subject returns the object that the reason names, or nil.
func (e holdEvidence) subject() fleet.Object {
	for object := range e.after.Objects() {
		if object.Ref().String() == e.Reason.Subject {
			return object
		}
	}
	return nil
}

// Each of the methods below passes a reason that is not of its sort.

func (e holdEvidence) trueOfBudgets(object fleet.Object) bool {
	r := e.Reason
	switch r.Code {
	case fleet.ReasonDefaultCeiling:
		return object != nil && ownerOf(object).Kind == fleet.KindNodePool && r.Have >= r.Want && e.mayLackRoom(defaultCeiling(), ownerOf(object))
	case fleet.ReasonPaused:
		return e.budget(object, pauses)
	case fleet.ReasonRate:
		return e.budget(object, func(b *fleet.Budget) bool { return b.Rate != nil && r.Want == b.Rate.Count && r.Have >= r.Want })
	case fleet.ReasonUnmeasurable:
		return e.budget(object, hasFloorOrCeiling)
	case fleet.ReasonOtherZone:
		return e.budget(object, func(b *fleet.Budget) bool { return b.OneZoneAtATime })
	case fleet.ReasonSoaking:
		return count(e.after.Budgets, func(b *fleet.Budget) bool { return b.Soak > 0 }) > 0
	case fleet.ReasonMinAvailable:
		return e.budget(object, func(b *fleet.Budget) bool {
			return e.wants(b.MinAvailable) && r.Have <= r.Want && e.mayLackRoom(b, ownerOf(object))
		})
	case fleet.ReasonMaxUnavailable:
		return e.budget(object, func(b *fleet.Budget) bool {
			return e.wants(b.MaxUnavailable) && r.Have >= r.Want && e.mayLackRoom(b, ownerOf(object))
		})
	}
	return true
}

// budget reports whether the reason names a budget that is in force for the object's owner, and bears it out.
func (e holdEvidence) budget(object fleet.Object, bearsOut func(*fleet.Budget) bool) bool {
	b, named := e.subject().(*fleet.Budget)
	return named && object != nil && slices.Contains(b.Guards, ownerOf(object)) && validBudget(e.after, b) && inForce(e.after, b) && bearsOut(b)
}

// wants reports whether the limit that the reason gives can be that of an amount.
func (e holdEvidence) wants(a *fleet.Amount) bool {
	return a != nil && (a.Percent || a.Value == e.Reason.Want)
}

// mayLackRoom reports whether some reading of the members leaves a floor or ceiling without room.
func (e holdEvidence) mayLackRoom(b *fleet.Budget, owner fleet.Ref) bool {
	owners, how := measuredWith(b, owner), counting{reading: strict, busy: true}
	for _, other := range e.after.Budgets {
		how.soak = max(how.soak, other.Soak)
	}
	// An owner may remember members that are missing, and a pool's stock changes within a plan.
	return owner.Kind == fleet.KindPool || e.writesPending ||
		slices.ContainsFunc(owners, func(o fleet.Ref) bool { return !plainOwner(e.before, o) }) ||
		tallyOf(e.after, owners, how).refuses(b, departures{available: 1}) != nil
}

func (e holdEvidence) trueOfNodes(object fleet.Object) bool {
	concerned := func(fits func(*fleet.Node) bool) bool {
		return object != nil && count(e.after.Nodes, func(n *fleet.Node) bool { return (n.Ref() == e.Object || ownerOf(n) == e.Object) && fits(n) }) > 0
	}
	switch e.Reason.Code {
	case fleet.ReasonOptedOut:
		return e.Object.Kind == fleet.KindCluster || e.Object.Kind == fleet.KindPool ||
			concerned(func(n *fleet.Node) bool { return n.Protected || n.NeverExpire || e.after.Now.Before(n.ProtectedUntil) })
	case fleet.ReasonWorkloadUnknown:
		return concerned(func(n *fleet.Node) bool { return n.Workload == "" })
	case fleet.ReasonDrainBlocked:
		return concerned(func(n *fleet.Node) bool { return n.DrainBlockedBy != "" })
	case fleet.ReasonDriftNotAsked:
		return concerned(func(n *fleet.Node) bool { return n.Drifted })
	case fleet.ReasonTooManyDown:
		return concerned(func(n *fleet.Node) bool { return !working(n) }) && count(e.after.Nodes, func(n *fleet.Node) bool { return !working(n) || !readable(e.after.Nodes, n) }) > 1
	case fleet.ReasonAtMinimum:
		return e.nodePool(object, func(p *fleet.NodePool) bool { return minimumOf(p) > 0 })
	case fleet.ReasonReplacementDown:
		return count(e.after.Nodes, func(n *fleet.Node) bool { return n.Ref().String() == e.Reason.Subject && n.Joined && !n.Ready }) > 0
	case fleet.ReasonAwaitsReplacement, fleet.ReasonSurgeInUse:
		return e.nodePool(object, func(p *fleet.NodePool) bool { return p.Version != "" || p.Surge != nil })
	case fleet.ReasonJoinBackoff:
		return e.nodePool(object, func(p *fleet.NodePool) bool { return p.Memory != "" || e.writesPending })
	}
	return true
}

// nodePool reports whether the object is a node pool, or a node of one, that bears the reason out.
func (e holdEvidence) nodePool(object fleet.Object, bearsOut func(*fleet.NodePool) bool) bool {
	if object == nil {
		return false
	}
	p, isNodePool := objectNamed(e.after, ownerOf(object)).(*fleet.NodePool)
	return isNodePool && bearsOut(p)
}

func (e holdEvidence) trueOfPools(object fleet.Object) bool {
	var p *fleet.Pool
	if object != nil {
		p, _ = objectNamed(e.after, ownerOf(object)).(*fleet.Pool)
	}
	clusters := func(fits func(*fleet.Cluster) bool) int {
		return count(e.after.Clusters, func(c *fleet.Cluster) bool { return (c.Pool == p.Key() || len(c.Invalid) > 0) && fits(c) })
	}
	switch e.Reason.Code {
	case fleet.ReasonMaxSize:
		return p != nil && ptr.Or(p.MaxSize, -1) == e.Reason.Want && clusters(anyCluster) >= e.Reason.Want
	case fleet.ReasonMaxConcurrent:
		return p != nil && ptr.Or(p.MaxConcurrent, -1) == e.Reason.Want && e.Reason.Want <= clusters(func(c *fleet.Cluster) bool {
			return !c.Installed || c.Deleting() || !isValid(e.after, c.Ref())
		})
	case fleet.ReasonNoFreeSlot:
		return p != nil && (len(p.Inventory) > 0 || p.NeedsSlot)
	case fleet.ReasonQuota:
		return p != nil && p.Quota.Name != ""
	case fleet.ReasonBackoff:
		return p != nil && (p.Memory != "" || e.writesPending || clusters(func(c *fleet.Cluster) bool { return c.InstallStopped || c.Deleting() }) > 0)
	case fleet.ReasonClustersRemain:
		return p != nil && p.Deleting() && clusters(anyCluster) > 0
	case fleet.ReasonAwaited:
		return len(e.before.Claims) > 0
	}
	return true
}

func (e holdEvidence) trueOfClaims(object fleet.Object) bool {
	c, isClaim := object.(*fleet.Claim)
	switch e.Reason.Code {
	case fleet.ReasonPatienceOver:
		return isClaim && passed(c.Created, c.Patience, e.after.Now)
	case fleet.ReasonNoReadyCluster:
		return object != nil && (!isClaim || e.writesPending || count(e.after.Clusters, func(cluster *fleet.Cluster) bool { return e.couldServe(cluster, c) }) == 0)
	}
	return true
}

// couldServe reports whether nothing at all stands between a cluster and a claim.
func (e holdEvidence) couldServe(cluster *fleet.Cluster, c *fleet.Claim) bool {
	p := servingPool(e.after, cluster.Pool)
	return p != nil && asks(c, p.Key()) && inScope(e.after, p) && unclaimed(cluster) && isValid(e.after, cluster.Ref()) &&
		readyToHandOver(e.after, p, cluster) && cluster.Failure == nil && p.Expiry.ForceAfter == 0 && len(e.problems) == 0 &&
		count(e.before.Claims, func(other *fleet.Claim) bool { return other.Cluster == cluster.Key() }) == 0
}

func (e holdEvidence) trueOfSizing(object fleet.Object) bool {
	c, _ := object.(*fleet.Cluster)
	policy := e.after.Sizing
	sized := c != nil && c.Sizing != nil && policy != nil
	switch e.Reason.Code {
	case fleet.ReasonSizePaused:
		return sized && (c.Sizing.Paused || e.after.Now.Before(c.Sizing.PausedUntil))
	case fleet.ReasonSizeDelayed:
		return sized && e.Reason.Duration > 0 && (e.Reason.Duration == policy.IncreaseDelay || e.Reason.Duration == policy.DecreaseDelay)
	case fleet.ReasonSizeRateLimited:
		return sized && policy.Rate != nil && resizedLately(e.after, policy.Rate.Per) >= policy.Rate.Count
	case fleet.ReasonSizeUnknown:
		return sized && c.Sizing.Override != "" && sizeNamed(policy, c.Sizing.Override) == nil
	case fleet.ReasonSizeUntrusted:
		return sized && !c.Sizing.APIServerUp
	case fleet.ReasonSizeUncounted:
		return sized && isUncounted(e.after, c)
	}
	return true
}
