package sim

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// world is what all parts of a simulation share: the time, the true state of the
// fleet, and what each object is going through.
type world struct {
	config     *Config
	start, now time.Time
	// skew is how far the clock that dates objects is ahead of the true time.
	skew   time.Duration
	timers timers
	// err is why the simulation has stopped.
	err error

	store      *store.Store
	maxObjects int
	// incremental says that [Config.Incremental] is in effect.
	incremental bool
	// changed lists the objects whose changes are yet to be handled.
	changed []fleet.Ref
	// watch is told of each change at once.
	watch    func(fleet.Ref, changeKind)
	underway map[fleet.Ref]operation

	// Random numbers, names and UIDs are kept apart for each owner. What happens to
	// one owner then does not depend on the others, or on the order of their plans.
	streams  map[streamKey]*rand.Rand
	counters map[fleet.Key]int
	// firstCount is above every number that an earlier simulation of the snapshot has used.
	firstCount int
}

func newWorld(s fleet.Snapshot, c *Config) *world {
	w := &world{
		config: c, start: s.Now, now: s.Now, store: store.New(s), maxObjects: baseObjects + objectsPerStarter*store.Count(&s),
		underway: make(map[fleet.Ref]operation), streams: make(map[streamKey]*rand.Rand), counters: make(map[fleet.Key]int),
	}
	w.store.NewUID, w.firstCount = w.newUID, w.store.Serial()
	if c.Faults.KeepsNames {
		w.store.KeepNames()
	}
	for object := range w.store.Peek().Objects() {
		w.changed = append(w.changed, object.Ref())
	}
	if c.KeepState {
		w.restoreUIDs(&s)
	}
	return w
}

// restoreUIDs takes back the UIDs that the store has made up, as they would move
// the times at which objects expire and change the names of new clusters.
func (w *world) restoreUIDs(given *fleet.Snapshot) {
	for _, kind := range fleet.Kinds() {
		stored, original := w.store.Peek().List(kind), given.List(kind)
		for i := range stored.Len() {
			stored.At(i).Metadata().UID = original.At(i).Metadata().UID
		}
	}
}

func (w *world) moveTo(at time.Time) {
	if at.After(w.now) {
		w.now = at
		w.store.SetNow(at.Add(w.skew))
	}
}

// clock is the time that objects are dated with.
func (w *world) clock() time.Time { return w.store.Peek().Now }

func (w *world) after(d time.Duration, fire func()) *timer { return w.timers.add(w.now.Add(d), fire) }

// fail stops the simulation, unless it has stopped already.
func (w *world) fail(kind error, format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf("%w at %s: %s", kind, w.now.UTC().Format(time.RFC3339), fmt.Sprintf(format, args...))
	}
}

// get returns an object to read before the next change, or nil.
func get[P fleet.Object](w *world, kind fleet.Kind, key fleet.Key) P {
	object, _ := w.store.Get(fleet.Ref{Kind: kind, Key: key}).(P)
	return object
}

// edit changes an object, if it exists.
func edit[P fleet.Object](w *world, ref fleet.Ref, kind changeKind, do func(P)) {
	if w.store.Get(ref) != nil {
		w.change(ref, kind, func() { do(w.store.Edit(ref).(P)) })
	}
}

func (w *world) put(object fleet.Object) { w.putAs(unexpected, object) }

func (w *world) putAs(kind changeKind, object fleet.Object) {
	w.change(object.Ref(), kind, func() { w.store.Put(object) })
	w.checkRoom(0)
}

// delete begins to delete an object, unless it is missing or that has begun.
func (w *world) delete(ref fleet.Ref) { w.deleteAs(unexpected, ref) }

func (w *world) deleteAs(kind changeKind, ref fleet.Ref) {
	if object := w.store.Get(ref); object != nil && !object.Metadata().Deleting() {
		edit(w, ref, kind, func(o fleet.Object) { o.Metadata().Deleted = w.clock() })
	}
}

// remove makes an object vanish.
func (w *world) remove(ref fleet.Ref) {
	object, kind := w.store.Get(ref), unexpected
	if object == nil {
		return
	}
	if object.Metadata().Deleting() {
		kind = removed
	}
	w.change(ref, kind, func() { w.store.Remove(ref) })
}

// change makes a change to one object that is not the planner's.
func (w *world) change(ref fleet.Ref, kind changeKind, do func()) {
	before := w.observed()
	do()
	w.notify(ref, kind)
	if before != nil {
		w.report(before, Event{Kind: Changed, Object: ref})
	}
}

// notify tells the rest of the simulation that an object has changed.
func (w *world) notify(ref fleet.Ref, kind changeKind) {
	w.recheck(ref)
	w.watch(ref, kind)
}

// recheck has an object handled as if it had changed.
func (w *world) recheck(ref fleet.Ref) { w.changed = append(w.changed, ref) }

func (w *world) checkRoom(more int) {
	if store.Count(w.store.Peek())+more > w.maxObjects {
		w.fail(ErrOverloaded, "the fleet needs more than %d objects", w.maxObjects)
	}
}

// count returns a number above all that it returned before for a key.
func (w *world) count(key fleet.Key) int {
	w.counters[key]++
	return w.firstCount + w.counters[key]
}

// newName returns a name that no object in the namespace has had. Later ones sort later.
func (w *world) newName(namespace, prefix string) string {
	return fmt.Sprintf("%s-%09d", prefix, w.count(fleet.Key{Namespace: namespace, Name: prefix}))
}

func (w *world) newUID(object fleet.Object) fleet.UID {
	owner := view.OwnerOf(object)
	return fleet.UID("sim-" + owner.Name + "-" + strconv.Itoa(w.count(owner.Key)))
}

type streamKey struct {
	purpose string
	owner   fleet.Key
}

// random returns an owner's random numbers for one purpose.
func (w *world) random(purpose string, owner fleet.Key) *rand.Rand {
	key := streamKey{purpose, owner}
	r := w.streams[key]
	if r == nil {
		r = stream(w.config.Seed, purpose+" "+owner.String())
		w.streams[key] = r
	}
	return r
}
