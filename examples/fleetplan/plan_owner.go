package main

import "github.com/fleetplan/fleetplan/fleet"

// owners maps each member of a pool, node pool or placement to it.
type owners map[fleet.Ref]fleet.Ref

func findOwners(s fleet.Snapshot, actions []fleet.Action) owners {
	o := owners{}
	add := func(member fleet.Ref, kind fleet.Kind, owner fleet.Key) {
		if owner.Name != "" {
			o[member] = fleet.Ref{Kind: kind, Key: owner}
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
	for _, a := range actions {
		add(a.Object, fleet.KindPool, a.Pool.Key)
	}
	return o
}

// of returns an object's owner, or the object if it has none.
func (o owners) of(object fleet.Ref) fleet.Ref {
	if owner, found := o[object]; found {
		return owner
	}
	return object
}

// group sorts actions by owner, and keeps their order within each.
func (o owners) group(actions []fleet.Action) map[fleet.Ref][]*fleet.Action {
	groups := map[fleet.Ref][]*fleet.Action{}
	for i := range actions {
		owner := o.of(actions[i].Object)
		groups[owner] = append(groups[owner], &actions[i])
	}
	return groups
}
