package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// Faults is what goes wrong around a planner. Each is off at its zero value. The
// simulated controller keeps to the duties that package fleet lists, so a sound
// planner stays safe under all of them.
type Faults struct {
	_ extensible
	// Until is the instant from which no new fault happens, and the clock is right
	// again. Zero is never, and then a fleet with recurring faults never settles.
	Until time.Time

	// Refusals is the share of writes that are refused for no reason.
	Refusals fleet.Share
	// Timeouts is the share of writes that get no answer. A third each land at
	// once, land within half of [fleet.PendingFor], and are lost.
	Timeouts fleet.Share
	// Crashes is the share of writes before which the controller dies, and restarts.
	Crashes fleet.Share
	// Lag is the longest that a change takes to show in the controller's list of its
	// kind. Each list lags on its own, and none goes back in time.
	Lag time.Duration

	// The rest happen at random, and each is the mean time from one to the next.

	// RestartEvery is for restarts between plans. A restart loses the pending
	// writes, once the late ones have landed, and then reads every list afresh.
	RestartEvery time.Duration
	// EditEvery is for outside edits: a pool's numbers or version, a cluster's power,
	// a claim's lifetime, the health of a node or binding, or only a revision.
	EditEvery time.Duration
	// DeleteEvery is for outside deletions of a cluster, claim, node or binding.
	DeleteEvery time.Duration
	// ReuseEvery is for a name coming back with a new UID: that of a claim that has
	// vanished, or of a pool, node pool, placement, node or binding, made anew.
	ReuseEvery time.Duration
	// ClockStepEvery is for steps of the clock, to at most ClockStep before or after the true time.
	ClockStepEvery, ClockStep time.Duration
}

func (f *Faults) check() error {
	faults := []error{checkShare(f.Refusals), checkShare(f.Timeouts), checkShare(f.Crashes)}
	for _, d := range []time.Duration{f.Lag, f.RestartEvery, f.EditEvery, f.DeleteEvery, f.ReuseEvery, f.ClockStepEvery, f.ClockStep} {
		if d < 0 || d > MaxSpan {
			faults = append(faults, fmt.Errorf("%s is not from 0 to %d years", d, maxYears))
		}
	}
	return errors.Join(faults...)
}

// latestLanding bounds a late write, as an API server does.
const latestLanding = fleet.PendingFor / 2

var (
	errTimeout = errors.New("timed out")
	errCrashed = fmt.Errorf("%w: the controller crashed", fleet.ErrRefused)
)

// unreliable is the state of the faults.
type unreliable struct {
	mishaps *rand.Rand
	// cache is nil unless lists lag.
	cache *cache
	// late has the timers of the writes that are still on their way.
	late []*timer
	// crashed is set for the rest of the plan in which the controller died.
	crashed bool
	// skew is how far the clock is ahead of the true time.
	skew time.Duration
	// vanished is the last claim to go, whose name may come back.
	vanished fleet.Key
}

func (s *Simulator) startFaults() {
	f := &s.config.Faults
	s.mishaps = stream(s.config.Seed, "mishaps")
	if f.Lag > 0 {
		s.cache = newCache(s.store.Snapshot(), stream(s.config.Seed, "lag"))
	}
	s.recur("restarts", f.RestartEvery, func(*rand.Rand) { s.restart() })
	s.recur("edits", f.EditEvery, s.editAny)
	s.recur("deletions", f.DeleteEvery, s.deleteAny)
	s.recur("reuses", f.ReuseEvery, s.reuseAny)
	s.recur("clock", f.ClockStepEvery, func(r *rand.Rand) { s.stepClock(Uniform(-f.ClockStep, f.ClockStep).draw(r)) })
	if f.ClockStepEvery > 0 && f.Until.After(s.now) {
		s.agenda.add(f.Until, func() { s.stepClock(0) })
	}
}

func (s *Simulator) faultyAt(at time.Time) bool {
	return s.config.Faults.Until.IsZero() || at.Before(s.config.Faults.Until)
}

// recur makes a fault happen at random times until the faults stop.
func (s *Simulator) recur(purpose string, every time.Duration, happen func(*rand.Rand)) {
	if every == 0 {
		return
	}
	r := stream(s.config.Seed, purpose)
	var await func()
	await = func() {
		if at := s.now.Add(max(Exponential(every).draw(r), time.Millisecond)); s.faultyAt(at) {
			s.agenda.add(at, func() {
				happen(r)
				await()
			})
		}
	}
	await()
}

func (s *Simulator) strikes(chance fleet.Share) bool {
	return chance > 0 && s.faultyAt(s.now) && s.mishaps.Float64() < float64(chance)
}

// send is the way from the controller to the store.
func (s *Simulator) send(a *fleet.Action, d *decision) (fleet.Revision, error) {
	switch f := &s.config.Faults; {
	case s.crashed || s.strikes(f.Crashes):
		s.crashed = true
		return "", errCrashed
	case s.strikes(f.Refusals):
		return "", fleet.ErrRefused
	case s.strikes(f.Timeouts):
		s.sendUnanswered(*a, *d)
		return "", errTimeout
	}
	return s.write(a, d)
}

func (s *Simulator) sendUnanswered(a fleet.Action, d decision) {
	land := func() { _, _ = s.write(&a, &d) }
	switch s.mishaps.IntN(3) {
	case 0:
		land()
	case 1:
		landed := func(t *timer) bool { return t.fire == nil }
		s.late = append(slices.DeleteFunc(s.late, landed), s.after(Uniform(0, latestLanding).draw(s.mishaps), land))
	}
}

// keep adds to the pending writes. They last longer where lists lag for so long
// that a late write could expire before it shows.
func (s *Simulator) keep(sent []fleet.Pending) {
	for i := range sent {
		sent[i].Expires = sent[i].Expires.Add(max(0, latestLanding+s.config.Faults.Lag-fleet.PendingFor))
	}
	s.pending = slices.Concat(s.pending, sent)
}

// catchUp lands the late writes and brings the controller's lists up to date.
func (s *Simulator) catchUp() {
	for _, t := range s.late {
		t.fireNow()
	}
	s.late = nil
	if s.cache != nil {
		s.cache.refresh(s.store.Snapshot())
	}
}

// restart takes no time, but one after a crash plans only when a retry would, so
// that a controller which always crashes lets time pass.
func (s *Simulator) restart() {
	s.catchUp()
	s.mustPlan = s.mustPlan || !s.crashed
	s.pending, s.crashed = nil, false
}

// stepClock treats a step forward as time that has passed for the writes under
// way. Otherwise it would expire them while they can still land, which no planner can allow for.
func (s *Simulator) stepClock(skew time.Duration) {
	if skew > s.skew {
		s.catchUp()
	}
	s.skew, s.mustPlan = skew, true
	s.store.SetNow(s.now.Add(skew))
}
