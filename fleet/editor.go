package fleet

import "github.com/fleetplan/fleetplan/internal/index"

// editor finds the objects of a snapshot by reference. It indexes a list when it
// is first searched, and copies it when it is first written to.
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
	positions index.Table
	// shared has the first position of each key that several objects have.
	shared          map[int]bool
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
	e.clusters.positions.Add(c.Namespace, c.Name, len(*list)-1, func(int) bool { return false })
}

type objectPointer[T any] interface {
	*T
	Object
}

func editIn[T any, P objectPointer[T]](e *editor, list *[]T, state *listState, key Key, spare int) (Object, bool) {
	items := *list
	is := func(key Key) func(int) bool {
		return func(i int) bool { return P(&items[i]).Metadata().Key() == key }
	}
	if !state.indexed {
		state.positions, state.indexed = index.New(len(items)+spare), true
		for i := range items {
			key := P(&items[i]).Metadata().Key()
			if first := state.positions.Add(key.Namespace, key.Name, i, is(key)); first != i {
				state.share(first)
			}
		}
	}
	i, found := state.positions.Find(key.Namespace, key.Name, is(key))
	if !found || state.shared[i] {
		return nil, found
	}
	if e.detached {
		object := items[i]
		return P(&object), true
	}
	own(list, state, spare)
	return P(&(*list)[i]), true
}

func (s *listState) share(position int) {
	if s.shared == nil {
		s.shared = make(map[int]bool)
	}
	s.shared[position] = true
}

func own[T any](list *[]T, state *listState, spare int) {
	if !state.copied {
		items := make([]T, len(*list), len(*list)+spare)
		copy(items, *list)
		*list, state.copied = items, true
	}
}
