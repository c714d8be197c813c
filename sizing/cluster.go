package sizing

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// datedSize is a size and a time, as a condition stores them. The zero value is no size.
type datedSize struct {
	size  string
	since time.Time
}

// storedSize reads a condition that is True. A time in the future counts as now.
func storedSize(c *fleet.Cluster, t fleet.ConditionType, now time.Time) datedSize {
	condition := c.Conditions.Find(t)
	if condition.Status != fleet.True {
		return datedSize{}
	}
	if condition.LastTransitionTime.After(now) {
		return datedSize{condition.Reason, now}
	}
	return datedSize{condition.Reason, condition.LastTransitionTime}
}

// clusterFaults returns what is wrong with the facts that sizing reads.
func clusterFaults(c *fleet.Cluster) []fleet.Fault {
	var check view.Check
	if c.Sizing.NodeCount != nil {
		check.Count("sizing.nodeCount", *c.Sizing.NodeCount)
	}
	for _, t := range [...]fleet.ConditionType{fleet.ConditionSizeComputed, fleet.ConditionSizeRequired} {
		if clock := c.Conditions.Find(t); clock.Status == fleet.True && clock.LastTransitionTime.IsZero() {
			check.Fail("conditions", string(t)+" is True but has no lastTransitionTime", "give it a time, or remove the condition")
		}
	}
	return check
}

// cluster is a valid cluster, with the size that it has and the one that it should have.
type cluster struct {
	*fleet.Cluster
	// current is the size that it has, and required the one that it was last seen to wait for.
	current, required datedSize
	target            target
	// decreases says that the target is below the current size, and delay is how long the move waits.
	decreases bool
	delay     time.Duration
	// waitingSince is zero unless it already waits for this very target.
	waitingSince time.Time
	// moves says that its delay is over, and that it has its place in the window.
	moves bool
}

// assess finds a cluster's target, and what the move to it waits for.
func (p *policy) assess(of *fleet.Cluster, count nodeCount, now time.Time) *cluster {
	c := &cluster{
		Cluster: of, current: storedSize(of, fleet.ConditionSizeComputed, now), required: storedSize(of, fleet.ConditionSizeRequired, now),
	}
	if c.target = p.targetOf(c, count); c.target.size == nil {
		return c
	}
	c.decreases, c.delay = p.isDecrease(c.current.size, c.target.size), p.IncreaseDelay
	if c.decreases {
		c.delay = p.DecreaseDelay
	}
	if c.required.size == c.target.size.Name {
		c.waitingSince = c.required.since
	}
	return c
}

func (c *cluster) wantsToMove() bool {
	return c.target.size != nil && c.target.size.Name != c.current.size
}

// mustPublish reports whether a size has to replace the published one. For a cluster without
// a size, that is the last record of what it had, so it stays until another is called for.
func (c *cluster) mustPublish(size string) bool {
	published := c.Sizing.Published
	return published != size && (size != "" || c.target.size != nil && c.target.size.Name != published)
}

// has reports whether the cluster has a condition already, whatever its message and time.
func (c *cluster) has(condition fleet.Condition) bool {
	return draft.Agree(c.Conditions.Find(condition.Type), condition)
}

// firstSeen is when the need for the target was first seen, which may be now.
func (c *cluster) firstSeen(now time.Time) time.Time { return cmp.Or(c.waitingSince, now) }

// delayEnds is when a cluster that has to wait will have waited its whole delay.
func (c *cluster) delayEnds(now time.Time) time.Time { return c.firstSeen(now).Add(c.delay) }

// delayOver reports whether the delay lets the cluster move. A decrease always waits
// for all of it, so that a brief dip shrinks nothing. A first size does not wait, and
// nor does an increase that comes a whole delay after the last change.
func (c *cluster) delayOver(now time.Time) bool {
	switch {
	case !c.waitingSince.IsZero():
		return !now.Before(c.delayEnds(now))
	case c.current.since.IsZero():
		return true
	case c.decreases:
		return c.delay == 0
	default:
		return !now.Before(c.current.since.Add(c.delay))
	}
}

// compareTurns orders clusters for the room in the window: those without a size,
// then the longest wait, then by namespace and name.
func compareTurns(a, b *cluster, now time.Time) int {
	if unsized := a.current.size == ""; unsized != (b.current.size == "") {
		if unsized {
			return -1
		}
		return 1
	}
	return cmp.Or(a.firstSeen(now).Compare(b.firstSeen(now)), a.Key().Compare(b.Key()))
}
