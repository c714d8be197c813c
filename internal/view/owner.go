package view

import "github.com/fleetplan/fleetplan/fleet"

// OwnerOf returns the pool, node pool or placement that an object links to. An
// object without such a link is its own owner.
func OwnerOf(object fleet.Object) fleet.Ref {
	var owner fleet.Ref
	switch o := object.(type) {
	case *fleet.Cluster:
		owner = fleet.Ref{Kind: fleet.KindPool, Key: o.Pool}
	case *fleet.Claim:
		owner = fleet.Ref{Kind: fleet.KindPool, Key: o.Pool}
	case *fleet.Node:
		owner = fleet.Ref{Kind: fleet.KindNodePool, Key: o.NodePool}
	case *fleet.Binding:
		owner = fleet.Ref{Kind: fleet.KindPlacement, Key: o.Placement}
	case *fleet.Eviction:
		owner = fleet.Ref{Kind: fleet.KindPlacement, Key: o.Placement}
	}
	if owner.Name == "" {
		return object.Ref()
	}
	return owner
}

// OwnsMembers reports whether a kind is that of a pool, a node pool or a placement.
func OwnsMembers(kind fleet.Kind) bool {
	return kind == fleet.KindPool || kind == fleet.KindNodePool || kind == fleet.KindPlacement
}

// RefsIn returns the set of the objects that a snapshot lists.
func RefsIn(s *fleet.Snapshot) map[fleet.Ref]bool {
	refs := make(map[fleet.Ref]bool)
	for object := range s.Objects() {
		refs[object.Ref()] = true
	}
	return refs
}

// OwnersIn returns the owner of each object that a plan for s writes to, holds or
// finds a problem with.
func OwnersIn(s *fleet.Snapshot, plan fleet.Plan) map[fleet.Ref]fleet.Ref {
	owners := make(map[fleet.Ref]fleet.Ref, len(plan.Actions))
	for _, h := range plan.Holds {
		owners[h.Object] = h.Object
	}
	for _, p := range plan.Problems {
		owners[p.Object] = p.Object
	}
	for i := range plan.Actions {
		a := &plan.Actions[i]
		if a.Kind == fleet.Create {
			owners[a.Object] = a.Pool
		} else if _, created := owners[a.Object]; !created {
			owners[a.Object] = a.Object
		}
	}
	for object := range s.Objects() {
		if _, named := owners[object.Ref()]; named {
			owners[object.Ref()] = OwnerOf(object)
		}
	}
	return owners
}
