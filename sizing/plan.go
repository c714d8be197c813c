package sizing

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Plan sizes the clusters that have a [fleet.Cluster.Sizing]. Without a policy it
// does nothing, and under an invalid one it only reports the problems.
//
// A cluster moves straight to its target once its delay is over and, if it is
// scheduled, the window has room. Clusters without a size go first, then those
// that have waited longest. A move writes [fleet.ConditionSizeComputed] before
// anything else, so that nothing shows a change that the window does not count.
// Paused, deleting and invalid clusters get no action.
func Plan(s fleet.Snapshot) fleet.Plan {
	if s.Sizing == nil {
		return fleet.Plan{Now: s.Now}
	}
	return draft.Run(s, decide)
}

type planner struct {
	*draft.Draft
	policy *policy
}

func decide(d *draft.Draft) {
	policy, faults := newPolicy(d.Sizing)
	if faults != nil {
		d.Report(d.Sizing.Ref(), faults...)
		return
	}
	p := planner{d, policy}
	queue := p.clustersToWrite()
	if len(queue) == 0 {
		return
	}
	slices.SortFunc(queue, func(a, b *cluster) int { return compareTurns(a, b, p.Now) })
	windowFull := p.chooseMoves(queue)
	for _, c := range queue {
		p.write(c, windowFull)
	}
}

// clustersToWrite returns the clusters that need a write and may have one.
func (p planner) clustersToWrite() (queue []*cluster) {
	planned := func(c *fleet.Cluster) bool { return c.Sizing != nil && !c.Deleting() && p.ClusterInScope(c) }
	clusters := view.IndexWhere(p.Clusters, planned)
	counts := countNodes(p.NodePools, &clusters)
	for i := range p.Clusters {
		c := &p.Clusters[i]
		if !planned(c) || !p.validate(c, clusters.Faults(i)) {
			continue
		}
		count := counts.of(c)
		if usesNodePools(c.Sizing) && !p.validateNodePools(c, count) {
			continue
		}
		if next := p.policy.assess(c, count, p.Now); p.mayWrite(next) {
			queue = append(queue, next)
		}
	}
	return queue
}

// validate reports a cluster's faults, and whether it has none.
func (p planner) validate(c *fleet.Cluster, faults []fleet.Fault) bool {
	if faults == nil {
		faults = clusterFaults(c)
	}
	p.Report(c.Ref(), faults...)
	return faults == nil
}

// validateNodePools holds a cluster whose count needs an invalid node pool, and reports whether there is none.
func (p planner) validateNodePools(c *fleet.Cluster, count nodeCount) bool {
	for _, pool := range count.invalid {
		p.Report(pool.ref, pool.faults...)
		p.Hold(fleet.Hold{
			Object: c.Ref(), Wanted: fleet.SetSize,
			Reason: fleet.Reason{Code: fleet.ReasonInvalid, Subject: pool.ref.String()},
		})
	}
	return count.invalid == nil
}

// mayWrite reports whether a cluster needs a write and is not paused. It records a
// hold for a cluster that has no target, and for a paused one that needs a write.
func (p planner) mayWrite(c *cluster) bool {
	if c.target.size == nil && c.target.why.Code != "" {
		p.Hold(fleet.Hold{Object: c.Ref(), Wanted: fleet.SetSize, Reason: c.target.why})
	}
	need := p.neededWrite(c)
	paused, until := pausedAt(c.Sizing, p.Now)
	p.Wake(until)
	if paused && need != "" {
		p.Hold(fleet.Hold{Object: c.Ref(), Wanted: need, Reason: fleet.Reason{Code: fleet.ReasonSizePaused}, Until: until})
	}
	return need != "" && !paused
}

// pausedAt also returns when the pause ends, which is zero if it does not.
func pausedAt(c *fleet.ClusterSizing, now time.Time) (paused bool, until time.Time) {
	if c.Paused {
		return true, time.Time{}
	}
	return c.PausedUntil.After(now), c.PausedUntil
}

// neededWrite returns the most important kind of write that a cluster needs. It is empty for a settled one.
func (p planner) neededWrite(c *cluster) fleet.ActionKind {
	if c.wantsToMove() || c.mustPublish(c.current.size) {
		return fleet.SetSize
	}
	if _, needed := p.policy.configure(c.Sizing, c.current.size); needed {
		return fleet.Configure
	}
	if c.target.size != nil && (!c.has(notPending()) || !c.has(notRequired())) {
		return fleet.SetCondition
	}
	return ""
}

// chooseMoves gives out the room in the window, in the order of the queue. It returns
// the hold for the clusters that get none, which says how full this plan leaves the window.
func (p planner) chooseMoves(queue []*cluster) (windowFull fleet.Hold) {
	w := newWindow(p.policy.Rate, p.Clusters, p.Now)
	for _, c := range queue {
		c.moves = c.wantsToMove() && c.delayOver(p.Now) && (!c.Sizing.Scheduled || !w.full())
		// A move that an earlier write holds up leaves its room to the next in turn.
		if c.moves && !p.InFlight(c.Ref()) {
			w.record(c.Cluster, p.Now)
		}
	}
	return w.hold()
}

func (p planner) write(c *cluster, windowFull fleet.Hold) {
	size, why := c.current.size, inForce(c.current.size)
	switch {
	case c.target.size == nil:
	case !c.wantsToMove():
		p.endWait(c)
	case c.moves:
		p.move(c)
		size, why = c.target.size.Name, c.target.why
	case p.Now.Before(c.delayEnds(p.Now)):
		p.waitForDelay(c)
	default:
		p.waitForRoom(c, windowFull)
	}
	p.publish(c, size, why)
}
