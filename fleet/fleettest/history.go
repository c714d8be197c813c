package fleettest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

const (
	// settleWithin is the most steps that a fleet may take to settle once faults stop.
	settleWithin = 2000
	// watchFor is how long a fleet that the calendar keeps moving is watched once faults stop.
	watchFor = 4 * time.Hour
	// traceLength is how many of the last events an error shows.
	traceLength = 25
)

// History is a test of a planner over time, in package sim. Claims come and go,
// installs fail, and the API server and the controller misbehave. Then all that
// stops, and the fleet must settle. Start from [NewHistory].
type History struct {
	_ [0]func()
	// Inviolable must hold of the true state around every write.
	Inviolable []Invariant
	// Safety must hold around every write as far as the planner could know: of the
	// lists that it was given, with all its own writes that really landed.
	Safety []Invariant
	// Goals must hold, and Wants hold or be explained, whenever the planner has
	// nothing to do after the faults have stopped.
	Goals, Wants []Invariant
	// Faults is what goes wrong. Its Until is ignored.
	Faults sim.Faults
	// Length is how long claims arrive and faults happen. With zero there are none.
	Length time.Duration
}

// NewHistory returns four hours of every kind of fault, judged by every invariant
// of this package. That suits a planner that does all that fleetplan.Plan does.
func NewHistory() History {
	return History{
		Inviolable: Inviolable(), Safety: Safety(), Goals: Goals(), Wants: Wants(),
		Length: 4 * time.Hour,
		Faults: sim.Faults{
			Refusals: 0.05, Timeouts: 0.05, Crashes: 0.02, Lag: 3 * time.Minute,
			RestartEvery: time.Hour, EditEvery: 15 * time.Minute, DeleteEvery: 30 * time.Minute, ReuseEvery: time.Hour,
			ClockStepEvery: time.Hour, ClockStep: 5 * time.Minute,
		},
	}
}

// Check is the [Property] that the planner survives a history that starts from s.
// Which history that is follows from s.Now.
//
// Once the faults stop, the fleet must settle within 2,000 steps and leak no
// cluster. One that schedules or expiry keep moving is watched for four hours instead.
func (h History) Check(planner fleet.Planner, s fleet.Snapshot) error {
	w := &witness{History: h, calmFrom: s.Now.Add(h.Length + h.Faults.Lag + h.Faults.ClockStep + 2*fleet.PendingFor)}
	config := h.config(s)
	config.Planner, config.Observe = planner, w.observe
	simulator, err := sim.New(s, config)
	if err == nil {
		err = w.follow(simulator)
	}
	if err == nil {
		err = NoLeak(s, simulator.Snapshot())
	}
	if err != nil {
		return fmt.Errorf("%w\nthe last events:%s", err, w.trace(s.Now))
	}
	return nil
}

func (h History) config(s fleet.Snapshot) sim.Config {
	seed := uint64(s.Now.UnixNano())
	h.Faults.Until = s.Now.Add(h.Length)
	return sim.Config{
		Seed: seed, Faults: h.Faults, Arrivals: arrivals(s, h.Length, rand.New(rand.NewPCG(seed, 0))),
		Hold:    sim.Uniform(time.Minute, 90*time.Minute),
		Install: sim.Uniform(time.Minute, 40*time.Minute), Resume: sim.Uniform(0, 5*time.Minute),
		Deprovision: sim.Uniform(0, 10*time.Minute),
		Join:        sim.Uniform(0, 10*time.Minute), Drain: sim.Uniform(0, 5*time.Minute),
		Outages: []sim.Outage{{
			From: s.Now.Add(h.Length / 4), Until: s.Now.Add(h.Length / 2), Failure: fleet.Failure{Class: fleet.FailureQuota},
		}},
	}
}

// arrivals returns three claims an hour. They take after the snapshot's own, so
// that they use no feature that it does not.
func arrivals(s fleet.Snapshot, length time.Duration, random *rand.Rand) []sim.Arrival {
	var models []sim.Arrival
	for _, p := range s.Pools {
		if p.Name != "" {
			models = append(models, sim.Arrival{Pool: p.Key()})
		}
	}
	for _, c := range s.Claims {
		if find(s.Pools, c.Pool) != nil {
			models = append(models, sim.Arrival{Pool: c.Pool, Priority: c.Priority, Patience: max(c.Patience, 0), Fallbacks: c.Fallbacks})
		}
	}
	if len(models) == 0 {
		return nil
	}
	list := make([]sim.Arrival, length/(20*time.Minute))
	for i := range list {
		list[i] = models[random.IntN(len(models))]
		list[i].At = s.Now.Add(time.Duration(random.Int64N(int64(length))).Truncate(time.Second))
	}
	return list
}

