package forecast

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Run moves a fleet from s.Now through [Config.For], and leaves s as it was. It
// fails on a bad config, on a forecast of more than 500,000 events, and with the
// errors of the simulator.
func Run(ctx context.Context, s fleet.Snapshot, c Config) (Forecast, error) {
	if err := c.check(s.Now); err != nil {
		return Forecast{}, err
	}
	r := newRecorder(&s, &c)
	simulator, err := sim.New(c.start(s), c.world(r.plan))
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{From: s.Now, Until: s.Now.Add(c.For)}
	if err := r.runUntil(ctx, simulator, f.Until); err != nil {
		return Forecast{}, err
	}
	f.History = slices.Clip(r.history)
	end := simulator.Snapshot()
	end.Scope = s.Scope
	last := c.Planner(end)

	// Going on for one more round of every step shows which holds only wait their turn.
	count := len(r.events)
	if err := r.runUntil(ctx, simulator, f.Until.Add(sum(c.times().all()))); err != nil {
		return Forecast{}, err
	}
	f.Events = r.focus.events(r.events[:count])
	f.Holds = r.focus.holds(finalHolds(&end, &last, r.events[count:]))
	f.Problems = r.focus.problems(&s, c.Planner(s))
	f.Owners = summarize(&s, &f, r.focus, c.times())
	return f, nil
}

func sum(times []time.Duration) (total time.Duration) {
	for _, d := range times {
		total += d
	}
	return total
}

// recorder stands between the simulator and the planner. The simulator has no
// faults, so every action that the recorder sees is carried out.
type recorder struct {
	planner fleet.Planner
	focus   focus
	// existing has the objects that the forecast starts with, and owners the owner
	// of every object that has been seen.
	existing map[fleet.Ref]bool
	owners   map[fleet.Ref]fleet.Ref

	events  []Event
	history []Hold
}

func newRecorder(s *fleet.Snapshot, c *Config) *recorder {
	return &recorder{planner: c.Planner, focus: focusOn(s, c.Object), existing: view.RefsIn(s), owners: map[fleet.Ref]fleet.Ref{}}
}

func (r *recorder) runUntil(ctx context.Context, simulator *sim.Simulator, until time.Time) error {
	for {
		next, ok := simulator.Next()
		if !ok || next.After(until) {
			return simulator.RunUntil(ctx, until)
		}
		if err := simulator.RunUntil(ctx, next); err != nil {
			return err
		}
		if len(r.events) > maxEvents {
			return fmt.Errorf("the forecast has over %d events by %s; look less far ahead", maxEvents, next.UTC().Format(time.RFC3339))
		}
	}
}

// plan is the planner that the simulator calls.
func (r *recorder) plan(s fleet.Snapshot) fleet.Plan {
	plan := r.planner(s)
	for _, a := range plan.Actions {
		if !view.IsStatus(a.Kind) {
			a.UID, a.Revision, a.After = "", "", nil
			r.events = append(r.events, Event{At: s.Now, Owner: r.ownerOf(&s, &a), New: !r.existing[a.Object], Action: a})
		}
	}
	if !r.focus.object.IsZero() {
		r.noteHold(s.Now, plan.Holds)
	}
	return plan
}

// ownerOf reads the snapshot again only for an object that it has not seen yet.
func (r *recorder) ownerOf(s *fleet.Snapshot, a *fleet.Action) fleet.Ref {
	if a.Kind == fleet.Create {
		r.owners[a.Object] = a.Pool
	}
	if _, seen := r.owners[a.Object]; !seen {
		for object := range s.Objects() {
			r.owners[object.Ref()] = view.OwnerOf(object)
		}
	}
	return r.owners[a.Object]
}

// noteHold adds what holds the object in focus to its history, unless the same held it before.
func (r *recorder) noteHold(now time.Time, holds []fleet.Hold) {
	i := slices.IndexFunc(holds, r.focus.isHeldBy)
	if i < 0 {
		return
	}
	h := r.focus.narrow(holds[i])
	if n := len(r.history); n == 0 || causeOf(r.history[n-1].Hold) != causeOf(h) {
		r.history = append(r.history, Hold{At: now, Owner: r.focus.owner, Hold: h})
	}
}
