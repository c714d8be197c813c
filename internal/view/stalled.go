package view

import (
	"math"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/window"
)

// A cluster can be set to run and never be seen running, with no ResumingSince to say for how
// long: its controller ignores it, or it has run since. The wait of the oldest claim is then the
// clock. That is too weak a proof to call one cluster defective, so the pool only counts such
// wakes as stalled, and wakes or builds as many more.
//
// A cluster that was just woken for an old claim looks the same. So the memory has the time of
// that wake, which restarts the clock, and the count up to then.

// StallAllowance is longer than wakeAllowance, since the wake may have begun later than this clock says.
const StallAllowance = time.Hour

// findStalledWakes fills in [Pool.Stalled] for each pool that a waiting claim asks.
func (s *Stock) findStalledWakes(v *View) {
	asked := make(map[*Pool]bool)
	for _, c := range s.Waiting {
		for pool := range s.PoolsOf(c) {
			if pool.Serves() && pool.Count(Standby)+pool.Count(Deleting) > 0 {
				asked[pool] = true
				pool.askedSince = window.Earlier(pool.askedSince, waitingSince(c.Claim))
			}
		}
	}
	for pool := range asked {
		counted, due := pool.readStalled(v.Now), 0
		for _, c := range pool.Members {
			at := v.StallsAt(c, c.Power)
			s.noteChanges(v.Now, at)
			if window.Reached(at, v.Now) {
				due++
			}
		}
		pool.stalls = min(max(counted, due), pool.Count(Standby)+pool.Count(Deleting))
		pool.Stalled = min(pool.stalls, pool.Count(Standby))
	}
}

// waitingSince is when a claim was made or, if that is unknown, when a plan first found it waiting.
func waitingSince(c *fleet.Claim) time.Time {
	if pending := c.Conditions.Find(fleet.ConditionPending); c.Created.IsZero() && pending.Status == fleet.True {
		return pending.LastTransitionTime
	}
	return c.Created
}

// readStalled sets lastWake and returns the stored count. A list that is unreadable starts afresh.
func (p *Pool) readStalled(now time.Time) int {
	if !memory.MayHaveStalled(p.Memory) {
		return 0
	}
	record, _ := memory.Read(p.Memory)
	n := record.Stalled
	if len(n) != 2 || n[0] < 0 || n[0] > math.MaxInt32 || n[1] < 0 || n[1] > now.Add(StallAllowance).Unix() {
		return 0
	}
	p.lastWake = memory.TimeOrZero(n[1])
	return int(n[0])
}

// StallsAt is when the wake of a cluster with the given power counts as stalled. It is zero
// if no claim has waited for a known time, or if the wake has a clock of its own.
func (v *View) StallsAt(c *Cluster, power fleet.Power) time.Time {
	pool := c.Owner
	if c.Class != Standby || pool.askedSince.IsZero() || !startingSince(c.Cluster).IsZero() {
		return time.Time{}
	}
	asleep := power == fleet.Hibernating
	if v.Store.NoMemory {
		// No wake can be noted, so go only by what a plan does not change.
		asleep = c.ObservedPower == fleet.Hibernating
	}
	if asleep {
		return time.Time{}
	}
	return window.MostRecent(pool.askedSince, pool.lastWake, c.Created, c.InstalledAt, c.RunningSince).Add(StallAllowance)
}

// HasStalled reports whether the clock has run out for a cluster's wake. [Pool.Stalled] also counts those whose clock another wake has restarted.
func (v *View) HasStalled(c *Cluster) bool { return window.Reached(v.StallsAt(c, c.Power), v.Now) }

// NoteWake restarts the clock for stalled wakes, if it would otherwise have run out for a cluster that is woken now.
func (p *Pool) NoteWake(now time.Time) {
	if !p.askedSince.IsZero() && window.Reached(p.askedSince.Add(StallAllowance), now) {
		p.lastWake = memory.RoundUp(now)
	}
}

// StalledNumbers returns the list Stalled of the pool's record.
func (p *Pool) StalledNumbers() []int64 {
	if p.stalls == 0 && p.lastWake.IsZero() {
		return nil
	}
	return []int64{int64(p.stalls), memory.SecondOrZero(p.lastWake)}
}
