package conditions

import (
	"iter"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// causeKind is why a group is in trouble. Of several, the lowest is reported: it says
// the most about what to do.
type causeKind int

const (
	missingResource causeKind = iota
	quotaExceeded
	noCapacity
	controllerError
	otherFailure
	unexplained
)

// causeTexts gives each cause its reason, what was seen, and what to do.
func causeTexts() [unexplained + 1]causeText {
	return [...]causeText{
		missingResource: {"MissingCloudResources", "A cloud resource is missing",
			"Restore the resource, or name another in the spec."},
		quotaExceeded: {"CloudQuotaExceeded", "A cloud quota is exceeded",
			"Raise the quota or free some of it, then delete the failed members."},
		noCapacity: {"InsufficientCloudCapacity", "The cloud has no capacity",
			"Choose another size, zone or subnet, or wait."},
		controllerError: {"ControllerError", "The group's controller reports an error",
			"Mend what that condition reports."},
		otherFailure: {"CAPIProviderFailed", "Members have failed",
			"Read the failed members' status, and the log of the provider or installer."},
		unexplained: {"MachineDeploymentFailed", "There is no progress and no visible cause",
			"Find out why members do not appear or join, and delete those that failed earlier."},
	}
}

type causeText struct{ reason, finding, remedy string }

func (k causeKind) text() causeText { return causeTexts()[k] }

// causeNamed finds the cause that a condition's reason stands for.
func causeNamed(reason string) (causeKind, bool) {
	for k, text := range causeTexts() {
		if text.reason == reason {
			return causeKind(k), true
		}
	}
	return unexplained, false
}

// cause is a kind and its evidence: the pattern that matched, or the controller's error.
type cause struct {
	kind     causeKind
	evidence string
}

func causeOf(f *fleet.Failure) cause {
	switch f.Class {
	case fleet.FailureMissing:
		return cause{missingResource, f.Pattern}
	case fleet.FailureQuota:
		return cause{quotaExceeded, f.Pattern}
	case fleet.FailureCapacity:
		return cause{noCapacity, f.Pattern}
	default:
		return cause{otherFailure, f.Pattern}
	}
}

// first returns the cause to report. Within a kind it is the one with evidence,
// then the least, so that the message does not depend on the order of the members.
func first(a, b cause) cause {
	if a.kind != b.kind {
		if a.kind < b.kind {
			return a
		}
		return b
	}
	if a.evidence == "" || b.evidence == "" {
		return cause{a.kind, a.evidence + b.evidence}
	}
	return cause{a.kind, min(a.evidence, b.evidence)}
}

// cited returns the evidence, to follow a finding in a message.
func (c cause) cited() string {
	if c.evidence == "" {
		return ""
	}
	return " (" + c.evidence + ")"
}

func (g *group) cause() cause {
	found := cause{kind: unexplained}
	if g.controllerError != "" {
		found = cause{controllerError, g.controllerError}
	}
	if g.remembered != nil {
		found = first(found, causeOf(g.remembered))
	}
	for m := range g.failures() {
		found = first(found, causeOf(m.failure))
	}
	return found
}

// failures yields the failed members whose cause may still be there.
func (g *group) failures() iter.Seq[member] {
	return func(yield func(member) bool) {
		for _, m := range slices.Concat(g.down, g.failedAndLeaving) {
			if m.failure != nil && !g.superseded(m) && !yield(m) {
				return
			}
		}
	}
}

// superseded reports whether a member made after the failure has come up, which
// shows that its cause is gone. That cannot be said of a failure of unknown time.
func (g *group) superseded(m member) bool {
	failedAt := m.failedAt()
	return !failedAt.IsZero() && g.isAfter(g.newestReady, failedAt)
}

// threshold is how long the group may be in trouble for a cause before it is stalled.
func (g *group) threshold(c cause) time.Duration {
	t := &g.progress.Thresholds
	durations := [...]struct{ configured, standard time.Duration }{
		missingResource: {t.Missing, 5 * time.Minute},
		quotaExceeded:   {t.Quota, 15 * time.Minute},
		noCapacity:      {t.Capacity, 30 * time.Minute},
		controllerError: {t.Controller, 45 * time.Minute},
		otherFailure:    {t.Other, 45 * time.Minute},
		unexplained:     {t.Unexplained, g.kind.unexplained},
	}[c.kind]
	if durations.configured > 0 {
		return durations.configured
	}
	return durations.standard
}
