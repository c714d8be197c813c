package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

var (
	// ErrOverloaded stops a simulation that passes [Config.MaxWaiting], as one does
	// whose pool cannot keep up with its claims, or has over 10,000 objects at once.
	// So does a pool in which over 2,000 installs in a row fail while a claim has
	// waited for more than 48 hours.
	ErrOverloaded = errors.New("overloaded")
	// ErrRestless stops a simulation whose planner keeps writing while no time passes.
	ErrRestless = errors.New("the planner does not settle")
)

const (
	// followUp is how long after the end Run follows the claims that still wait.
	followUp = 24 * time.Hour
	// maxRounds is the most plans at one instant. Where nothing takes time, a
	// queue of claims needs a few for each.
	maxRounds = 10_000
)

// Run simulates a fleet from s.Now to [Config.End]. It then follows the claims that
// still wait for up to a day, measuring only their waits.
func Run(ctx context.Context, s fleet.Snapshot, c Config) (Result, error) {
	defer runtime.KeepAlive(ballast(len(c.Arrivals), 1))
	return run(ctx, s, c)
}

func run(ctx context.Context, s fleet.Snapshot, c Config) (Result, error) {
	if c.End.IsZero() {
		if len(c.Arrivals) == 0 {
			return Result{}, errors.New("there are no arrivals and no end; set Config.End")
		}
		c.End = slices.MaxFunc(c.Arrivals, compareArrivals).At
	}
	sim, err := New(s, c)
	if err != nil {
		return Result{}, err
	}
	err = sim.RunUntil(ctx, c.End)
	for last := c.End.Add(followUp); err == nil && len(sim.waiting) > 0 && sim.now.Before(last); {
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
	config Config
	now    time.Time
	store  *store.Store
	agenda agenda
	ledger ledger
	err    error

	world
	controller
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
	sim := &Simulator{config: c, now: s.Now, store: store.New(s), ledger: newLedger(s.Now, &c)}
	sim.startController(s.Scope, s.Pending)
	sim.startWorld()
	sim.startFaults()
	return sim, sim.err
}

// Now returns the simulated time. It never goes back, though the time of a
// snapshot does under [Faults.ClockStep].
func (s *Simulator) Now() time.Time { return s.now }

// Snapshot returns the true state, which later steps leave as it is.
func (s *Simulator) Snapshot() fleet.Snapshot { return s.store.Snapshot() }

// Result returns what has been measured so far.
func (s *Simulator) Result() Result { return s.ledger.result(s.now, s.waiting) }

// Next returns the time of the next step, which may be Now. It reports false when
// the fleet has settled: nothing will happen unless it is changed from outside.
func (s *Simulator) Next() (at time.Time, ok bool) {
	if s.mustPlan || len(s.touched) > 0 {
		return s.now, true
	}
	at = s.wakeAt
	if t := s.agenda.first(); t != nil && (at.IsZero() || t.at.Before(at)) {
		at = t.at
	}
	return at, !at.IsZero()
}

// Step moves to the time of [Simulator.Next], lets all happen that is due, and
// carries out at most one plan. In a settled fleet it does nothing.
func (s *Simulator) Step() error {
	at, ok := s.Next()
	if !ok || s.err != nil {
		return s.err
	}
	s.moveTo(at)
	s.react()
	for s.err == nil && s.agenda.fireDue(s.now) {
		s.react()
	}
	if s.err == nil && (s.mustPlan || s.now.Equal(s.wakeAt)) {
		s.plan()
		s.react()
	}
	return s.err
}

// RunUntil takes every step up to an instant, that instant included, and moves
// there. One that has passed does nothing.
func (s *Simulator) RunUntil(ctx context.Context, until time.Time) error {
	for s.err == nil {
		if at, ok := s.Next(); !ok || at.After(until) {
			s.moveTo(until)
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		s.err = s.Step()
	}
	return s.err
}

// Put stores a copy of an object, as a person's edit would: in place of any of
// the same name, whatever its revision. Without a UID or a creation time it keeps
// those of the one that it replaces, or gets new ones. A new claim arrives now.
func (s *Simulator) Put(object fleet.Object) {
	s.change(object.Ref(), func() { s.store.Put(object) })
	s.checkRoom(0)
}

// Delete begins to delete an object, as a person would. One that is missing or
// being deleted is left alone.
func (s *Simulator) Delete(ref fleet.Ref) {
	if object := s.store.Get(ref); object != nil && !object.Metadata().Deleting() {
		edit(s, ref, func(o fleet.Object) { o.Metadata().Deleted = s.clock() })
	}
}

func (s *Simulator) moveTo(at time.Time) {
	if at.After(s.now) {
		s.now, s.rounds = at, 0
		s.store.SetNow(at.Add(s.skew))
	}
}

// clock is the time that objects are dated with.
func (s *Simulator) clock() time.Time { return s.store.Peek().Now }

func (s *Simulator) after(d time.Duration, fire func()) *timer {
	return s.agenda.add(s.now.Add(d), fire)
}

// fail stops the simulation, unless it has stopped already.
func (s *Simulator) fail(kind error, format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%w at %s: %s", kind, s.now.UTC().Format(time.RFC3339), fmt.Sprintf(format, args...))
	}
}
