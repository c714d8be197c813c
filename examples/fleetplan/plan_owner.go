package main

import (
	"cmp"

	"github.com/fleetplan/fleetplan/fleet"
)

// byOwner sorts actions by the pool, node pool or placement of their object, or
// by the object itself if it has none. It keeps their order within each.
func byOwner(s *fleet.Snapshot, actions []fleet.Action) map[fleet.Ref][]*fleet.Action {
	owners := findOwners(s, actions)
	groups := map[fleet.Ref][]*fleet.Action{}
	for i := range actions {
		owner := cmp.Or(owners[actions[i].Object], actions[i].Object)
		groups[owner] = append(groups[owner], &actions[i])
	}
	return groups
}

// findOwners maps the object of each action to its owner, or to the zero Ref.
func findOwners(s *fleet.Snapshot, actions []fleet.Action) map[fleet.Ref]fleet.Ref {
	owners := make(map[fleet.Ref]fleet.Ref, len(actions))
	for i := range actions {
		// Only a cluster that is yet to be created has its pool in the action.
		owners[actions[i].Object] = cmp.Or(owners[actions[i].Object], actions[i].Pool)
	}
	add := func(member fleet.Ref, kind fleet.Kind, owner fleet.Key) {
		if _, written := owners[member]; written && owner.Name != "" {
			owners[member] = fleet.Ref{Kind: kind, Key: owner}
		}
	}
	for _, c := range s.Clusters {
		add(c.Ref(), fleet.KindPool, c.Pool)
	}
	for _, c := range s.Claims {
		add(c.Ref(), fleet.KindPool, c.Pool)
	}
	for _, n := range s.Nodes {
		add(n.Ref(), fleet.KindNodePool, n.NodePool)
	}
	for _, b := range s.Bindings {
		add(b.Ref(), fleet.KindPlacement, b.Placement)
	}
	for _, e := range s.Evictions {
		add(e.Ref(), fleet.KindPlacement, e.Placement)
	}
	return owners
}
