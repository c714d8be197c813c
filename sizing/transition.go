package sizing

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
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

// says reports whether the cluster has a condition already, whatever its message and time.
func (c *candidate) says(condition fleet.Condition) bool {
	return draft.Agree(c.Conditions.Find(condition.Type), condition)
}

// stampNow writes a condition dated now.
func (p planner) stampNow(c *candidate, condition fleet.Condition, why fleet.Reason) {
	condition.LastTransitionTime = p.Now
	p.SetCondition(c.Cluster, condition, why)
}

// ensure writes a condition unless it is there. Unlike in Kubernetes, a new reason
// alone restarts its time: the reason is the awaited size, and the time its clock.
func (p planner) ensure(c *candidate, condition fleet.Condition, why fleet.Reason) {
	if !c.says(condition) {
		p.stampNow(c, condition, why)
	}
}

// settle ends the wait of a cluster that has its target.
func (p planner) settle(c *candidate) {
	p.ensure(c, notPending(), c.target.why)
	p.ensure(c, notRequired(), c.target.why)
}

// move changes the size with its first write. The others only tidy up after it.
func (p planner) move(c *candidate) {
	size := c.target.size.Name
	p.stampNow(c, fleet.Condition{
		Type: fleet.ConditionSizeComputed, Status: fleet.True, Reason: size, Message: "The cluster has size " + size + ".",
	}, c.target.why)
	p.stampNow(c, notPending(), inForce(size))
	p.stampNow(c, notRequired(), inForce(size))
}

func (p planner) delay(c *candidate) time.Duration {
	return p.policy.delay(c.current.size, c.target.size)
}

// delayEnds is for a cluster that has to wait, whose delay runs from when the need
// was seen. So a new need that only the window blocks still sits out a whole delay.
func (p planner) delayEnds(c *candidate) time.Time { return c.needSeen(p.Now).Add(p.delay(c)) }

func (p planner) waitForDelay(c *candidate) {
	p.wait(c, "TransitionDelayNotElapsed", "The change of size waits for its delay to pass.")
	p.Hold(fleet.Hold{
		Object: c.Ref(), Wanted: fleet.SetSize, Until: p.delayEnds(c),
		Reason: fleet.Reason{Code: fleet.ReasonSizeDelayed, Subject: c.target.size.Name, Duration: p.delay(c)},
	})
}

func (p planner) waitForRoom(c *candidate, noRoom fleet.Hold) {
	p.wait(c, "ConcurrencyLimitReached", "The change of size waits, as too many clusters have changed size lately.")
	noRoom.Object, noRoom.Reason.Subject = c.Ref(), c.target.size.Name
	p.Hold(noRoom)
}

func (p planner) wait(c *candidate, cause, message string) {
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
func (p planner) publish(c *candidate, size string, why fleet.Reason) {
	if c.Sizing.Published != size {
		a := fleet.NewAction(fleet.SetSize, c.Cluster, why)
		a.Size = size
		p.Add(a)
	}
	if change, needed := p.configuration(c, size); needed {
		a := fleet.NewAction(fleet.Configure, c.Cluster, inForce(size))
		a.Set, a.Remove = change.set, change.remove
		p.Add(a)
	}
}

// configuration leaves the settings alone under a size that the policy does not list.
func (p planner) configuration(c *candidate, size string) (change configuration, needed bool) {
	if listed := p.policy.named[size]; listed != nil {
		return p.policy.configure(c.Sizing, listed)
	}
	return configuration{}, false
}

func inForce(size string) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonSizeInForce, Subject: size}
}
