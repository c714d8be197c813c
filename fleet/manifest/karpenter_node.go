package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

const (
	karpenterPoolLabel      = karpenterGroup + "/nodepool"
	karpenterDoNotDisrupt   = karpenterGroup + "/do-not-disrupt"
	karpenterDoNotExpire    = "node.karpenter.sh/do-not-expire"
	karpenterDisruptedTaint = karpenterGroup + "/disrupted"
	// karpenterOldTaint is the same in v1beta1.
	karpenterOldTaint = karpenterGroup + "/disruption"
	zoneLabel         = "topology.kubernetes.io/zone"
)

// karpenterClaim is a NodeClaim that is yet to be joined with its Node.
type karpenterClaim struct {
	node        fleet.Node
	providerID  string
	initialized condition
	// beforeV1 says that the older opt-outs apply to it too.
	beforeV1 bool
	// keptIfEmpty is the older opt-out of consolidation alone.
	keptIfEmpty bool
}

// readMarks takes what a NodeClaim and its Node can both say.
func (c *karpenterClaim) readMarks(labels, annotations map[string]string) {
	n := &c.node
	disrupt, annotated := annotations[karpenterDoNotDisrupt]
	n.Protected = n.Protected || disrupt == "true" || annotated && c.beforeV1
	c.keptIfEmpty = c.keptIfEmpty || c.beforeV1 && annotations[karpenterGroup+"/do-not-consolidate"] == "true"
	never, labelled := labels[karpenterDoNotExpire]
	n.NeverExpire = n.NeverExpire || labelled && never != "false"
	n.Zone = cmp.Or(labels[zoneLabel], n.Zone)
}

func (k *karpenter) readClaim(o *object) {
	var in struct {
		Spec   karpenterNodeSpec `json:"spec"`
		Status struct {
			ProviderID   string    `json:"providerID"`
			LastPodEvent time.Time `json:"lastPodEventTime"`
		} `json:"status"`
	}
	o.decodeWarily(&in)
	c := karpenterClaim{providerID: in.Status.ProviderID, initialized: o.conditions.find("Initialized"), beforeV1: o.version == "v1beta1"}
	c.node = fleet.Node{
		NodePool: link("", o.labels[karpenterPoolLabel]), Drifted: o.conditions.isTrue("Drifted"),
		Disrupting: o.conditions.isTrue("DisruptionReason"), Terminating: o.conditions.isTrue("InstanceTerminating"),
	}
	c.readMarks(o.labels, o.annotations)
	o.readOrigin(&c.node)
	if !c.beforeV1 {
		in.Spec.readLifetime(o, &c.node)
		c.node.IdleSince = cmp.Or(in.Status.LastPodEvent, c.initialized.LastTransitionTime)
	} else if empty := o.conditions.find("Empty"); empty.Status == fleet.True {
		c.node.IdleSince = empty.LastTransitionTime
	}
	c.node.Meta = o.meta
	k.claims = append(k.claims, c)
}

// readLifetime keeps a node whose lifetime is unreadable. Were it invalid, it would use up its pool's budget too.
func (spec karpenterNodeSpec) readLifetime(o *object, n *fleet.Node) {
	n.MaxAge = o.durationOrNever("spec.expireAfter", spec.ExpireAfter, karpenterLifetime)
	n.GracePeriod = o.karpenterDuration("spec.terminationGracePeriod", spec.GracePeriod, "")
	for _, f := range append(o.takeFaults("spec.expireAfter"), o.takeFaults("spec.terminationGracePeriod")...) {
		o.report(f.Field, f.Cause, f.Remedy)
		n.MaxAge, n.GracePeriod, n.Protected = nil, nil, true
	}
	n.NeverExpire = n.NeverExpire || n.MaxAge == nil
}

func (k *karpenter) join() {
	s, pods := &k.out.Snapshot, &k.core.pods
	for _, i := range k.pools {
		s.NodePools[i].NoWorkWaits = s.NodePools[i].NoWorkWaits || pods.isWhole() && !pods.someWait
	}
	nodes := k.nodes()
	if len(nodes) == 0 {
		k.out.skip("Pod", pods.count)
		k.out.skip("PodDisruptionBudget.policy", len(k.core.podBudgets))
		return
	}
	k.out.Problems = append(k.out.Problems, pods.problems()...)
	k.keepBuffer(nodes)
	s.Nodes = append(s.Nodes, nodes...)
}

// nodes returns one node for each NodeClaim, and for each Node that a Provisioner made.
func (k *karpenter) nodes() (nodes []fleet.Node) {
	byProvider := map[string][]*coreNode{}
	for i := range k.core.nodes {
		if c := &k.core.nodes[i]; c.providerID != "" {
			byProvider[c.providerID] = append(byProvider[c.providerID], c)
		}
	}
	blocked, claimed := k.core.blockedDrains(), map[string]bool{}
	for _, claim := range k.claims {
		claimed[claim.providerID] = claim.providerID != ""
		nodes = append(nodes, k.claimedNode(claim, byProvider[claim.providerID], blocked))
	}
	for i := range k.core.nodes {
		switch c := &k.core.nodes[i]; {
		case claimed[c.providerID]:
		case provisionerOf(c).Name != "":
			nodes = append(nodes, k.provisionedNode(c, blocked))
		case c.labels[karpenterPoolLabel] != "" && len(k.claims) > 0 && !c.meta.Deleting():
			k.out.Problems = append(k.out.Problems, fleet.Problem{Object: fleet.Ref{Kind: fleet.KindNode, Key: c.meta.Key()}, Fault: fleet.Fault{
				Field: "spec.providerID", Cause: "no NodeClaim has this ID, so the node is not counted", Remedy: "include all NodeClaims",
			}})
		case c.labels[hypershiftServingNode] == "":
			k.out.skip("Node", 1)
		}
	}
	return nodes
}

