package sim

import "github.com/fleetplan/fleetplan/fleet"

// needsOwner reports whether every valid object of a kind links to an owner.
func needsOwner(kind fleet.Kind) bool {
	return kind == fleet.KindClaim || kind == fleet.KindNode || kind == fleet.KindBinding || kind == fleet.KindEviction
}

// links returns what a planner must see together with an object, besides its owner.
func (gs *groups) links(object fleet.Object) (links []fleet.Ref) {
	add := func(kind fleet.Kind, key fleet.Key) {
		if key.Name != "" {
			links = append(links, fleet.Ref{Kind: kind, Key: key})
		}
	}
	addIfListed := func(kind fleet.Kind, key fleet.Key) {
		if key.Name != "" && gs.store.Get(fleet.Ref{Kind: kind, Key: key}) != nil {
			add(kind, key)
		}
	}
	sizing := gs.store.Peek().Sizing
	switch o := object.(type) {
	case *fleet.Pool:
		add(fleet.KindQuota, o.Quota)
		for _, slot := range o.Inventory {
			add(fleet.KindSlot, fleet.Key{Namespace: o.Namespace, Name: slot})
		}
	case *fleet.Cluster:
		add(fleet.KindSlot, fleet.Key{Namespace: o.Pool.Namespace, Name: o.Slot})
		addIfListed(fleet.KindClaim, o.Claim)
		if o.Sizing != nil && sizing != nil {
			links = append(links, sizing.Ref())
		}
	case *fleet.Claim:
		addIfListed(fleet.KindCluster, o.Cluster)
		for _, pool := range o.Fallbacks {
			add(fleet.KindPool, pool)
		}
	case *fleet.NodePool:
		// Sizing asks whether the snapshot has any node pool at all.
		if sizing != nil {
			links = append(links, sizing.Ref())
		}
	}
	return links
}
