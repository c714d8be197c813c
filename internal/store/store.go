// Package store is an API server in memory: it gives objects UIDs and revisions,
// and takes conditional writes. It has no clock and no randomness of its own.
package store

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// Store holds the true state of a fleet. Its revisions are decimal numbers that rise.
type Store struct {
	// NewUID, unless nil, gives the UID of each object that is added without one.
	NewUID func(fleet.Object) fleet.UID

	state  fleet.Snapshot
	tables []table
	// serial is the last number given out.
	serial int
	// vanished has the clusters whose names stay taken. It is nil unless names are kept.
	vanished map[fleet.Ref]bool
}

// New returns a store of the objects in s, which it leaves as it was. Those
// without a UID or a revision get one. Scope and Pending are dropped.
func New(s fleet.Snapshot) *Store {
	s.Scope, s.Pending = nil, nil
	st := open(s, 0)
	for object := range st.state.Objects() {
		meta := object.Metadata()
		st.serial = max(st.serial, serialOf(string(meta.UID)), serialOf(string(meta.Revision)))
	}
	for i := range st.tables {
		st.tables[i].own()
	}
	for object := range st.state.Objects() {
		st.identify(object)
	}
	return st
}

func open(s fleet.Snapshot, serial int) *Store {
	st := &Store{state: s, serial: serial}
	st.tables = newTables(&st.state)
	return st
}

// serialOf reads a revision or a UID that a store may have made, so that a store
// can carry on from another's snapshot without repeating one.
func serialOf(text string) int {
	n, err := strconv.ParseInt(strings.TrimPrefix(text, uidPrefix), 10, 48)
	if err != nil {
		return 0
	}
	return int(n)
}

// Clone returns a store that goes its own way from here. It copies no list yet.
func (st *Store) Clone() *Store { return open(st.Snapshot(), st.serial) }

// Snapshot returns the state, to keep. The next change to each list copies it.
func (st *Store) Snapshot() fleet.Snapshot {
	for i := range st.tables {
		st.tables[i].owned = false
	}
	return st.state
}

// Peek returns the state itself, to read before the next change.
func (st *Store) Peek() *fleet.Snapshot { return &st.state }

// SetNow sets the time of the state, which dates creations and deletions.
func (st *Store) SetNow(now time.Time) { st.state.Now = now }

// Serial returns a number above all that it returned before.
func (st *Store) Serial() int {
	st.serial++
	return st.serial
}

// Changes returns a number that grows with every write that changes something.
func (st *Store) Changes() int { return st.serial }

// Get returns an object to read before the next change, or nil.
func (st *Store) Get(ref fleet.Ref) fleet.Object {
	if t := st.table(ref.Kind); t != nil {
		return t.find(ref.Key)
	}
	return nil
}

// Edit gives an object a new revision and returns it, to write to before the next
// call. What the object points to is shared: replace it, never edit it. A missing
// object is nil.
func (st *Store) Edit(ref fleet.Ref) fleet.Object {
	object := st.editable(ref)
	if object != nil {
		object.Metadata().Revision = st.newRevision()
	}
	return object
}

func (st *Store) editable(ref fleet.Ref) fleet.Object {
	if t := st.table(ref.Kind); t != nil {
		t.own()
		return t.find(ref.Key)
	}
	return nil
}

// Put stores a copy of an object in place of any with its key, and returns its new
// revision. Without a UID or a creation time it keeps those of the one that it
// replaces, or gets new ones. To reuse a name, call [Store.Remove] first.
func (st *Store) Put(object fleet.Object) fleet.Revision {
	ref := object.Ref()
	uid, created := fleet.UID(""), st.state.Now
	if old := st.Get(ref); old != nil {
		uid, created = old.Metadata().UID, old.Metadata().Created
	}
	stored := st.table(ref.Kind).put(object)
	meta := stored.Metadata()
	if meta.UID == "" {
		meta.UID = uid
	}
	if meta.Created.IsZero() {
		meta.Created = created
	}
	meta.Revision = ""
	st.identify(stored)
	return meta.Revision
}

