package fleettest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

const (
	// settleWithin is the most steps that a fleet may take to settle once faults stop.
	settleWithin = 2000
	// watchFor is how long a fleet that is right to keep moving is watched once faults
	// stop. The harm tests get watchHarmsFor, as some harm shows only after hours.
	watchFor      = 4 * time.Hour
	watchHarmsFor = 8 * time.Hour
	// forGood is the time between the last looks that the harm tests take at a fleet that has settled.
	forGood = 7 * 24 * time.Hour
)

// witness judges the events of one history.
type witness struct {
	History
	world sim.Config
	// calmFrom is when the last effects of the faults are over.
	calmFrom time.Time
	harms    []func(sim.Event) error
	own      ownWrites
	spent    rateLog
	trace    trace
	// known is what the planner could know by now, during a plan.
	known fleet.Snapshot
	// last is the latest plan that was carried out, and wrote whether any of it reached the store.
	last  sim.Event
	wrote bool
}

// witness runs a simulation and judges it.
func (h History) witness(world sim.Config, start fleet.Snapshot) error {
	calmFrom := start.Now.Add(h.Length + h.Faults.Lag + h.Faults.ClockStep + 2*fleet.PendingFor)
	w := &witness{
		History: h, world: world, spent: rateLog{}, calmFrom: calmFrom,
		trace: trace{start: start.Now, calmFrom: calmFrom, repeats: make(map[repeatedWrite]int)},
	}
	for _, harm := range h.Harms {
		w.harms = append(w.harms, harm(world))
	}
	if err := w.run(start); err != nil {
		return fmt.Errorf("%w\nthe last events:%s", err, &w.trace)
	}
	return nil
}

func (w *witness) run(start fleet.Snapshot) error {
	w.world.Observe = w.observe
	simulator, err := sim.New(start, w.world)
	if err != nil {
		return err
	}
	if err := w.follow(simulator); err != nil {
		return err
	}
	end := bothEnds(simulator.Snapshot())
	end.Scope = start.Scope
	if next, moving := simulator.Next(); moving {
		err = w.lookAgain(end, next)
	} else {
		err = w.settled(end)
	}
	if err != nil {
		return err
	}
	return NoLeak(bothEnds(start), end)
}

func (w *witness) follow(simulator *sim.Simulator) error {
	watchUntil := w.calmFrom.Add(watchFor)
	if len(w.harms) > 0 {
		watchUntil = w.calmFrom.Add(watchHarmsFor)
	}
	for calm := 0; calm < settleWithin; {
		next, moving := simulator.Next()
		if !moving || next.After(watchUntil) && w.mayKeepMoving(simulator.Snapshot()) {
			return nil
		}
		if err := simulator.Step(); err != nil {
			return err
		}
		// A controller may look again as often as it likes, so long as it writes nothing.
		if next.After(w.calmFrom) && (w.world.Controller == nil || w.wrote || next.After(watchUntil)) {
			calm++
		}
	}
	if w.outageNeverEnds() {
		return nil
	}
	return fmt.Errorf("the fleet has not settled %d steps after the last fault: %s", settleWithin, w.trace.recurring())
}

// mayKeepMoving reports whether it is right for a fleet never to settle: its settings
// follow the calendar or time every install out, an outage never ends, or a controller only looks again now and then.
func (w *witness) mayKeepMoving(s fleet.Snapshot) bool {
	restless := func(p fleet.Pool) bool {
		return len(p.Schedules) > 0 || p.Expiry.MaxAge != nil || p.ServeAtOnce > 0 || impatient(&p)
	}
	return slices.ContainsFunc(s.Pools, restless) ||
		slices.ContainsFunc(s.NodePools, func(p fleet.NodePool) bool { return p.Expiry.MaxAge != nil }) ||
		slices.ContainsFunc(s.Budgets, func(b fleet.Budget) bool { return len(b.During)+len(b.Except) > 0 }) ||
		w.outageNeverEnds() || w.world.Controller != nil && s.Now.Sub(w.trace.lastChange()) > time.Hour
}

func (w *witness) outageNeverEnds() bool {
	return slices.ContainsFunc(w.world.Outages, func(o sim.Outage) bool { return o.Until.IsZero() })
}

// settled judges a fleet that has come to a stop, which it may do while faults still last.
func (w *witness) settled(end fleet.Snapshot) error {
	last := w.last
	if w.world.Planner != nil {
		last.Seen, last.Plan = end, w.world.Planner(end)
	}
	if err := w.atRest(last.Plan, last.Seen); err != nil {
		return err
	}
	// The first look finds what time alone has made wrong, and the second that it lasts.
	return cmp.Or(w.lookAgain(end, end.Now.Add(forGood)), w.lookAgain(end, end.Now.Add(2*forGood)))
}

// lookAgain shows the harm tests that the fleet is still as it was at a later time.
func (w *witness) lookAgain(s fleet.Snapshot, at time.Time) error {
	s.Now = at
	again := w.last
	again.Before, again.After = s, s
	return inTurn(w.harms...)(again)
}

func (w *witness) observe(e sim.Event) error {
	if err := w.trace.add(e); err != nil {
		return err
	}
	if w.Observe != nil {
		if err := w.Observe(e); err != nil {
			return err
		}
	}
	e.Before, e.After, e.Seen = bothEnds(e.Before), bothEnds(e.After), bothEnds(e.Seen)
	if err := inTurn(w.harms...)(e); err != nil {
		return err
	}
	switch e.Kind {
	case sim.Planned:
		w.own.noteSeen(e.Seen, e.After)
		w.known, w.wrote = bothEnds(w.own.addTo(e.Seen)), false
	case sim.Wrote:
		w.wrote = true
		if e.Err == nil {
			return w.judgeWrite(e)
		}
	case sim.Executed:
		w.last = e
		if !w.wrote && len(e.Plan.Actions) == 0 && e.After.Now.After(w.calmFrom) {
			return w.atRest(e.Plan, e.Seen)
		}
	}
	return nil
}

func (w *witness) atRest(plan fleet.Plan, s fleet.Snapshot) error {
	if len(plan.Actions) > 0 {
		return fmt.Errorf("nothing wakes the planner, which has yet to do this:%s", lines(plan.Actions))
	}
	if err := judge(s, s, w.Goals); err != nil {
		return fmt.Errorf("at rest, %w", err)
	}
	return Explained(w.Wants...)(func(fleet.Snapshot) fleet.Plan { return plan }, s)
}

func (w *witness) judgeWrite(e sim.Event) error {
	w.own.record(e)
	if err := judge(e.Before, e.After, w.Inviolable); err != nil {
		return err
	}
	if err := w.spent.add(e.Seen, e.Action, w.Faults.ClockStep); err != nil {
		return err
	}
	// A write that lands late follows plans that knew more, so only the truth can judge it.
	if e.Late {
		return nil
	}
	before := w.known
	w.known = bothEnds(fleet.Apply(before, []fleet.Action{e.Action}))
	if err := judge(before, withDeletesListed(w.known, e.Action), w.Safety); err != nil {
		return fmt.Errorf("as far as the planner could know, %w\nit had seen the fleet %#v", err, printable(e.Seen))
	}
	return nil
}
