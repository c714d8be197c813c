package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

// shortestFailure keeps a loop of failing and retrying from stopping time.
const shortestFailure = time.Minute

// world is all that acts on the fleet besides the planner: clouds, other
// controllers and claimants. It answers each change of an object by looking at
// what the object now needs, so it does not matter who made the change.
type world struct {
	// touched lists the changed objects that it has yet to look at. It does not look
	// in the middle of a plan, where its edits would spoil the plan's revisions.
	touched []fleet.Ref
	// tended is the position in touched that it is looking at.
	tended   int
	underway map[fleet.Ref]process
	// claimants has every claim that is not deleted, and waiting those not served yet.
	claimants, waiting map[fleet.Key]*claimant
	// futile counts the failed installs of each pool toward maxFutile.
	futile map[fleet.Key]int

	holds, patiences, installs, failures, resumes, deprovisions, joins, drains *rand.Rand
}

// process is what one object is going through.
type process struct {
	phase phase
	uid   fleet.UID
	end   *timer
}

type phase int

const (
	starting phase = iota + 1
	waking
	failed
	leaving
)

func (s *Simulator) startWorld() {
	seed := s.config.Seed
	s.world = world{
		underway: make(map[fleet.Ref]process), futile: make(map[fleet.Key]int),
		claimants: make(map[fleet.Key]*claimant), waiting: make(map[fleet.Key]*claimant),
		holds: stream(seed, "holds"), patiences: stream(seed, "patiences"),
		installs: stream(seed, "installs"), failures: stream(seed, "failures"),
		resumes: stream(seed, "resumes"), deprovisions: stream(seed, "deprovisions"),
		joins: stream(seed, "joins"), drains: stream(seed, "drains"),
	}
	for object := range store.Objects(s.store.Peek()) {
		s.touched = append(s.touched, object.Ref())
	}
	s.checkRoom(0)
	s.awaitArrivals(inOrder(s.config.Arrivals))
}

// change makes a change to one object that is not the planner's.
func (s *Simulator) change(ref fleet.Ref, do func()) {
	before := s.observed()
	do()
	s.touch(ref)
	if before != nil {
		s.report(before, Event{Kind: Changed, Object: ref})
	}
}

// touch tells the world and the controller that an object has changed.
func (s *Simulator) touch(ref fleet.Ref) {
	s.touched = append(s.touched, ref)
	s.publish(ref.Kind)
}

func (s *Simulator) checkRoom(more int) {
	if store.Count(s.store.Peek())+more > maxObjects {
		s.fail(ErrOverloaded, "the fleet needs more than %d objects", maxObjects)
	}
}

// get returns an object to read before the next change, or nil.
func get[P fleet.Object](s *Simulator, kind fleet.Kind, key fleet.Key) P {
	object, _ := s.store.Get(fleet.Ref{Kind: kind, Key: key}).(P)
	return object
}

// edit changes an object, if it exists.
func edit[P fleet.Object](s *Simulator, ref fleet.Ref, do func(P)) {
	if s.store.Get(ref) != nil {
		s.change(ref, func() { do(s.store.Edit(ref).(P)) })
	}
}

// remove makes an object vanish.
func (s *Simulator) remove(ref fleet.Ref) {
	s.change(ref, func() { s.store.Remove(ref) })
}

// react looks at every changed object, and at those that this changes in turn.
func (s *Simulator) react() {
	for s.tended = 0; s.tended < len(s.touched) && s.err == nil; s.tended++ {
		s.tend(s.touched[s.tended])
	}
	s.touched = s.touched[:0]
}

func (s *Simulator) tend(ref fleet.Ref) {
	switch object := s.store.Get(ref).(type) {
	case nil:
		s.forget(ref)
	case *fleet.Cluster:
		s.tendCluster(object)
	case *fleet.Claim:
		s.tendClaim(object)
	case *fleet.Pool:
		s.tendPool(object)
	case *fleet.Node:
		s.tendNode(object)
	case *fleet.NodePool:
		s.tendNodePool(object)
	case *fleet.Binding:
		s.tendBinding(object)
	default:
		if object.Metadata().Deleting() {
			s.remove(ref)
		}
	}
}

func (s *Simulator) forget(ref fleet.Ref) {
	s.rest(ref)
	s.noteVanished(ref)
	switch ref.Kind {
	case fleet.KindCluster:
		s.ledger.dropCluster(s.now, ref.Key)
	case fleet.KindClaim:
		s.dismiss(ref.Key)
	}
}

// entering reports whether an object has yet to begin a phase.
func (s *Simulator) entering(object fleet.Object, p phase) bool {
	current := s.underway[object.Ref()]
	return current.phase != p || current.uid != object.Metadata().UID
}

// begin starts a phase that ends with done, in place of whatever the object was going through.
func (s *Simulator) begin(object fleet.Object, p phase, takes time.Duration, done func(fleet.Ref)) {
	ref := object.Ref()
	s.rest(ref)
	s.underway[ref] = process{phase: p, uid: object.Metadata().UID, end: s.after(takes, func() {
		delete(s.underway, ref)
		done(ref)
	})}
}

func (s *Simulator) rest(ref fleet.Ref) {
	if p, found := s.underway[ref]; found {
		p.end.stop()
		delete(s.underway, ref)
	}
}

// attempt returns how an install or a launch that starts now will fail, if it
// will, and how long it lasts, given what a good one takes.
func (s *Simulator) attempt(pool fleet.Key, version string, takes time.Duration) (*fleet.Failure, time.Duration) {
	for i := range s.config.Outages {
		if o := &s.config.Outages[i]; o.covers(s.now, pool, version) {
			failure := o.Failure
			return &failure, max(cmp.Or(o.FailAfter, takes), shortestFailure)
		}
	}
	return nil, takes
}

// newName returns a name that no object has had. Later ones sort later.
func (s *Simulator) newName(prefix string) string {
	return fmt.Sprintf("%s-%09d", prefix, s.store.Serial())
}
