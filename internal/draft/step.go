package draft

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// Step is an action of a draft, for later ones to come after. The zero Step is
// no action, and waiting for it is no wait.
type Step int

// Held is the step of an action that had to be left out. Whatever comes after it is left out too.
const Held Step = -1

// Add appends an action that comes after the given steps. An action on an object
// that is in flight becomes a hold instead, since its revision is already spent.
func (d *Draft) Add(a fleet.Action, after ...Step) Step {
	if d.InFlight(a.Object) || d.held[a.Object] || slices.Contains(after, Held) {
		if d.held == nil {
			d.held = make(map[fleet.Ref]bool)
		}
		d.held[a.Object] = true
		d.HoldForWrite(a.Kind, a.Object, a.Object)
		return Held
	}
	for _, step := range after {
		if step != 0 {
			a.After = append(a.After, int(step)-1)
		}
	}
	// An action is large, and append alone would copy a long list five times over. BenchmarkResize shows that.
	if n := len(d.plan.Actions); n == cap(d.plan.Actions) {
		d.plan.Actions = slices.Grow(d.plan.Actions, max(n, 4))
	}
	d.plan.Actions = append(d.plan.Actions, a)
	return Step(len(d.plan.Actions))
}

// SetCondition writes c verbatim.
func (d *Draft) SetCondition(object fleet.Object, c fleet.Condition, why fleet.Reason, after ...Step) Step {
	a := fleet.NewAction(fleet.SetCondition, object, why)
	a.Condition = c
	return d.Add(a, after...)
}

// Observe is [Draft.Mark] for a condition that only tells what was seen. No action
// waits for it, so a store without conditions is spared the work.
func (d *Draft) Observe(object fleet.Object, c fleet.Condition, after ...Step) {
	if !d.Store.NoConditions {
		d.Mark(object, c, after...)
	}
}

// Mark writes c unless the stored condition has its status and reason, in
// which case it returns the zero Step. The time moves only when the status does.
func (d *Draft) Mark(object fleet.Object, c fleet.Condition, after ...Step) Step {
	stored := object.Metadata().Conditions.Find(c.Type)
	if Agree(stored, c) {
		return 0
	}
	c.LastTransitionTime = d.Now
	if stored.Status == c.Status && !stored.LastTransitionTime.IsZero() {
		c.LastTransitionTime = stored.LastTransitionTime
	}
	return d.SetCondition(object, c, fleet.Reason{Code: fleet.ReasonObserved, Subject: c.Message}, after...)
}

// Agree reports whether two conditions differ in nothing but words and time.
func Agree(a, b fleet.Condition) bool { return a.Status == b.Status && a.Reason == b.Reason }

// Remember writes an owner's memory.
func (d *Draft) Remember(owner fleet.Object, m fleet.Memory, why fleet.Reason) Step {
	a := fleet.NewAction(fleet.Remember, owner, why)
	a.Memory = m
	return d.Add(a)
}

// SetPower writes a cluster's desired power, unless it has that already.
func (d *Draft) SetPower(c *fleet.Cluster, power fleet.Power, why fleet.Reason) {
	if (c.Power == fleet.Hibernating) == (power == fleet.Hibernating) {
		return
	}
	a := fleet.NewAction(fleet.SetPower, c, why)
	a.Power = power
	d.Add(a)
}