// Remove makes an object vanish, whatever its finalizers.
func (st *Store) Remove(ref fleet.Ref) {
	if t := st.table(ref.Kind); t != nil {
		t.remove(ref.Key)
	}
	if st.vanished != nil && ref.Kind == fleet.KindCluster {
		st.vanished[ref] = true
	}
}

// KeepNames makes the store refuse to create a cluster with the name of one that has vanished.
func (st *Store) KeepNames() { st.vanished = make(map[fleet.Ref]bool) }

// Adopt makes an object what it is in the snapshot of another store, with the
// revision that it has there. It removes one that the snapshot lacks.
func (st *Store) Adopt(from *fleet.Snapshot, ref fleet.Ref) {
	object := Find(from, ref)
	if object == nil {
		st.Remove(ref)
		return
	}
	st.Put(object)
	if revision := object.Metadata().Revision; revision != "" {
		st.editable(ref).Metadata().Revision = revision
		st.serial = max(st.serial, serialOf(string(revision)))
	}
}

// Write carries out an action of a plan that was made at planned, and returns the
// object's revision. Every error wraps [fleet.ErrRefused].
//
// As in Kubernetes, a write that changes nothing keeps the revision, and a deleted
// claim vanishes as soon as it has no finalizer. An Assign adds the finalizer, as
// a caller must. Any other deleted object stays until [Store.Remove].
func (st *Store) Write(a fleet.Action, planned time.Time) (fleet.Revision, error) {
	object := st.editable(a.Object)
	if cause := refusal(&a, object); cause != "" {
		return "", fmt.Errorf("%w: %s", fleet.ErrRefused, cause)
	}
	if a.Kind == fleet.Create && st.vanished[a.Object] {
		return "", fmt.Errorf("%w: the name has been used", fleet.ErrRefused)
	}
	if a.Kind == fleet.Create {
		created := fleet.Apply(fleet.Snapshot{Now: st.state.Now}, []fleet.Action{a})
		return st.Put(created.List(a.Object.Kind).At(0)), nil
	}
	now := planned
	if a.Kind == fleet.Delete {
		now = st.state.Now
	}
	changed := fleet.ApplyTo(object, a, now)
	claim, isClaim := object.(*fleet.Claim)
	if isClaim && a.Kind == fleet.Assign && !claim.Finalizer {
		claim.Finalizer, changed = true, true
	}
	if isClaim && claim.Deleting() && !claim.Finalizer {
		st.Remove(a.Object)
		return st.newRevision(), nil
	}
	if changed {
		object.Metadata().Revision = st.newRevision()
	}
	return object.Metadata().Revision, nil
}

// refusal says why an action cannot be written to the object that has its name, if it cannot.
func refusal(a *fleet.Action, object fleet.Object) string {
	switch {
	case a.Kind == fleet.Create && a.Object.Kind != fleet.KindCluster && a.Object.Kind != fleet.KindNode:
		return "only clusters and nodes can be created"
	case a.Kind == fleet.Create && object != nil:
		return "the name is taken"
	case a.Kind == fleet.Create:
		return ""
	case object == nil:
		return "the object is missing"
	case a.UID != "" && a.UID != object.Metadata().UID:
		return "another object has the name now"
	case a.Revision != "" && a.Revision != object.Metadata().Revision:
		return "the object has changed"
	}
	return ""
}

// uidPrefix begins the UIDs that a store invents.
const uidPrefix = "sim-"

// identify gives an object the UID and the revision that it lacks.
func (st *Store) identify(object fleet.Object) {
	meta := object.Metadata()
	switch {
	case meta.UID != "":
	case st.NewUID != nil:
		meta.UID = st.NewUID(object)
	default:
		meta.UID = fleet.UID(uidPrefix + strconv.Itoa(st.Serial()))
	}
	if meta.Revision == "" {
		meta.Revision = st.newRevision()
	}
}

func (st *Store) newRevision() fleet.Revision { return fleet.Revision(strconv.Itoa(st.Serial())) }
