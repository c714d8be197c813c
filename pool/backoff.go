package pool

import (
	"cmp"
	"math"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/stock"
)

const (
	defaultFailuresAllowed = 3
	defaultFirstWait       = 5 * time.Minute
	defaultLongestWait     = 30 * time.Minute
)

// recallFailures reads the run of failed installs, and forgets one that is over.
func (k *keeper) recallFailures() {
	if k.pool.Backoff != nil {
		k.lastSuccess = lastInstalled(k.pool)
	}
	if len(k.record.Backoff) == 0 {
		return
	}
	run, err := stock.ReadFailures(k.pool.Pool, k.record.Backoff)
	k.garbled = cmp.Or(k.garbled, err)
	k.failures = run
	if run.Count == 0 || k.lastSuccess.After(run.Last) {
		k.failures, k.record.Backoff = stock.Failures{}, nil
		k.note(fleet.Reason{Code: fleet.ReasonKeepRecord, Subject: "that the run of failed installs is over"})
	}
}

func lastInstalled(pool *stock.Pool) (last time.Time) {
	for _, c := range pool.Members {
		if at := cmp.Or(c.InstalledAt, c.Created); c.Installed && at.After(last) {
			last = at
		}
	}
	return last
}

// countFailure is called as a failed install is deleted, which is the last that
// any plan sees of it. Once the pool backs off only a probe lengthens the wait,
// and not the installs that were under way already.
func (k *keeper) countFailure(c *stock.Cluster) {
	// Rounded up, so that a success seen together with this failure does not end the run.
	now := k.Now.Add(time.Second - 1).Truncate(time.Second)
	if k.pool.Backoff == nil || k.lastSuccess.After(now) {
		return
	}
	if !k.isBackingOff() || c.Created.After(k.failures.Last) {
		k.failures.Count = min(k.failures.Count+1, stock.MaxFailures)
	}
	k.failures.Last, k.failures.Class = now, fleet.FailureOther
	if c.Failure != nil {
		k.failures.Class = cmp.Or(c.Failure.Class, fleet.FailureOther)
	}
	k.record.Backoff = k.failures.Numbers(k.pool.Pool)
	k.note(fleet.Reason{Code: fleet.ReasonKeepRecord, Subject: "the failed installs"})
}

func (k *keeper) failuresAllowed() int { return cmp.Or(k.pool.Backoff.After, defaultFailuresAllowed) }

func (k *keeper) isBackingOff() bool {
	return k.failures.Count > 0 && k.failures.Count >= k.failuresAllowed()
}

// nextProbe is when the wait ends. It doubles with each failed probe.
func (k *keeper) nextProbe() time.Time {
	wait := cmp.Or(k.pool.Backoff.Initial, defaultFirstWait)
	longest := cmp.Or(k.pool.Backoff.Max, max(wait, defaultLongestWait))
	for probes := k.failures.Count - k.failuresAllowed(); probes > 0 && wait < longest; probes-- {
		wait += min(wait, longest-wait)
	}
	return k.failures.Last.Add(min(wait, longest))
}

// backoffLimit allows one probe once the wait is over and the last one is accounted for.
func (k *keeper) backoffLimit() limit {
	if !k.isBackingOff() {
		return limit{left: math.MaxInt}
	}
	l := limit{hold: fleet.Hold{Reason: fleet.Reason{
		Code: fleet.ReasonBackoff, Have: k.failures.Count, Subject: string(k.failures.Class),
	}}}
	switch next := k.nextProbe(); {
	case k.Now.Before(next):
		l.hold.Until = next
	case k.pool.Count(stock.Installing) == 0 && k.pool.Count(stock.Broken) == 0:
		l.left = 1
	}
	return l
}

func (k *keeper) wakeForProbe() {
	if k.isBackingOff() && k.shortfall() > 0 {
		k.Wake(k.nextProbe())
	}
}
