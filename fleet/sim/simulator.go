package sim

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

var (
	// ErrOverloaded stops a simulation in which more than [Config.MaxWaiting] claims
	// wait, as they do for a pool that cannot keep up. It also stops one whose fleet
	// outgrows 10,000 objects plus 100 for each that it started with, and one in which
	// over 2,000 installs of a pool fail in a row while a claim has waited over 48 hours.
	ErrOverloaded = errors.New("overloaded")
	// ErrRestless stops a simulation whose planner keeps writing while no time passes.
	ErrRestless = errors.New("the planner does not settle")
)

// followUp is how long after the end Run follows the claims that still wait.
const followUp = 24 * time.Hour

// Run simulates a fleet from s.Now to [Config.End]. It then follows the claims that
// still wait for up to a day, measuring only their waits.
func Run(ctx context.Context, s fleet.Snapshot, c Config) (Result, error) {
	if c.End.IsZero() && len(c.Arrivals) == 0 {
		return Result{}, errors.New("there are no arrivals and no end; set Config.End")
	}
	c.End = c.end()
	sim, err := New(s, c)
	if err != nil {
		return Result{}, err
	}
	err = sim.RunUntil(ctx, c.End)
	for last := c.End.Add(followUp); err == nil && len(sim.claimants.waiting) > 0 && sim.Now().Before(last); {
		next, ok := sim.Next()
		if !ok || next.After(last) {
			next = last
		}
		err = sim.RunUntil(ctx, next)
	}
	if err != nil {
		return Result{}, err
	}
	return sim.Result(), nil
}

// Simulator is a fleet at one moment of a simulation. It is for one goroutine.
// After an error it takes no more steps, and its state can still be read.
type Simulator struct {
	world      *world
	meter      *meter
	controller *controller

	// These act on the fleet besides the planner. Each answers a change of an object
	// by looking at what the object needs, so it does not matter who made the change.
	cloud     *cloud
	claimants *claimants
	machines  *machines
	nodePools *nodePools
	scheduler *scheduler
	outsiders *outsiders
}

// New returns a simulator at s.Now that has not planned yet. It leaves s as it was.
// What is under way in s, such as an install or a hold, starts afresh, and its
// claims count as arriving at s.Now.
func New(s fleet.Snapshot, c Config) (*Simulator, error) {
	if err := c.check(s.Now); err != nil {
		return nil, err
	}
	if err := checkArrivals(c.Arrivals, &s); err != nil {
		return nil, err
	}
	c.MaxWaiting = cmp.Or(c.MaxWaiting, defaultMaxWaiting)
	w, m := newWorld(s, &c), newMeter(s.Now, &c)
	sim := &Simulator{world: w, meter: m, controller: newController(w, m, s.Scope, s.Pending)}
	sim.claimants = newClaimants(w, m)
	sim.cloud = newCloud(w, m, sim.claimants)
	sim.nodePools = newNodePools(w)
	sim.machines = newMachines(w, sim.nodePools)
	sim.scheduler = newScheduler(w)
	sim.outsiders = newOutsiders(w)
	return sim, w.err
}

// Now returns the simulated time. It never goes back, though the time of a
// snapshot does under [Faults.ClockStep].
func (s *Simulator) Now() time.Time { return s.world.now }

// Snapshot returns the true state, which later steps leave as it is.
func (s *Simulator) Snapshot() fleet.Snapshot { return s.world.store.Snapshot() }

// Result returns what has been measured so far.
func (s *Simulator) Result() Result { return s.meter.result(s.Now(), s.claimants.waiting) }

// Next returns the time of the next step, which may be Now. It reports false when
// the fleet has settled: nothing will happen unless it is changed from outside.
func (s *Simulator) Next() (at time.Time, ok bool) {
	if s.controller.queue.hasWork() || len(s.world.changed) > 0 {
		return s.Now(), true
	}
	if t := s.world.timers.first(); t != nil {
		return t.at, true
	}
	return time.Time{}, false
}

// Step moves to the time of [Simulator.Next], lets all happen that is due, and
// carries out at most one plan. In a settled fleet it does nothing.
func (s *Simulator) Step() error {
	w := s.world
	at, ok := s.Next()
	if !ok || w.err != nil {
		return w.err
	}
	w.moveTo(at)
	s.react()
	for w.err == nil && w.timers.fireDue(w.now) {
		s.react()
	}
	if w.err == nil && s.controller.queue.hasWork() {
		s.controller.reconcile()
		s.react()
	}
	return w.err
}

// RunUntil takes every step up to an instant, that instant included, and moves
// there. One that has passed does nothing.
func (s *Simulator) RunUntil(ctx context.Context, until time.Time) error {
	for s.world.err == nil {
		if at, ok := s.Next(); !ok || at.After(until) {
			s.world.moveTo(until)
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.Step(); err != nil {
			return err
		}
	}
	return s.world.err
}

// Put stores a copy of an object, as a person's edit would: in place of any of
// the same name, whatever its revision. Without a UID or a creation time it keeps
// those of the one that it replaces, or gets new ones. A new claim arrives now.
func (s *Simulator) Put(object fleet.Object) { s.world.put(object) }

// Delete begins to delete an object, as a person would. One that is missing or
// being deleted is left alone.
func (s *Simulator) Delete(ref fleet.Ref) { s.world.delete(ref) }

// react handles every changed object, and those that this changes in turn. It never
// runs in the middle of a plan, where its edits would spoil the plan's revisions.
func (s *Simulator) react() {
	w := s.world
	for len(w.changed) > 0 {
		for i := 0; i < len(w.changed) && w.err == nil; i++ {
			s.handle(w.changed[i])
		}
		w.changed = w.changed[:0]
		// Node pools are resized once all changes to their nodes are known.
		s.nodePools.resize()
	}
}

func (s *Simulator) handle(ref fleet.Ref) {
	switch object := s.world.store.Get(ref).(type) {
	case nil:
		s.forget(ref)
	case *fleet.Cluster:
		s.cloud.handleCluster(object)
	case *fleet.Pool:
		s.cloud.handlePool(object)
	case *fleet.Claim:
		s.claimants.handle(object)
	case *fleet.Node:
		s.machines.handle(object)
	case *fleet.NodePool:
		s.nodePools.enqueue(object.Key())
	case *fleet.Binding:
		s.scheduler.handle(object)
	default:
		if object.Metadata().Deleting() {
			s.world.remove(ref)
		}
	}
}

func (s *Simulator) forget(ref fleet.Ref) {
	s.world.cancel(ref)
	switch ref.Kind {
	case fleet.KindCluster:
		s.meter.dropCluster(s.Now(), ref.Key)
	case fleet.KindClaim:
		s.claimants.dismiss(ref.Key)
		s.outsiders.vanishedClaim = ref.Key
	case fleet.KindNode:
		s.nodePools.forget(ref.Key)
	}
}
