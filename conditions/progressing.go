package conditions

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// The reasons of a group that is not stalled.
const (
	upgrading    = "Upgrading"
	asExpected   = "AsExpected"
	provisioning = "Provisioning"
	recovering   = "Recovering"
	scaling      = "Scaling"
)

// Stalled reports whether the conditions of a pool or node pool say that it is
// stalled, under either [fleet.Convention]. The reason of its
// [fleet.ConditionProgressing] is then the first of these that applies:
//
//	MissingCloudResources      a member failed with [fleet.FailureMissing]
//	CloudQuotaExceeded         a member failed with [fleet.FailureQuota]
//	InsufficientCloudCapacity  a member failed with [fleet.FailureCapacity]
//	ControllerError            the group has a ControllerError
//	CAPIProviderFailed         a member failed in another way
//	MachineDeploymentFailed    there is no visible cause
func Stalled(conditions fleet.Conditions) bool {
	return isStall(conditions.Find(fleet.ConditionProgressing))
}

func isStall(c fleet.Condition) bool {
	if c.Type != fleet.ConditionProgressing || c.Status != fleet.False {
		return false
	}
	_, known := causeNamed(c.Reason)
	return known
}

// progressing returns that condition for a group that has been in trouble since an instant,
// which is zero if it is not. stallsAt is when it will be stalled, unless it is already.
func (g *group) progressing(troubleSince time.Time) (verdict fleet.Condition, stallsAt time.Time) {
	if troubleSince.IsZero() {
		return g.moving(), time.Time{}
	}
	c := g.cause()
	stallsAt = g.upToNow(window.MostRecent(troubleSince, g.lastProgress)).Add(g.threshold(c))
	switch {
	case g.stillStalled():
		return g.stalled(g.lastKnown(c)), time.Time{}
	// A replacement that timed out has had its time already.
	case g.now.Before(stallsAt) && !g.joinTimedOut:
		return g.moving(), stallsAt
	default:
		return g.stalled(c), time.Time{}
	}
}

// stillStalled reports whether no member has become ready since a stall began.
func (g *group) stillStalled() bool {
	previous := g.previous(fleet.ConditionProgressing)
	return isStall(previous) && !g.isAfter(g.lastProgress, previous.LastTransitionTime)
}

// lastKnown keeps the cause of a stall in sight while the failed members are being replaced.
func (g *group) lastKnown(c cause) cause {
	// A node pool remembers that a replacement failed, but not why.
	if c.kind == unexplained || g.joinTimedOut && c == (cause{kind: otherFailure}) {
		c.kind, _ = causeNamed(g.previous(fleet.ConditionProgressing).Reason)
	}
	return c
}

func (g *group) stalled(c cause) fleet.Condition {
	text, counts := c.kind.text(), g.counts()
	if !g.short() {
		counts += " Their replacements fail."
	}
	return progressingAs(fleet.False, text.reason, fmt.Sprintf("%s %s%s. %s", counts, text.finding, c.cited(), text.remedy))
}

// moving describes a group that is not stalled.
func (g *group) moving() fleet.Condition {
	previous := g.previous(fleet.ConditionProgressing)
	switch {
	case g.upgrading:
		return progressingAs(fleet.True, upgrading, g.counts())
	case g.complete():
		return g.completed()
	case g.wanted > 0 && (previous.Reason == provisioning || previous.Status == "" && !g.everUp()):
		return progressingAs(fleet.True, provisioning, g.counts())
	case isStall(previous) || previous.Reason == recovering || g.damaged():
		return progressingAs(fleet.True, recovering, g.counts())
	default:
		return progressingAs(fleet.True, scaling, g.counts())
	}
}

func (g *group) completed() fleet.Condition {
	status := fleet.True
	if g.progress.Convention == fleet.ConventionProposal {
		status = fleet.False
	}
	return progressingAs(status, asExpected, "All wanted members are ready.")
}

func (g *group) everUp() bool {
	return g.ready > 0 || slices.ContainsFunc(g.down, func(m member) bool { return m.wasUp })
}

// damaged reports whether a member failed, however long ago, or went down.
func (g *group) damaged() bool {
	return len(g.failedAndLeaving) > 0 || g.remembered != nil ||
		slices.ContainsFunc(g.down, func(m member) bool { return m.wasUp || m.failure != nil })
}

func (g *group) counts() string {
	text := fmt.Sprintf("Ready %s: %d of %d wanted.", g.kind.members, g.ready, g.wanted)
	switch {
	case g.ready > g.wanted:
		text = fmt.Sprintf("Ready %s: %d, which is %d more than wanted.", g.kind.members, g.ready, g.ready-g.wanted)
	case g.wanted == 0 && g.waiting > 0:
		text = "The pool's limits leave no room for another cluster."
	}
	if g.waiting > 0 {
		text += fmt.Sprintf(" Waiting claims: %d.", g.waiting)
	}
	return text
}

func progressingAs(status fleet.ConditionStatus, reason, message string) fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionProgressing, Status: status, Reason: reason, Message: message}
}
