package manifest

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// podCensus is what the pods say about their nodes. No pod is kept.
type podCensus struct {
	count  int
	byNode map[string]nodeLoad
	// unplaced has the faults of pods that may be on any node.
	unplaced []fleet.Problem
}

// nodeLoad sums up the pods of one node.
type nodeLoad struct {
	busy, protected bool
	protectedUntil  time.Time
	// doNotEvict is the older protection, which only a Provisioner's nodes know.
	doNotEvict bool
	faults     []fleet.Fault
}

type podOwner struct {
	Kind string `json:"kind"`
}

type pod struct {
	Metadata struct {
		Owners []podOwner `json:"ownerReferences"`
	} `json:"metadata"`
	Spec struct {
		NodeName string `json:"nodeName"`
	} `json:"spec"`
	Status struct {
		Phase     string    `json:"phase"`
		StartTime time.Time `json:"startTime"`
	} `json:"status"`
}

func (p *pod) ownedBy(kind string) bool { return slices.Contains(p.Metadata.Owners, podOwner{kind}) }

func (c *podCensus) read(o *object) {
	var p pod
	o.decode(&p)
	c.count++
	faults := faultsWithin("Pod "+o.meta.Key().String(), o.meta.Invalid)
	if o.unreadable("spec.nodeName") {
		for _, f := range faults {
			c.unplaced = append(c.unplaced, fleet.Problem{Fault: f})
		}
	}
	if p.Spec.NodeName == "" {
		return
	}
	if c.byNode == nil {
		c.byNode = map[string]nodeLoad{}
	}
	load := c.byNode[p.Spec.NodeName]
	load.faults = append(load.faults, faults...)
	load.add(o, &p)
	c.byNode[p.Spec.NodeName] = load
}

func (l *nodeLoad) add(o *object, p *pod) {
	live := !o.meta.Deleting() && p.Status.Phase != "Succeeded" && p.Status.Phase != "Failed"
	// A StatefulSet cannot replace a pod until it is gone.
	moves := live || o.meta.Deleting() && p.ownedBy("StatefulSet")
	l.busy = l.busy || moves && !p.ownedBy("DaemonSet") && !p.ownedBy("Node")
	if !live {
		return
	}
	l.doNotEvict = l.doNotEvict || o.annotations[karpenterGroup+"/do-not-evict"] == "true"
	text := o.annotations[karpenterDoNotDisrupt]
	duration, err := time.ParseDuration(text)
	switch timed := err == nil && duration > 0; {
	case text == "true" || timed && p.Status.StartTime.IsZero():
		l.protected = true
	case timed && p.Status.StartTime.Add(duration).After(l.protectedUntil):
		l.protectedUntil = p.Status.StartTime.Add(duration)
	}
}

// describe gives a node what its pods say. With no pod anywhere, which no real
// cluster has, the pods were left out, and its workload stays unknown.
func (c *podCensus) describe(n *fleet.Node, nodeName string, provisioned bool) {
	load := c.byNode[nodeName]
	n.Protected = n.Protected || load.protected || provisioned && load.doNotEvict
	n.ProtectedUntil = load.protectedUntil
	n.Invalid = append(n.Invalid, load.faults...)
	switch {
	case c.count == 0 || c.unplaced != nil:
	case load.busy:
		n.Workload = fleet.Busy
	default:
		n.Workload = fleet.Idle
	}
}
