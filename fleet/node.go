package fleet

import "time"

// NodePool is a group of like nodes. A negative number or duration makes it invalid.
type NodePool struct {
	_ extensible
	Meta

	// Cluster links to the cluster whose node count this adds to. Zero is none.
	Cluster Key `json:"cluster,omitzero"`
	// Replicas is the wanted number of nodes. Autoscaling, unless nil, replaces it.
	Replicas    int          `json:"replicas,omitzero"`
	Autoscaling *Autoscaling `json:"autoscaling,omitzero"`
	// ObservedReplicas is the number of nodes that the pool's own controller reports.
	ObservedReplicas int `json:"observedReplicas,omitzero"`

	// Expiry deletes nodes that have grown old.
	Expiry Expiry `json:"expiry,omitzero"`
	// IdleDelay is how long a node may be idle before it is deleted. Nil is for
	// ever, and zero is not at all.
	IdleDelay *time.Duration `json:"idleDelay,omitzero"`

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

// Node is one machine of a node pool.
type Node struct {
	_ extensible
	Meta

	// NodePool links to its pool. A node whose pool is missing is never deleted.
	NodePool Key `json:"nodePool,omitzero"`
	// Joined says that the node is, or once was, a working part of its cluster.
	Joined bool `json:"joined,omitzero"`
	// Ready says that it is healthy now. It counts only once the node has joined.
	Ready bool `json:"ready,omitzero"`
	// ReadySince and DownSince are when it last became, and stopped being, ready.
	// For zero, Created stands in.
	ReadySince time.Time `json:"readySince,omitzero"`
	DownSince  time.Time `json:"downSince,omitzero"`
	// Terminating says that the machine is being shut down, so budgets no longer count it.
	Terminating bool `json:"terminating,omitzero"`
	// Failure is why the machine failed. Nil is no failure.
	Failure *Failure `json:"failure,omitzero"`

	// MaxAge, unless nil, replaces that of the pool's [Expiry].
	MaxAge *time.Duration `json:"maxAge,omitzero"`
	// Workload says whether anything runs on it. While that is unknown, which is
	// the zero value, the node is not deleted.
	Workload Workload `json:"workload,omitzero"`
	// IdleSince is when its last workload ended. Zero is unknown, which only an
	// IdleDelay of zero can do without.
	IdleSince time.Time `json:"idleSince,omitzero"`
	// Protected opts the node out of expiry and emptiness, and ProtectedUntil does
	// so before that instant. NeverExpire opts it out of expiry alone.
	Protected      bool      `json:"protected,omitzero"`
	ProtectedUntil time.Time `json:"protectedUntil,omitzero"`
	NeverExpire    bool      `json:"neverExpire,omitzero"`
}

// Ref names the node.
func (n *Node) Ref() Ref { return Ref{KindNode, n.Key()} }

// Workload is what is known of the work on a node. Empty means nothing.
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
