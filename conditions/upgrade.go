package conditions

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// replacementsFailing is the reason of EnoughReady while the old members serve and the new ones fail.
const replacementsFailing = "ReplacementsFailing"

// replacementsFailSince returns since when the new members of a group have been failing,
// or zero if they are not. It stays the same while failed members are deleted and made
// again, until one comes up.
func (g *group) replacementsFailSince() time.Time {
	if !g.upgrading && !g.joinTimedOut && !g.replacementDown {
		return time.Time{}
	}
	first := g.firstNewFailure()
	stored, running := g.storedClock()
	switch {
	case running && !first.IsZero():
		return stored
	case running && g.previous(fleet.ConditionEnoughReady).Reason == replacementsFailing && !g.isAfter(g.lastProgress, stored):
		return stored
	default:
		return first
	}
}

// firstNewFailure returns the time of the earliest failure of a new member that is still a cause, or zero.
func (g *group) firstNewFailure() (first time.Time) {
	if g.remembered != nil {
		first = g.now
	}
	for m := range g.failures() {
		if m.isNew {
			first = window.Earlier(first, g.upToNow(m.failedAt()).UTC())
		}
	}
	return first
}

func failingReplacements(since time.Time) fleet.Condition {
	return fleet.Condition{
		Type: fleet.ConditionEnoughReady, Status: fleet.True, Reason: replacementsFailing, LastTransitionTime: since,
		Message: "Enough members are ready, but their replacements fail.",
	}
}
