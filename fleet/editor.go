package fleet

import "slices"

// editor finds the objects that some actions name. It copies a list before the first write to it.
type editor struct {
	snapshot Snapshot
	// positions says where each of the named objects is. It is nil if each is searched for.
	positions map[Kind]map[Key]int
	detached  []Kind
}

// The positions of objects that cannot be written to.
const (
	notListed   = -1
	listedTwice = -2
)

// fewNames is how many searches of a list cost no more than to hash its keys once.
// BenchmarkRun of package sim shows the difference.
const fewNames = 8

// newEditor prepares to find the n objects that ref names.
func newEditor(s Snapshot, n int, ref func(i int) Ref) *editor {
	e := &editor{snapshot: s}
	if n <= fewNames {
		return e
	}
	e.positions = make(map[Kind]map[Key]int)
	for i := range n {
		wanted := ref(i)
		if e.positions[wanted.Kind] == nil {
			e.positions[wanted.Kind] = make(map[Key]int)
		}
		e.positions[wanted.Kind][wanted.Key] = notListed
	}
	for kind, positions := range e.positions {
		locate(e.snapshot.List(kind), positions)
	}
	return e
}

// locate fills in the positions of the keys that are in the map, with one scan of the list.
func locate(list List, positions map[Key]int) {
	for i := range list.Len() {
		key := list.At(i).Metadata().Key()
		if position, wanted := positions[key]; position == notListed {
			positions[key] = i
		} else if wanted {
			positions[key] = listedTwice
		}
	}
}

// position says where an object is. It gives neither of two that share a name, since
// a choice between them would depend on their order.
func (e *editor) position(ref Ref) int {
	if e.positions != nil {
		return e.positions[ref.Kind][ref.Key]
	}
	list := e.snapshot.List(ref.Kind)
	first := list.Index(ref.Key)
	if first != notListed && list.field.index(list.snapshot, ref.Key, first+1) != notListed {
		return listedTwice
	}
	return first
}

// add appends an object that is not listed.
func (e *editor) add(object Object) {
	ref := object.Ref()
	list := e.writable(ref.Kind)
	list.Replace(list.Len(), list.Len(), object)
	if e.positions != nil {
		e.positions[ref.Kind][ref.Key] = list.Len() - 1
	}
}

// writable returns a list that is safe to write to.
func (e *editor) writable(kind Kind) List {
	list := e.snapshot.List(kind)
	if !slices.Contains(e.detached, kind) {
		list.Detach()
		e.detached = append(e.detached, kind)
	}
	return list
}