// witness judges the events of one history.
type witness struct {
	History
	// calmFrom is when the last effects of the faults are over.
	calmFrom time.Time
	own      ownWrites
	// plan is being carried out, and known is what its planner could know by now.
	plan  fleet.Plan
	known fleet.Snapshot
	steps []step
}

// step is a line of the trace, not yet put into words.
type step struct {
	at     time.Time
	kind   sim.EventKind
	object fleet.Ref
	action fleet.Action
	err    error
}

func (w *witness) follow(simulator *sim.Simulator) error {
	for calm := 0; calm < settleWithin; {
		next, moving := simulator.Next()
		if !moving || next.After(w.calmFrom.Add(watchFor)) && keptMoving(simulator.Snapshot()) {
			return nil
		}
		if err := simulator.Step(); err != nil {
			return err
		}
		if next.After(w.calmFrom) {
			calm++
		}
	}
	return fmt.Errorf("the fleet has not settled %d steps after the last fault", settleWithin)
}

// keptMoving reports whether a fleet has settings under which it is right never to settle.
func keptMoving(s fleet.Snapshot) bool {
	return slices.ContainsFunc(s.Pools, func(p fleet.Pool) bool { return len(p.Schedules) > 0 || p.Expiry.MaxAge != nil || p.ServeAtOnce > 0 }) ||
		slices.ContainsFunc(s.NodePools, func(p fleet.NodePool) bool { return p.Expiry.MaxAge != nil }) ||
		slices.ContainsFunc(s.Budgets, func(b fleet.Budget) bool { return len(b.During)+len(b.Except) > 0 })
}

func (w *witness) observe(e sim.Event) error {
	if e.Kind != sim.Executed && (e.Kind != sim.Planned || len(e.Plan.Actions) > 0) {
		if len(w.steps) == 4*traceLength {
			w.steps = append(w.steps[:0], w.steps[3*traceLength:]...)
		}
		w.steps = append(w.steps, step{e.After.Now, e.Kind, e.Object, e.Action, e.Err})
	}
	switch {
	case e.Kind == sim.Planned:
		return w.planned(e)
	case e.Kind == sim.Wrote && e.Err == nil:
		return w.wrote(e)
	case e.Kind == sim.Executed:
		w.plan = fleet.Plan{}
	}
	return nil
}

func (w *witness) planned(e sim.Event) error {
	w.own.noteSeen(e.Seen, e.After)
	if len(e.Plan.Actions) > 0 {
		w.plan, w.known = e.Plan, w.own.addTo(e.Seen)
		return nil
	}
	if !e.After.Now.After(w.calmFrom) {
		return nil
	}
	if err := judge(e.Seen, e.Seen, w.Goals); err != nil {
		return fmt.Errorf("at rest, %w", err)
	}
	return Explained(w.Wants...)(func(fleet.Snapshot) fleet.Plan { return e.Plan }, e.Seen)
}

func (w *witness) wrote(e sim.Event) error {
	w.own.record(e)
	if err := judge(e.Before, e.After, w.Inviolable); err != nil {
		return err
	}
	// A write that lands late follows plans that knew more, so only the truth can judge it.
	if len(w.plan.Actions) == 0 || &w.plan.Actions[0] != &e.Plan.Actions[0] {
		return nil
	}
	before := w.known
	w.known = fleet.Apply(before, []fleet.Action{e.Action})
	if err := judge(before, w.known, w.Safety); err != nil {
		return fmt.Errorf("as far as the planner could know, %w\nit had seen the fleet %#v", err, legible(e.Seen))
	}
	return nil
}

func (w *witness) trace(start time.Time) string {
	var text strings.Builder
	for _, s := range w.steps[max(len(w.steps)-traceLength, 0):] {
		fmt.Fprintf(&text, "\n  %9s ", s.at.Sub(start).Round(time.Second))
		switch {
		case s.kind == sim.Planned:
			text.WriteString("plan")
		case s.kind == sim.Changed:
			fmt.Fprintf(&text, "%s changed", s.object)
		case s.err != nil:
			fmt.Fprintf(&text, "  %s (%v)", s.action, s.err)
		default:
			fmt.Fprintf(&text, "  %s", s.action)
		}
	}
	return text.String()
}
