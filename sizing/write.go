package sizing

import (
	"github.com/fleetplan/fleetplan/fleet"
)

func notPending() fleet.Condition {
	return fleet.Condition{
		Type: fleet.ConditionSizePending, Status: fleet.False,
		Reason: "ClusterSizeTransitioned", Message: "No change of size is waiting.",
	}
}

func notRequired() fleet.Condition {
	return fleet.Condition{
		Type: fleet.ConditionSizeRequired, Status: fleet.False,
		Reason: "AsExpected", Message: "The cluster has the size that it needs.",
	}
}

// setNow writes a condition dated now.
func (p planner) setNow(c *cluster, condition fleet.Condition, why fleet.Reason) {
	condition.LastTransitionTime = p.Now
	p.SetCondition(c.Cluster, condition, why)
}

// ensure writes a condition unless it is there. Unlike in Kubernetes, a new reason
// alone restarts its time: the reason is the required size, and the time its clock.
func (p planner) ensure(c *cluster, condition fleet.Condition, why fleet.Reason) {
	if !c.has(condition) {
		p.setNow(c, condition, why)
	}
}

// endWait ends the wait of a cluster that has its target.
func (p planner) endWait(c *cluster) {
	p.ensure(c, notPending(), c.target.why)
	p.ensure(c, notRequired(), c.target.why)
}

// move changes the size with its first write. The others only tidy up after it.
func (p planner) move(c *cluster) {
	size := c.target.size.Name
	p.setNow(c, fleet.Condition{
		Type: fleet.ConditionSizeComputed, Status: fleet.True, Reason: size, Message: "The cluster has size " + size + ".",
	}, c.target.why)
	p.setNow(c, notPending(), inForce(size))
	p.setNow(c, notRequired(), inForce(size))
}

func (p planner) waitForDelay(c *cluster) {
	p.wait(c, "TransitionDelayNotElapsed", "The change of size waits for its delay to pass.")
	p.Hold(fleet.Hold{
		Object: c.Ref(), Wanted: fleet.SetSize, Until: c.delayEnds(p.Now),
		Reason: fleet.Reason{Code: fleet.ReasonSizeDelayed, Subject: c.target.size.Name, Duration: c.delay},
	})
}

func (p planner) waitForRoom(c *cluster, windowFull fleet.Hold) {
	p.wait(c, "ConcurrencyLimitReached", "The change of size waits, as too many clusters have changed size lately.")
	windowFull.Object, windowFull.Reason.Subject = c.Ref(), c.target.size.Name
	p.Hold(windowFull)
}

func (p planner) wait(c *cluster, cause, message string) {
	size := c.target.size.Name
	p.ensure(c, fleet.Condition{
		Type: fleet.ConditionSizeRequired, Status: fleet.True, Reason: size, Message: "The cluster needs size " + size + ".",
	}, c.target.why)
	p.ensure(c, fleet.Condition{
		Type: fleet.ConditionSizePending, Status: fleet.True, Reason: cause, Message: message,
	}, c.target.why)
}

// publish makes the published size and the settings follow the size as it now
// stands. That finishes a half-written move too, so no delay or limit applies.
func (p planner) publish(c *cluster, size string, why fleet.Reason) {
	if c.mustPublish(size) {
		a := fleet.NewAction(fleet.SetSize, c.Cluster, why)
		a.Size = size
		p.Add(a)
	}
	if change, needed := p.policy.configure(c.Sizing, size); needed {
		a := fleet.NewAction(fleet.Configure, c.Cluster, inForce(size))
		a.Set, a.Remove = change.set, change.remove
		p.Add(a)
	}
}

func inForce(size string) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonSizeInForce, Subject: size}
}
