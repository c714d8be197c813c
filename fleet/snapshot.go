package fleet

import "time"

// Snapshot is everything that a planner may know. The order of its lists never
// matters. Two objects of one kind and key are both treated as invalid.
type Snapshot struct {
	_ extensible
	// Now is the only clock. Without it nothing is planned.
	Now time.Time `json:"now,omitzero"`

	Pools    []Pool    `json:"pools,omitempty"`
	Clusters []Cluster `json:"clusters,omitempty"`
	Claims   []Claim   `json:"claims,omitempty"`
	Slots    []Slot    `json:"slots,omitempty"`
	Quotas   []Quota   `json:"quotas,omitempty"`

	NodePools []NodePool `json:"nodePools,omitempty"`
	Nodes     []Node     `json:"nodes,omitempty"`

	Placements []Placement `json:"placements,omitempty"`
	Bindings   []Binding   `json:"bindings,omitempty"`
	Evictions  []Eviction  `json:"evictions,omitempty"`

	Budgets []Budget `json:"budgets,omitempty"`

	// Sizing is the fleet's size classes. With nil no cluster is sized.
	Sizing *Sizing `json:"sizing,omitzero"`

	// Scope lists the owners to plan: pools, node pools, placements and clusters
	// of no pool. Every other object follows the owner that it links to, even a
	// missing one. What is out of scope is only counted. Empty means all.
	Scope []Ref `json:"scope,omitempty"`

	// Pending lists the writes that were sent and that the lists may not show yet.
	Pending []Pending `json:"pending,omitempty"`
}
