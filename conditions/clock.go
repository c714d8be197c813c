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

// enoughReady returns that condition, and since when the group has been in trouble:
// short of ready members, or failing to replace them. That is zero if it is not.
func (g *group) enoughReady() (c fleet.Condition, since time.Time) {
	if g.short() {
		since = g.shortSince()
		return g.shortfall(g.clockToStore(since)), since
	}
	if since = g.replacementsFailSince(); !since.IsZero() {
		return failingReplacements(g.clockToStore(since)), since
	}
	return fleet.Condition{Type: fleet.ConditionEnoughReady, Status: fleet.True, Reason: asExpected, Message: "Enough members are ready."}, since
}

// shortfall gives the bound and not the count, so that it is not rewritten as members come and go.
func (g *group) shortfall(since time.Time) fleet.Condition {
	return fleet.Condition{
		Type: fleet.ConditionEnoughReady, Status: fleet.False, Reason: "Shortfall", LastTransitionTime: since,
		Message: fmt.Sprintf("Too few %s are ready; %d of %d would be enough.", g.kind.members, g.shortAt+1, g.wanted),
	}
}

// storedClock returns the start of the trouble that an earlier plan saw, if it saw any.
func (g *group) storedClock() (since time.Time, running bool) {
	stored := g.previous(fleet.ConditionEnoughReady)
	inTrouble := stored.Status == fleet.False || stored.Reason == replacementsFailing
	return g.upToNow(stored.LastTransitionTime), inTrouble && !stored.LastTransitionTime.IsZero()
}

// clockToStore moves the clock up to the last progress if a claimed cluster shows that,
// because the cluster will go and take the proof with it. To do so only at the handover
// is not enough: that write can fail, or this planner may run on its own.
func (g *group) clockToStore(since time.Time) time.Time {
	if !g.handedOver && !g.claimedProgress.After(since) {
		return since
	}
	// Progress in the future is stored once it has come, or every plan would write.
	g.recheck = window.Earlier(g.recheck, g.nextProgress)
	return window.MostRecent(since, g.pastProgress)
}

// shortSince is when the group became short: as stored or, at first sight, as the members tell it.
func (g *group) shortSince() time.Time {
	if since, running := g.storedClock(); running {
		return since
	}
	since := g.decisiveLoss()
	if g.previous(fleet.ConditionEnoughReady).Status == "" && g.cause().kind != unexplained {
		if began, looping := g.recreateLoop(); looping && began.Before(since) {
			return began
		}
	}
	return since
}

// decisiveLoss walks back through the losses, latest first, to the one that made
// the group short. A member that is lacking altogether counts as lost now. A failed
// member that is leaving was one of them, so with each the walk goes one loss further.
func (g *group) decisiveLoss() time.Time {
	lacking := max(g.wanted-g.members(), 0)
	steps := g.shortAt - g.ready - lacking + len(g.failedAndLeaving)
	if steps < 0 {
		return g.now
	}
	losses := make([]time.Time, 0, len(g.down)+len(g.failedAndLeaving))
	for _, members := range [...][]member{g.down, g.failedAndLeaving} {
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

// isAfter reports whether a is later than b, where the future counts as now. If
// only that makes them equal, the answer changes as soon as b has passed.
func (g *group) isAfter(a, b time.Time) bool {
	if a.After(b) && !b.Before(g.now) {
		g.recheck = window.Earlier(g.recheck, b.Add(time.Nanosecond))
		return false
	}
	return a.After(b)
}
