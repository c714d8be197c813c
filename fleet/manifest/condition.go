package manifest

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// condition is a condition of any peer.
type condition struct {
	Type               string                `json:"type"`
	Status             fleet.ConditionStatus `json:"status"`
	Reason             string                `json:"reason"`
	Message            string                `json:"message"`
	LastTransitionTime time.Time             `json:"lastTransitionTime"`
	ObservedGeneration int64                 `json:"observedGeneration"`
	Severity           string                `json:"severity"`
}

type conditionList []condition

// find returns the first condition of a type, or the zero condition, whose Status is empty.
func (l conditionList) find(conditionType string) condition {
	for _, c := range l {
		if c.Type == conditionType {
			return c
		}
	}
	return condition{}
}

// isTrue reports whether a condition is there and True.
func (l conditionList) isTrue(conditionType string) bool {
	return l.find(conditionType).Status == fleet.True
}

// ours returns the conditions that planners write. The others become typed fields or are not needed.
func (l conditionList) ours() fleet.Conditions {
	var kept fleet.Conditions
	for _, c := range l {
		switch t := fleet.ConditionType(c.Type); t {
		case fleet.ConditionPending, fleet.ConditionClusterRunning, fleet.ConditionExpired,
			fleet.ConditionCapacityAvailable, fleet.ConditionAllClustersCurrent,
			fleet.ConditionValid, fleet.ConditionExecuted,
			fleet.ConditionSizeComputed, fleet.ConditionSizeRequired, fleet.ConditionSizePending,
			fleet.ConditionProgressing, fleet.ConditionEnoughReady, fleet.ConditionAllMachinesReady:
			kept = append(kept, fleet.Condition{
				Type: t, Status: c.Status, Reason: c.Reason, Message: c.Message, LastTransitionTime: c.LastTransitionTime,
			})
		}
	}
	return kept
}
