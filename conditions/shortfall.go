package conditions

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// recreatedWithin is how young all the members that are down must be to suggest that they keep being recreated.
const recreatedWithin = 45 * time.Minute

func enoughReady() fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionEnoughReady, Status: fleet.True, Reason: asExpected, Message: "Enough members are ready."}
}

// shortfall gives the bound and not the count, so that it is not rewritten as members come and go.
func (g *group) shortfall(since time.Time) fleet.Condition {
	// A claimed cluster will go, and its proof of progress with it. The instant of
	// the handover is not enough: that write can fail, or this planner run apart.
	if g.handedOver || g.claimedProgress.After(since) {
		// Progress in the future is stored once it has come, or every plan would write.
		since = latestKnown(since, g.pastProgress)
		g.recheck = window.Earlier(g.recheck, g.nextProgress)
	}
	return fleet.Condition{
		Type: fleet.ConditionEnoughReady, Status: fleet.False, Reason: "Shortfall", LastTransitionTime: since,
		Message: fmt.Sprintf("Too few %s are ready; %d of %d would be enough.", g.kind.members, g.allowed+1, g.desired),
	}
}

// shortSince is when the group became short: as remembered or, at first sight, as the members tell it.
func (g *group) shortSince(c cause) time.Time {
	remembered := g.previous(fleet.ConditionEnoughReady)
	if remembered.Status == fleet.False && !remembered.LastTransitionTime.IsZero() {
		return g.upToNow(remembered.LastTransitionTime)
	}
	since := g.decisiveLoss()
	if remembered.Status == "" && c.kind != unexplained {
		if began, looping := g.recreateLoop(); looping && began.Before(since) {
			return began
		}
	}
	return since
}

// decisiveLoss walks back through the losses, latest first, to the one that made
// the group short. A member that is lacking altogether counts as lost now. A discard
// was a member, so with each the walk goes one loss further.
func (g *group) decisiveLoss() time.Time {
	lacking := max(g.desired-g.members(), 0)
	steps := g.allowed - g.ready - lacking + len(g.discards)
	if steps < 0 {
		return g.now
	}
	losses := make([]time.Time, 0, len(g.down)+len(g.discards))
	for _, members := range [...][]member{g.down, g.discards} {
		for _, m := range members {
			losses = append(losses, g.upToNow(m.downAt))
		}
	}
	slices.SortFunc(losses, func(a, b time.Time) int { return b.Compare(a) })
	return losses[steps].UTC()
}

// recreateLoop recognises members that are replaced before any failure gets old:
// all that are down are young, yet the group has not been whole since before them.
func (g *group) recreateLoop() (began time.Time, looping bool) {
	allReady := g.previous(fleet.ConditionAllMachinesReady)
	began = allReady.LastTransitionTime
	older := func(m member) bool {
		created := g.upToNow(m.created)
		return !created.After(began) || g.now.Sub(created) >= recreatedWithin
	}
	return began, allReady.Status == fleet.False && !began.IsZero() && !slices.ContainsFunc(g.down, older)
}

// upToNow takes an instant that is unknown or in the future as now, so that nothing ages by it.
func (g *group) upToNow(t time.Time) time.Time {
	if t.IsZero() || t.After(g.now) {
		return g.now
	}
	return t
}

// follows reports whether a is later than b, where the future counts as now. If
// only that makes them equal, the answer changes as soon as b has passed.
func (g *group) follows(a, b time.Time) bool {
	if a.After(b) && !b.Before(g.now) {
		g.recheck = window.Earlier(g.recheck, b.Add(time.Nanosecond))
		return false
	}
	return a.After(b)
}

// latestKnown returns the later of two instants, of which zero is unknown.
func latestKnown(a, b time.Time) time.Time {
	if b.After(a) {
		// Equal instants may come in different zones, in the order of the lists.
		return b.UTC()
	}
	return a
}

// or returns t, or fallback if t is zero.
func or(t, fallback time.Time) time.Time {
	if t.IsZero() {
		return fallback
	}
	return t
}