func (k *karpenter) claimedNode(c karpenterClaim, matches []*coreNode, blocked map[string]string) fleet.Node {
	n := &c.node
	switch {
	case len(matches) == 1:
		own := matches[0]
		n.Joined = own.labels[karpenterGroup+"/initialized"] == "true"
		n.Disrupting = n.Disrupting || own.meta.Deleting() && !n.Deleting()
		n.Invalid = append(n.Invalid, faultsWithin("Node "+own.meta.Name, own.meta.Invalid)...)
		c.readNode(own)
		c.readPods(&k.core.pods, own.meta.Name, blocked)
	case len(matches) > 1:
		n.Invalid = append(n.Invalid, fleet.Fault{
			Field: "status.providerID", Cause: fmt.Sprintf("%d different Nodes have it", len(matches)), Remedy: "keep one of them",
		})
	case c.initialized.Status == fleet.True && !n.Deleting():
		n.Invalid = append(n.Invalid, fleet.Fault{
			Field: "status.providerID", Cause: "the claim is initialized, but no Node has this ID", Remedy: "include the Nodes",
		})
	case len(k.core.nodes) > 0 || c.providerID == "" || n.Deleting():
		// With no Node at all in the input, one that has registered may be running pods.
		c.readPods(&k.core.pods, "", blocked)
	}
	return c.node
}

// readNode takes a Node's health, and its marks.
func (c *karpenterClaim) readNode(own *coreNode) {
	n := &c.node
	c.readMarks(own.labels, own.annotations)
	n.Disrupting = n.Disrupting || slices.Contains(own.taints, taint{karpenterDisruptedTaint}) || slices.Contains(own.taints, taint{karpenterOldTaint})
	if n.Ready = own.ready.Status == fleet.True; n.Ready {
		n.ReadySince = window.MostRecent(own.ready.LastTransitionTime, c.initialized.LastTransitionTime)
	} else if n.Joined {
		n.DownSince = own.ready.LastTransitionTime
	}
}

// readPods takes what the pods on a Node say.
func (c *karpenterClaim) readPods(pods *podList, nodeName string, blocked map[string]string) {
	n, load := &c.node, cmp.Or(pods.byNode[nodeName], &nodeLoad{})
	n.Protected = n.Protected || load.protected || c.beforeV1 && load.doNotEvict
	n.ProtectedUntil, n.DrainBlockedBy = load.protectedUntil, blocked[nodeName]
	n.Invalid = append(n.Invalid, load.faults...)
	switch {
	case !pods.isWhole():
	case load.busy || c.keptIfEmpty:
		n.Workload = fleet.Busy
	default:
		n.Workload = fleet.Idle
	}
}

// keepBuffer takes idle nodes as busy while any of them may be holding a capacity buffer.
func (k *karpenter) keepBuffer(nodes []fleet.Node) {
	var kept int
	for i := range nodes {
		if k.buffer != "" && nodes[i].Workload == fleet.Idle {
			nodes[i].Workload = fleet.Busy
			kept++
		}
	}
	if kept > 0 {
		k.out.Problems = append(k.out.Problems, fleet.Problem{Fault: fleet.Fault{
			Field: k.buffer, Cause: "may be held by any idle node, so none is deleted as empty", Remedy: "leave empty nodes to Karpenter, which knows where the buffer is",
		}})
	}
}

func provisionerOf(c *coreNode) fleet.Key {
	if name := c.labels[karpenterGroup+"/provisioner-name"]; name != "" {
		return link(provisionerSpace(""), name)
	}
	return link(provisionerSpace(c.labels[karpenterOldGroup+"/namespace"]), c.labels[karpenterOldGroup+"/name"])
}

func (k *karpenter) provisionedNode(own *coreNode, blocked map[string]string) fleet.Node {
	c := karpenterClaim{node: fleet.Node{Meta: own.meta, NodePool: provisionerOf(own), Joined: true}, beforeV1: true}
	c.readNode(own)
	c.keptIfEmpty = false // A Provisioner's emptiness is no consolidation.
	c.readPods(&k.core.pods, own.meta.Name, blocked)
	if delay, ends := k.idleDelays[c.node.NodePool]; ends && c.node.Workload == fleet.Idle {
		k.readIdleStamp(&c.node, own, delay)
	}
	return c.node
}

// readIdleStamp reads a Provisioner's note that a node is idle. In v1alpha2 the delay is already added to it.
func (k *karpenter) readIdleStamp(n *fleet.Node, own *coreNode, delay time.Duration) {
	annotation := karpenterOldGroup + "/ttl"
	if own.labels[karpenterGroup+"/provisioner-name"] != "" {
		annotation, delay = karpenterGroup+"/emptiness-timestamp", 0
	}
	text := own.annotations[annotation]
	stamp, err := time.Parse(time.RFC3339, text)
	switch {
	case text == "":
		n.Workload = fleet.Busy // until its controller has noticed otherwise
	case err != nil:
		n.Workload, n.Protected = fleet.Busy, true
		k.out.Problems = append(k.out.Problems, fleet.Problem{Object: n.Ref(), Fault: fleet.Fault{
			Field: annotationField(annotation), Cause: fmt.Sprintf("%.60q is not a time", text), Remedy: "use one such as 2030-01-07T12:00:00Z",
		}})
	default:
		n.IdleSince = stamp.Add(-delay).UTC()
	}
}
