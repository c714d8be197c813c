package fleet

import "slices"

// List is one list of a [Snapshot], for code that treats all kinds alike, such as
// a store in memory. It reads and writes the snapshot itself. Copies of a snapshot
// share their lists, so call [List.Detach] before you write to one.
type List struct {
	snapshot *Snapshot
	field    field
}

// Len returns the number of objects.
func (l List) Len() int {
	if l.field == nil {
		return 0
	}
	return l.field.len(l.snapshot)
}

// At points at the object in position i.
func (l List) At(i int) Object { return l.field.at(l.snapshot, i) }

// Index returns the position of the first object with a key, or -1.
func (l List) Index(key Key) int {
	if l.field == nil {
		return -1
	}
	return l.field.index(l.snapshot, key, 0)
}

// Replace puts copies of the objects in the place of those from position i up to
// j, as [slices.Replace] does. The objects must be of the list's kind. Of several
// sizing policies, the last stays.
func (l List) Replace(i, j int, objects ...Object) { l.field.replace(l.snapshot, i, j, objects) }

// Detach gives the snapshot its own copy of the list. What the objects point to,
// such as their conditions, is still shared.
func (l List) Detach() { l.field.detach(l.snapshot) }

// Share makes the list the same as that of another snapshot, without copying it.
func (l List) Share(from *Snapshot) { l.field.share(l.snapshot, from) }

// field is the field of Snapshot that holds one kind of object.
type field interface {
	len(s *Snapshot) int
	at(s *Snapshot, i int) Object
	index(s *Snapshot, key Key, from int) int
	replace(s *Snapshot, i, j int, objects []Object)
	detach(s *Snapshot)
	share(to, from *Snapshot)
	newObject() Object
	clone(object Object) Object
}

type objectPointer[T any] interface {
	*T
	Object
}

// sliceField is a field that is a slice of objects.
type sliceField[T any, P objectPointer[T]] func(*Snapshot) *[]T

func listField[T any, P objectPointer[T]](in func(*Snapshot) *[]T) field {
	return sliceField[T, P](in)
}

func (in sliceField[T, P]) len(s *Snapshot) int          { return len(*in(s)) }
func (in sliceField[T, P]) at(s *Snapshot, i int) Object { return P(&(*in(s))[i]) }
func (in sliceField[T, P]) detach(s *Snapshot)           { *in(s) = slices.Clone(*in(s)) }
func (in sliceField[T, P]) share(to, from *Snapshot)     { *in(to) = *in(from) }
func (sliceField[T, P]) newObject() Object               { return P(new(T)) }

func (sliceField[T, P]) clone(object Object) Object {
	value := *object.(P)
	return P(&value)
}

func (in sliceField[T, P]) index(s *Snapshot, key Key, from int) int {
	list := *in(s)
	for i := from; i < len(list); i++ {
		if meta := P(&list[i]).Metadata(); meta.Name == key.Name && meta.Namespace == key.Namespace {
			return i
		}
	}
	return -1
}

func (in sliceField[T, P]) replace(s *Snapshot, i, j int, objects []Object) {
	// One object is the usual case, and then needs no allocation.
	values := slices.Grow(make([]T, 0, 1), len(objects))
	for _, object := range objects {
		values = append(values, *object.(P))
	}
	*in(s) = slices.Replace(*in(s), i, j, values...)
}

// sizingField is [Snapshot.Sizing], seen as a list.
type sizingField struct{}

func (sizingField) at(s *Snapshot, _ int) Object { return s.Sizing }
func (sizingField) share(to, from *Snapshot)     { to.Sizing = from.Sizing }
func (sizingField) newObject() Object            { return &Sizing{} }

func (sizingField) len(s *Snapshot) int {
	if s.Sizing == nil {
		return 0
	}
	return 1
}

func (sizingField) clone(object Object) Object {
	value := *object.(*Sizing)
	return &value
}

func (sizingField) index(s *Snapshot, key Key, from int) int {
	if from > 0 || s.Sizing == nil || s.Sizing.Key() != key {
		return -1
	}
	return 0
}

func (f sizingField) replace(s *Snapshot, i, j int, objects []Object) {
	if j > i {
		s.Sizing = nil
	}
	if len(objects) > 0 {
		s.Sizing = f.clone(objects[len(objects)-1]).(*Sizing)
	}
}

func (f sizingField) detach(s *Snapshot) {
	if s.Sizing != nil {
		s.Sizing = f.clone(s.Sizing).(*Sizing)
	}
}
