package conditions

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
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

// whileShort returns the Progressing of a group that is short and, unless it is stalled, when it will be.
func (g *group) whileShort(c cause, shortSince time.Time) (verdict fleet.Condition, stallsAt time.Time) {
	stallsAt = g.upToNow(latestKnown(shortSince, g.lastProgress)).Add(g.threshold(c))
	switch {
	case g.stillStalled():
		return g.stalled(g.lastKnown(c)), time.Time{}
	case g.now.Before(stallsAt):
		return g.moving(), stallsAt
	default:
		return g.stalled(c), time.Time{}
	}
}

// stillStalled reports whether no member has become ready since a stall began.
func (g *group) stillStalled() bool {
	previous := g.previous(fleet.ConditionProgressing)
	return isStall(previous) && !g.follows(g.lastProgress, previous.LastTransitionTime)
}

// lastKnown keeps the cause of a stall in sight while the failed members are being replaced.
func (g *group) lastKnown(c cause) cause {
	if c.kind == unexplained {
		c.kind, _ = causeNamed(g.previous(fleet.ConditionProgressing).Reason)
	}
	return c
}

func (g *group) stalled(c cause) fleet.Condition {
	text := c.kind.text()
	return progressing(fleet.False, text.reason, fmt.Sprintf("%s %s%s. %s", g.tally(), text.finding, c.cited(), text.remedy))
}

// moving describes a group that is not stalled.
func (g *group) moving() fleet.Condition {
	previous := g.previous(fleet.ConditionProgressing)
	switch {
	case g.upgrading:
		return progressing(fleet.True, upgrading, g.tally())
	case g.complete():
		return g.completed()
	case g.desired > 0 && (previous.Reason == provisioning || previous.Status == "" && !g.everUp()):
		return progressing(fleet.True, provisioning, g.tally())
	case isStall(previous) || previous.Reason == recovering || g.damaged():
		return progressing(fleet.True, recovering, g.tally())
	default:
		return progressing(fleet.True, scaling, g.tally())
	}
}

// completed has a constant message, so that a settled group costs no formatting.
func (g *group) completed() fleet.Condition {
	status := fleet.True
	if g.progress.Convention == fleet.ConventionProposal {
		status = fleet.False
	}
	return progressing(status, asExpected, "All wanted members are ready.")
}

func (g *group) everUp() bool {
	return g.ready > 0 || slices.ContainsFunc(g.down, func(m member) bool { return m.wasUp })
}

// damaged reports whether a member failed, however long ago, or went down.
func (g *group) damaged() bool {
	return len(g.discards) > 0 || g.remembered != nil ||
		slices.ContainsFunc(g.down, func(m member) bool { return m.wasUp || m.failure != nil })
}

func (g *group) tally() string {
	return fmt.Sprintf("Ready %s: %d of %d wanted.", g.kind.members, g.ready, g.desired)
}

func progressing(status fleet.ConditionStatus, reason, message string) fleet.Condition {
	return fleet.Condition{Type: fleet.ConditionProgressing, Status: status, Reason: reason, Message: message}
}
