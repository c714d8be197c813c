// Package store is an API server in memory: it gives objects UIDs and revisions,
// and takes conditional writes. It has no clock and no randomness of its own.
//
// Finding an object scans its list, which costs less than the plan that follows
// any change.
package store

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// stampPrefix begins the UIDs and revisions that a store invents.
const stampPrefix = "sim-"

// Store holds the true state of a fleet.
type Store struct {
	state fleet.Snapshot
	// serial is the last number given out.
	serial int
	// owned marks the lists that nobody else has, which are edited in place.
	owned [len(lists)]bool
}

// New returns a store of the objects in s, which it leaves as it was. Those
// without a UID or a revision get one. Scope and Pending are dropped.
func New(s fleet.Snapshot) *Store {
	s.Scope, s.Pending = nil, nil
	st := &Store{state: s}
	for object := range Objects(&st.state) {
		meta := object.Metadata()
		st.serial = max(st.serial, serialOf(string(meta.UID)), serialOf(string(meta.Revision)))
	}
	for i := range lists {
		st.own(i)
	}
	for object := range Objects(&st.state) {
		st.identify(object.Metadata())
	}
	return st
}

// serialOf lets a store carry on from another's snapshot without repeating a stamp.
func serialOf(stamp string) int {
	digits, ours := strings.CutPrefix(stamp, stampPrefix)
	if n, err := strconv.Atoi(digits); ours && err == nil {
		return n
	}
	return 0
}

// Clone returns a store that goes its own way from here. It copies no list yet.
func (st *Store) Clone() *Store { return &Store{state: st.Snapshot(), serial: st.serial} }

// Snapshot returns the state, to keep. The next change to each list copies it.
func (st *Store) Snapshot() fleet.Snapshot {
	clear(st.owned[:])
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
func (st *Store) Get(ref fleet.Ref) fleet.Object { return Find(&st.state, ref) }

// Edit gives an object a new revision and returns it, to write to before the next
// call. What the object points to is shared: replace it, never edit it. A missing
// object is nil.
func (st *Store) Edit(ref fleet.Ref) fleet.Object {
	object := st.editable(ref)
	if object != nil {
		object.Metadata().Revision = fleet.Revision(st.stamp())
	}
	return object
}

func (st *Store) editable(ref fleet.Ref) fleet.Object {
	if i := position(ref.Kind); i >= 0 {
		return st.own(i).find(&st.state, ref.Key)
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
	meta := st.own(position(ref.Kind)).put(&st.state, object).Metadata()
	if meta.UID == "" {
		meta.UID = uid
	}
	if meta.Created.IsZero() {
		meta.Created = created
	}
	meta.Revision = ""
	st.identify(meta)
	return meta.Revision
}

// Remove makes an object vanish, whatever its finalizers.
func (st *Store) Remove(ref fleet.Ref) {
	if st.Get(ref) != nil {
		st.own(position(ref.Kind)).remove(&st.state, ref.Key)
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
	if a.Kind == fleet.Create {
		created := fleet.Apply(fleet.Snapshot{Now: st.state.Now}, []fleet.Action{a})
		return st.Put(&created.Clusters[0]), nil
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
		return fleet.Revision(st.stamp()), nil
	}
	if changed {
		object.Metadata().Revision = fleet.Revision(st.stamp())
	}
	return object.Metadata().Revision, nil
}

// refusal says why an action cannot be written to the object that has its name, if it cannot.
func refusal(a *fleet.Action, object fleet.Object) string {
	switch {
	case a.Kind == fleet.Create && a.Object.Kind != fleet.KindCluster:
		return "only clusters can be created"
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

func (st *Store) identify(meta *fleet.Meta) {
	if meta.UID == "" {
		meta.UID = fleet.UID(st.stamp())
	}
	if meta.Revision == "" {
		meta.Revision = fleet.Revision(st.stamp())
	}
}

func (st *Store) stamp() string {
	var text [32]byte
	return string(strconv.AppendInt(append(text[:0], stampPrefix...), int64(st.Serial()), 10))
}

// own returns a list that is safe to edit in place.
func (st *Store) own(i int) list {
	if !st.owned[i] {
		lists[i].detach(&st.state)
		st.owned[i] = true
	}
	return lists[i]
}
