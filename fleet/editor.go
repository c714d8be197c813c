package fleet

import "github.com/fleetplan/fleetplan/internal/index"

// editor finds the objects of a snapshot by reference. It indexes a list when it is
// first searched, and copies it when it is first written to.
type editor struct {
	snapshot Snapshot
	// newClusters is the room to leave for addCluster, so that the list is copied once.
	newClusters int
	// detached makes edit hand out a copy of the object and leave the lists alone.
	detached bool

	pools, clusters, claims, slots, quotas, nodePools, nodes listState
	placements, bindings, evictions, budgets                 listState
}

type listState struct {
	positions       index.Table
	indexed, copied bool
}

// edit returns an object that is safe to write to. It returns nil if the key is not
// listed, or is listed twice: a choice between the two would depend on their order.
func (e *editor) edit(ref Ref) (object Object, listed bool) {
	s := &e.snapshot
	switch ref.Kind {
	case KindPool:
		return editIn(e, &s.Pools, &e.pools, ref.Key, 0)
	case KindCluster:
		return editIn(e, &s.Clusters, &e.clusters, ref.Key, e.newClusters)
	case KindClaim:
		return editIn(e, &s.Claims, &e.claims, ref.Key, 0)
	case KindSlot:
		return editIn(e, &s.Slots, &e.slots, ref.Key, 0)
	case KindQuota:
		return editIn(e, &s.Quotas, &e.quotas, ref.Key, 0)
	case KindNodePool:
		return editIn(e, &s.NodePools, &e.nodePools, ref.Key, 0)
	case KindNode:
		return editIn(e, &s.Nodes, &e.nodes, ref.Key, 0)
	case KindPlacement:
		return editIn(e, &s.Placements, &e.placements, ref.Key, 0)
	case KindBinding:
		return editIn(e, &s.Bindings, &e.bindings, ref.Key, 0)
	case KindEviction:
		return editIn(e, &s.Evictions, &e.evictions, ref.Key, 0)
	case KindBudget:
		return editIn(e, &s.Budgets, &e.budgets, ref.Key, 0)
	case KindSizing:
		if s.Sizing != nil && s.Sizing.Key() == ref.Key {
			sizing := *s.Sizing
			s.Sizing = &sizing
			return s.Sizing, true
		}
	}
	return nil, false
}

// addCluster appends a cluster that edit has just failed to find.
func (e *editor) addCluster(c Cluster) {
	list := &e.snapshot.Clusters
	own(list, &e.clusters, e.newClusters)
	*list = append(*list, c)
	e.clusters.positions.Append(keysOf(*list))
}

type objectPointer[T any] interface {
	*T
	Object
}

func keysOf[T any, P objectPointer[T]](items []T) index.Keys {
	return func(i int) (namespace, name string) {
		meta := P(&items[i]).Metadata()
		return meta.Namespace, meta.Name
	}
}

func editIn[T any, P objectPointer[T]](e *editor, list *[]T, state *listState, key Key, spare int) (Object, bool) {
	items := *list
	i, repeated := state.find(key, keysOf[T, P](items), len(items), spare)
	if i < 0 || repeated {
		return nil, repeated
	}
	if e.detached {
		object := items[i]
		return P(&object), true
	}
	own(list, state, spare)
	return P(&(*list)[i]), true
}

// find returns the position of a key among n, or -1, and whether several have it.
func (s *listState) find(key Key, keys index.Keys, n, spare int) (position int, repeated bool) {
	if !s.indexed {
		s.positions, s.indexed = index.Of(keys, n, spare), true
	}
	position = s.positions.Find(keys, key.Namespace, key.Name)
	return position, s.positions.Repeated(position)
}

func own[T any](list *[]T, state *listState, spare int) {
	if !state.copied {
		// The compiler joins a make without a capacity and a copy, and then reads no new page before it writes it.
		shared := *list
		items := make([]T, len(shared)+spare)
		copy(items, shared)
		*list, state.copied = items[:len(shared)], true
	}
}
