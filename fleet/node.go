package fleet

import "time"

// NodePool is a group of like nodes. A negative number or duration makes it invalid.
type NodePool struct {
	_ extensible
	Meta

	// Cluster links to the cluster whose node count this adds to. Zero is none.
	Cluster Key `json:"cluster,omitzero"`
	// Replicas is the wanted number of nodes. Zero means that it is not known, as
	// where nodes are made on demand. Autoscaling, unless nil, replaces it.
	Replicas    int          `json:"replicas,omitzero"`
	Autoscaling *Autoscaling `json:"autoscaling,omitzero"`
	// ObservedReplicas is the number of nodes that the pool's own controller reports.
	// Under Autoscaling it is the number that is wanted now.
	ObservedReplicas int `json:"observedReplicas,omitzero"`
	// NoWorkWaits says that nothing is waiting for a node, as when no pod is
	// unschedulable. A pool without Replicas then stops counting deleted nodes as missing.
	NoWorkWaits bool `json:"noWorkWaits,omitzero"`

	// Expiry deletes nodes that have grown old.
	Expiry Expiry `json:"expiry,omitzero"`
	// IdleDelay is how long a node may be idle before it is deleted. With nil
	// an idle node stays, and with zero it goes at once.
	IdleDelay *time.Duration `json:"idleDelay,omitzero"`

	// Version is what new nodes are built from. A node of another version has
	// drifted, and is replaced. With none, no version is out of date.
	Version string `json:"version,omitzero"`
	// Surge is how many extra nodes may exist, so that a replacement is ready before
	// the old node goes. Zero deletes first. With nil, drift has a surge of 1, and
	// expiry and repair delete first.
	Surge *int `json:"surge,omitzero"`
	// JoinTimeout is how long a node that [Node.Replaces] another may take to join,
	// before it is deleted. Zero means 20 minutes.
	JoinTimeout time.Duration `json:"joinTimeout,omitzero"`
	// Repair deletes nodes that stay down. Nil is off.
	Repair *Repair `json:"repair,omitzero"`

	// Progress configures the Progressing condition.
	Progress Progress `json:"progress,omitzero"`
	// Upgrading says that the nodes are being moved to a new version or configuration.
	Upgrading bool `json:"upgrading,omitzero"`
	// ControllerError names what the pool's own controller reports as wrong. Empty is nothing.
	ControllerError string `json:"controllerError,omitzero"`

	// Memory is what [Remember] last wrote.
	Memory Memory `json:"memory,omitzero"`
}

// Ref names the node pool.
func (p *NodePool) Ref() Ref { return Ref{KindNodePool, p.Key()} }

// Autoscaling is the range, both ends included, in which a node pool sizes itself.
type Autoscaling struct {
	_   extensible
	Min int `json:"min"`
	Max int `json:"max"`
}

// Repair says when a node that is down, or has failed to join, is due as [DisruptionUnhealthy].
type Repair struct {
	_ extensible
	// After is how long the node must have been down or unjoined. Zero means ten minutes.
	After time.Duration `json:"after,omitzero"`
	// MaxDown stops the deletion of nodes that are down while more than this many are,
	// and more than one, as that is likely a partition. Nil means half of the pool.
	MaxDown *Amount `json:"maxDown,omitzero"`
}

// Node is one machine of a node pool.
type Node struct {
	_ extensible
	Meta

	// NodePool links to its pool. A node whose pool is missing is never deleted. An
	// invalid node without this link counts as unavailable in every pool.
	NodePool Key `json:"nodePool,omitzero"`
	// Replaces links to the node that this one was built to succeed. [Create] sets it.
	Replaces Key `json:"replaces,omitzero"`
	// Version is what it was built from. Empty is unknown, which is never out of date.
	Version string `json:"version,omitzero"`
	// Drifted says that another controller has found the node out of date. That is
	// acted on only in a pool that sets a Surge.
	Drifted bool `json:"drifted,omitzero"`
	// Zone is its failure domain, for [Budget.OneZoneAtATime]. Empty is unknown, and may be any.
	Zone string `json:"zone,omitzero"`

	// Joined says that the node is, or once was, a working part of its cluster.
	Joined bool `json:"joined,omitzero"`
	// Ready says that it is healthy now. It counts only once the node has joined.
	Ready bool `json:"ready,omitzero"`
	// ReadySince is when it last became ready, which is no earlier than it joined.
	// For zero, Created stands in.
	ReadySince time.Time `json:"readySince,omitzero"`
	// DownSince is when it last stopped being ready. With zero it is not known to have
	// been down for long, so it is never repaired; conditions count from Created. A node
	// that never joined has been down since Created.
	DownSince time.Time `json:"downSince,omitzero"`
	// Disrupting says that a disruption is under way, such as a reboot or another
	// controller's drain. Budgets count the node as if it were being deleted, and no
	// planner deletes it. An action that [Action.Disrupts] sets it, and the caller clears it.
	Disrupting bool `json:"disrupting,omitzero"`
	// Terminating says that the machine is being shut down, so budgets no longer count it.
	Terminating bool `json:"terminating,omitzero"`
	// Failure is why the machine failed. Nil is no failure.
	Failure *Failure `json:"failure,omitzero"`

	// MaxAge, unless nil, replaces that of the pool's [Expiry].
	MaxAge *time.Duration `json:"maxAge,omitzero"`
	// Workload says whether anything runs on it. While that is unknown, which is
	// the zero value, the node is not deleted.
	Workload Workload `json:"workload,omitzero"`
	// IdleSince is when its last workload ended. Zero is unknown, and the
	// node is then empty only if its pool's IdleDelay is zero.
	IdleSince time.Time `json:"idleSince,omitzero"`
	// Protected opts the node out of every voluntary disruption, and ProtectedUntil
	// does so before that instant. NeverExpire opts it out of expiry alone.
	Protected      bool      `json:"protected,omitzero"`
	ProtectedUntil time.Time `json:"protectedUntil,omitzero"`
	NeverExpire    bool      `json:"neverExpire,omitzero"`
	// DrainBlockedBy names what would refuse the eviction of its work, such as a
	// PodDisruptionBudget. It holds the node, unless that is known to have been
	// down for ten minutes. Empty is nothing.
	DrainBlockedBy string `json:"drainBlockedBy,omitzero"`
	// GracePeriod is how long after the node has expired Protected, ProtectedUntil and
	// DrainBlockedBy still hold it. It never ends NeverExpire. Nil is for ever.
	GracePeriod *time.Duration `json:"gracePeriod,omitzero"`
}

// Ref names the node.
func (n *Node) Ref() Ref { return Ref{KindNode, n.Key()} }

// Workload is what is known of the work on a node. The empty string means that it is unknown.
type Workload string

const (
	// Busy nodes may expire but are not empty.
	Busy Workload = "Busy"
	// Idle nodes run nothing that would have to move.
	Idle Workload = "Idle"
)

// Expiry says when a node, or a cluster in stock, is too old. Age counts from [Meta.Created].
type Expiry struct {
	_ extensible
	// MaxAge is the age at which an object is due, that instant included. Nil is never.
	MaxAge *time.Duration `json:"maxAge,omitzero"`
	// Spread makes each object due up to this much earlier, by an offset that
	// follows from its identity, so that what was born together does not die together.
	Spread time.Duration `json:"spread,omitzero"`
	// ForceAfter is how long after MaxAge an object is deleted in spite of budgets
	// and opt-outs. Zero is never.
	ForceAfter time.Duration `json:"forceAfter,omitzero"`
}
