package sim

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// retryAfter is how long the controller waits to plan again after a failed write.
const retryAfter = 5 * time.Second

// controller is the planner's caller. It does the duties that package fleet lists.
type controller struct {
	scope   []fleet.Ref
	pending []fleet.Pending
	// mustPlan says that it has seen a change since its last plan. Otherwise it sleeps until wakeAt.
	mustPlan bool
	wakeAt   time.Time
	// rounds counts the plans made at this instant.
	rounds int

	unreliable
}

// decision is a plan with what it was made from.
type decision struct {
	seen fleet.Snapshot
	plan fleet.Plan
}

func (s *Simulator) startController(scope []fleet.Ref, pending []fleet.Pending) {
	s.scope, s.pending, s.mustPlan = scope, pending, true
}

// view returns the snapshot that the controller would plan on now.
func (s *Simulator) view() fleet.Snapshot {
	seen := *s.store.Peek()
	if s.cache != nil {
		seen = s.cache.lists
	}
	seen.Now, seen.Scope, seen.Pending = s.clock(), s.scope, s.pending
	s.pending = seen.Outstanding()
	seen.Pending = s.pending
	return seen
}

func (s *Simulator) plan() {
	before := s.observed()
	d := decision{seen: s.view()}
	d.plan = s.config.Planner(d.seen)
	s.ledger.countPlan(&d.plan)
	s.mustPlan, s.wakeAt = false, time.Time{}
	if d.plan.WakeAt.After(d.seen.Now) {
		s.wakeAt = d.plan.WakeAt.Add(-s.skew)
	}
	if before != nil {
		s.report(before, Event{Kind: Planned, Seen: d.seen, Plan: d.plan})
	}
	err := s.execute(&d)
	if before != nil {
		s.report(before, Event{Kind: Executed, Seen: d.seen, Plan: d.plan, Err: err})
	}
}

func (s *Simulator) execute(d *decision) error {
	if len(d.plan.Actions) == 0 {
		return nil
	}
	if s.rounds++; s.rounds > maxRounds {
		s.fail(ErrRestless, "%d plans in a row have actions, the last %q", maxRounds, d.plan.Actions[0])
	}
	s.checkRoom(countCreates(d.plan.Actions))
	// A planner need not date its plan, and Execute dates the pending writes by it.
	d.plan.Now = d.seen.Now
	sent, err := fleet.Execute(d.plan, func(a fleet.Action) (fleet.Revision, error) {
		if s.err != nil {
			return "", fleet.ErrRefused
		}
		return s.send(&a, d)
	})
	if retry := s.now.Add(retryAfter); err != nil && (s.wakeAt.IsZero() || retry.Before(s.wakeAt)) {
		s.wakeAt = retry
	}
	// Writes that the next snapshot is sure to show need not be kept.
	if err != nil || s.cache != nil {
		s.keep(sent)
	}
	if s.crashed {
		s.restart()
	}
	return err
}

func countCreates(actions []fleet.Action) (n int) {
	for i := range actions {
		if actions[i].Kind == fleet.Create {
			n++
		}
	}
	return n
}

// write is an action reaching the store.
func (s *Simulator) write(a *fleet.Action, d *decision) (fleet.Revision, error) {
	before := s.observed()
	changes := s.store.Changes()
	revision, err := s.store.Write(*a, d.plan.Now)
	if s.store.Changes() != changes {
		s.touch(a.Object)
		s.countWrite(a)
	}
	if before != nil {
		s.report(before, Event{Kind: Wrote, Seen: d.seen, Plan: d.plan, Object: a.Object, Action: *a, Err: err})
	}
	return revision, err
}

func (s *Simulator) countWrite(a *fleet.Action) {
	if a.Kind != fleet.Create && a.Kind != fleet.SetPower {
		return
	}
	if c := get[*fleet.Cluster](s, a.Object.Kind, a.Object.Key); c != nil {
		s.ledger.countWrite(s.now, c.Pool, a.Kind)
	}
}
