package manifest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
)

// machineStatus has the places of both versions: each keeps the other's fields in a block of their own.
type machineStatus struct {
	NodeRef struct {
		Name string `json:"name"`
	} `json:"nodeRef"`
	FailureReason  string `json:"failureReason"`
	FailureMessage string `json:"failureMessage"`
	V1Beta2        struct {
		Conditions conditionList `json:"conditions"`
	} `json:"v1beta2"`
	Deprecated struct {
		V1Beta1 struct {
			FailureReason  string        `json:"failureReason"`
			FailureMessage string        `json:"failureMessage"`
			Conditions     conditionList `json:"conditions"`
		} `json:"v1beta1"`
	} `json:"deprecated"`
}

const infrastructureReady = "InfrastructureReady"

// clusterAPIMachine reads a Machine, which HyperShift links to its NodePool by an annotation.
func clusterAPIMachine(o *object) fleet.Node {
	var in struct {
		Status machineStatus `json:"status"`
	}
	o.decode(&in)
	n := fleet.Node{Joined: in.Status.NodeRef.Name != "", Failure: in.Status.failure(o.conditions)}
	const annotation = hypershiftPrefix + "nodePool"
	if text := o.annotations[annotation]; n.NodePool.UnmarshalText([]byte(text)) != nil {
		o.report(annotationField(annotation), fmt.Sprintf("%.60q names no NodePool", text), "use NAMESPACE/NAME")
	}
	if n.Joined {
		n.Ready, n.ReadySince, n.DownSince = machineHealth(o.conditions)
	}
	n.Meta = o.meta
	return n
}

// machineHealth asks for NodeHealthy as well, because Ready ignores the node in v1beta1.
func machineHealth(all conditionList) (isReady bool, readySince, downSince time.Time) {
	ready, healthy := all.find("Ready"), all.find("NodeHealthy")
	if ready.Status == fleet.True && (healthy.Status == fleet.True || healthy.Status == "") {
		return true, slices.MaxFunc([]time.Time{ready.LastTransitionTime, healthy.LastTransitionTime}, time.Time.Compare), time.Time{}
	}
	for _, c := range [...]condition{ready, healthy} {
		if at := c.LastTransitionTime; c.Status != fleet.True && !at.IsZero() && (downSince.IsZero() || at.Before(downSince)) {
			downSince = at
		}
	}
	return false, time.Time{}, downSince
}

// failure returns nil for a machine that has not failed. Infrastructure that is
// merely not ready yet is no failure.
func (s *machineStatus) failure(current conditionList) *fleet.Failure {
	old := &s.Deprecated.V1Beta1
	lines := slices.DeleteFunc([]string{s.FailureReason, s.FailureMessage, old.FailureReason, old.FailureMessage},
		func(line string) bool { return line == "" })
	failed := len(lines) > 0
	for _, list := range [...]conditionList{current, s.V1Beta2.Conditions, old.Conditions} {
		if c := list.find(infrastructureReady); c.Status == fleet.False {
			lines = append(lines, c.Reason, c.Message)
			failed = failed || reportsFailure(c)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	failure := conditions.Classify(strings.Join(lines, "\n"))
	if !failed && failure.Class == fleet.FailureOther {
		return nil
	}
	if c := current.find(infrastructureReady); c.Status == fleet.False {
		failure.At = c.LastTransitionTime
	}
	return &failure
}

func reportsFailure(c condition) bool {
	return c.Severity == "Error" ||
		slices.ContainsFunc([]string{"Fail", "Error", "Terminated", "NotFound"}, func(word string) bool { return strings.Contains(c.Reason, word) })
}
