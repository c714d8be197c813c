package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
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

// machine is a Machine that is yet to be joined with its cloud's own object.
type machine struct {
	// position is that of its node in the snapshot.
	position int
	launch   launchReport
	cloud    cloudMachine
}

// cloudMachine names an object such as an AWSMachine. The kind is left out, as a namespace has one cloud.
type cloudMachine fleet.Key

// readMachine reads a Machine, which HyperShift links to its NodePool by an annotation.
func (h *hypershift) readMachine(o *object) {
	var in struct {
		Spec struct {
			Zone  string `json:"failureDomain"`
			Cloud struct {
				Name string `json:"name"`
			} `json:"infrastructureRef"`
		} `json:"spec"`
		Status machineStatus `json:"status"`
	}
	o.decode(&in)
	n := fleet.Node{Joined: in.Status.NodeRef.Name != "", Zone: in.Spec.Zone}
	const annotation = hypershiftPrefix + "nodePool"
	if text := o.annotations[annotation]; n.NodePool.UnmarshalText([]byte(text)) != nil {
		o.fail(annotationField(annotation), fmt.Sprintf("%.60q names no NodePool", text), "use NAMESPACE/NAME")
	}
	if n.Joined {
		n.Ready, n.ReadySince, n.DownSince = machineHealth(o.conditions)
	}
	o.readOrigin(&n)
	n.Meta = o.meta
	s := &h.out.Snapshot
	h.machines = append(h.machines, machine{
		position: len(s.Nodes), launch: in.Status.launch(o.conditions, infrastructureReady),
		cloud: cloudMachine{o.meta.Namespace, cmp.Or(in.Spec.Cloud.Name, o.meta.Name)},
	})
	s.Nodes = append(s.Nodes, n)
}

// readCloudMachine reads the error of a launch, of which the Machine may have only a count of steps.
func (h *hypershift) readCloudMachine(o *object) {
	var in struct {
		Status machineStatus `json:"status"`
	}
	o.decode(&in)
	key := cloudMachine(o.meta.Key())
	h.launches[key] = h.launches[key].with(in.Status.launch(o.conditions, "InstanceReady", "VMRunning", "VMProvisioned"))
}

func (h *hypershift) joinMachines() {
	for _, m := range h.machines {
		h.out.Snapshot.Nodes[m.position].Failure = m.launch.with(h.launches[m.cloud]).failure()
	}
}

// machineHealth asks for NodeHealthy as well, because Ready ignores the node in v1beta1.
func machineHealth(all conditionList) (isReady bool, readySince, downSince time.Time) {
	ready, healthy := all.find("Ready"), all.find("NodeHealthy")
	if ready.Status == fleet.True && (healthy.Status == fleet.True || healthy.Status == "") {
		return true, window.MostRecent(ready.LastTransitionTime, healthy.LastTransitionTime), time.Time{}
	}
	for _, c := range [...]condition{ready, healthy} {
		if c.Status != fleet.True {
			downSince = window.Earlier(downSince, c.LastTransitionTime)
		}
	}
	return false, time.Time{}, downSince
}

// launchReport is what is said of infrastructure that is not ready.
type launchReport struct {
	lines  []string
	failed bool
	at     time.Time
}

// launch gathers the failure fields, and the conditions of some types that are False.
func (s *machineStatus) launch(current conditionList, types ...string) (r launchReport) {
	old := &s.Deprecated.V1Beta1
	r.lines = slices.DeleteFunc([]string{s.FailureReason, s.FailureMessage, old.FailureReason, old.FailureMessage},
		func(line string) bool { return line == "" })
	r.failed = len(r.lines) > 0
	for _, c := range slices.Concat(current, s.V1Beta2.Conditions, old.Conditions) {
		if c.Status == fleet.False && slices.Contains(types, c.Type) {
			r = r.with(launchReport{[]string{c.Reason + ": " + c.Message}, reportsFailure(c), c.LastTransitionTime})
		}
	}
	return r
}

func (r launchReport) with(more launchReport) launchReport {
	return launchReport{slices.Concat(r.lines, more.lines), r.failed || more.failed, cmp.Or(r.at, more.at)}
}

// failure returns nil for infrastructure that is merely not ready yet.
func (r launchReport) failure() *fleet.Failure {
	if len(r.lines) == 0 {
		return nil
	}
	failure := conditions.Classify(strings.Join(r.lines, "\n"))
	if !r.failed && failure.Class == fleet.FailureOther {
		return nil
	}
	failure.At = r.at
	return &failure
}

func reportsFailure(c condition) bool {
	return c.Severity == "Error" ||
		slices.ContainsFunc([]string{"Fail", "Error", "Terminated", "NotFound"}, func(word string) bool { return strings.Contains(c.Reason, word) })
}
