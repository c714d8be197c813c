package fleet

import "github.com/fleetplan/fleetplan/internal/index"

// scansBeforeIndex is about how many searches of a list cost as much as indexing it.
const scansBeforeIndex = 8

// editor finds the objects of a snapshot by reference. It indexes a list once it
// has been searched often, and copies it when it is first written to.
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
	searches  int
	positions index.Table
	// shared has the first position of each key that several objects have.
	shared map[int]bool
	copied bool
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
	if e.clusters.searches > scansBeforeIndex {
		e.clusters.positions.Add(c.Namespace, c.Name, len(*list)-1, func(int) bool { return false })
	}
}

type objectPointer[T any] interface {
	*T
	Object
}

func editIn[T any, P objectPointer[T]](e *editor, list *[]T, state *listState, key Key, spare int) (Object, bool) {
	items := *list
	i, shared := state.find(key, len(items), spare, func(i int) *Meta { return P(&items[i]).Metadata() })
	if i < 0 || shared {
		return nil, shared
	}
	if e.detached {
		object := items[i]
		return P(&object), true
	}
	own(list, state, spare)
	return P(&(*list)[i]), true
}

// find returns the position of a key among n objects, or -1, and whether several have it.
func (s *listState) find(key Key, n, spare int, at func(int) *Meta) (position int, shared bool) {
	if s.searches++; s.searches <= scansBeforeIndex {
		return scan(key, n, at)
	}
	if s.searches == scansBeforeIndex+1 {
		s.index(n, spare, at)
	}
	position, _ = s.positions.Find(key.Namespace, key.Name, func(i int) bool { return at(i).Key() == key })
	return position, s.shared[position]
}

func scan(key Key, n int, at func(int) *Meta) (position int, shared bool) {
	position = -1
	for i := range n {
		if meta := at(i); meta.Name == key.Name && meta.Namespace == key.Namespace {
			position, shared = i, position >= 0
		}
	}
	return position, shared
}

func (s *listState) index(n, spare int, at func(int) *Meta) {
	s.positions, s.shared = index.New(n+spare), make(map[int]bool)
	for i := range n {
		key := at(i).Key()
		if first := s.positions.Add(key.Namespace, key.Name, i, func(j int) bool { return at(j).Key() == key }); first != i {
			s.shared[first] = true
		}
	}
}

func own[T any](list *[]T, state *listState, spare int) {
	if !state.copied {
		items := make([]T, len(*list), len(*list)+spare)
		copy(items, *list)
		*list, state.copied = items, true
	}
}
