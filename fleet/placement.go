package fleet

import "time"

// Placement is a workload that bindings put on clusters.
type Placement struct {
	_ extensible
	Meta
	// Policy says how its clusters are picked. Empty means [PickAll].
	Policy PlacementPolicy `json:"policy,omitzero"`
	// Desired is the wanted number of clusters. [PickN] requires it, and the others ignore it.
	Desired *int `json:"desired,omitzero"`
	// Memory is what [Remember] last wrote.
	Memory Memory `json:"memory,omitzero"`
}

// Ref names the placement.
func (p *Placement) Ref() Ref { return Ref{KindPlacement, p.Key()} }

// PlacementPolicy says how a placement's clusters are picked.
type PlacementPolicy string

const (
	// PickAll takes every cluster that fits, so it has no desired number.
	PickAll PlacementPolicy = "PickAll"
	// PickN takes [Placement.Desired] clusters.
	PickN PlacementPolicy = "PickN"
	// PickFixed takes clusters by name, and cannot be evicted.
	PickFixed PlacementPolicy = "PickFixed"
)

// Binding puts a placement on a cluster.
type Binding struct {
	_ extensible
	Meta
	// Placement and Cluster are its two ends. The cluster need not be in the snapshot.
	Placement Key `json:"placement,omitzero"`
	Cluster   Key `json:"cluster,omitzero"`
	// Placed says that the workload was sent to the cluster, and not only scheduled.
	Placed bool `json:"placed,omitzero"`
	// Available says that the workload serves there. It does not count once the binding is being deleted.
	Available bool `json:"available,omitzero"`
	// Failed says that the workload cannot come up there, and ReportOnly that it
	// is only compared and never applied. Unless available, either needs no room in a budget.
	Failed     bool `json:"failed,omitzero"`
	ReportOnly bool `json:"reportOnly,omitzero"`
}

// Ref names the binding.
func (b *Binding) Ref() Ref { return Ref{KindBinding, b.Key()} }

// Eviction asks, once, for a placement to be taken off a cluster. It is finished
// when it has [ConditionExecuted], or a [ConditionValid] that is False. Leave out
// a Valid condition that was written for an earlier version of the request.
type Eviction struct {
	_ extensible
	Meta
	// Placement and Cluster pick the binding to delete.
	Placement Key `json:"placement,omitzero"`
	Cluster   Key `json:"cluster,omitzero"`
	// WaitUntil lets the eviction wait for room in a budget before that instant.
	// With zero, a lack of room refuses it for good.
	WaitUntil time.Time `json:"waitUntil,omitzero"`
}

// Ref names the eviction.
func (e *Eviction) Ref() Ref { return Ref{KindEviction, e.Key()} }
