package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

const (
	defaultFailuresAllowed = 3
	defaultFirstWait       = 5 * time.Minute
	defaultLongestWait     = 30 * time.Minute

	// MaxFailures is where counting stops. The longest wait is reached long before.
	MaxFailures = 2 * fleet.MaxPoolSize
	// A memory names at most maxCounted failed clusters, each by a hash below countedHashes.
	maxCounted    = 10
	countedHashes = 10_000
)

// BackoffOf returns a pool's back-off with its defaults filled in.
func BackoffOf(pool *fleet.Pool) fleet.Backoff {
	b := ptr.Or(pool.Backoff, fleet.Backoff{})
	b.After, b.Initial = cmp.Or(b.After, defaultFailuresAllowed), cmp.Or(b.Initial, defaultFirstWait)
	b.Max = cmp.Or(b.Max, max(b.Initial, defaultLongestWait))
	return b
}

// Failures is a pool's run of failed installs and wakes. The zero value is no run.
type Failures struct {
	// Count is how many failed in a row.
	Count int
	// Last is when the last of them was seen, in whole seconds.
	Last  time.Time
	Class fleet.FailureClass
}

// BacksOff reports whether so many have failed that the pool builds only probes.
func (f Failures) BacksOff(pool *fleet.Pool) bool { return f.Count >= BackoffOf(pool).After }

// NextProbe is when the wait of a pool that backs off ends. It doubles with each failed probe.
func (f Failures) NextProbe(pool *fleet.Pool) time.Time {
	b := BackoffOf(pool)
	return f.Last.Add(doubled(b.Initial, f.Count-b.After, b.Max))
}

// doubled doubles a wait a number of times, and stops at longest.
func doubled(wait time.Duration, times int, longest time.Duration) time.Duration {
	for ; times > 0 && wait < longest; times-- {
		wait += min(wait, longest-wait)
	}
	return min(wait, longest)
}

// CountFailures brings the lists Backoff and Failed of a pool's record up to date with
// its clusters, and returns the run. A list that is unreadable starts afresh.
func CountFailures(pool *Pool, record *memory.Record, now time.Time) (Failures, error) {
	if len(record.Backoff)+len(record.Failed)+pool.Count(Broken) == 0 || BackoffOf(pool.Pool).Off {
		record.Backoff, record.Failed = nil, nil
		return Failures{}, nil
	}
	run, runErr := readFailures(pool.Pool, record.Backoff)
	counted, countedErr := readCounted(record.Failed)
	if run.Count > 0 && lastSuccess(pool, counted.wake).After(run.Last) {
		run = Failures{}
	}
	broken := pool.OldestFirst(Broken)
	news := slices.DeleteFunc(slices.Clone(broken), func(c *Cluster) bool { return counted.has(c) || isSuperseded(c) })
	if len(news) > 0 {
		// Rounded up, so that a success seen together with these failures does not end the run.
		counted = countedFailures{at: memory.RoundUp(now), wake: isFailedWake(news[len(news)-1]), hashes: hashesOf(broken)}
		if !lastSuccess(pool, counted.wake).After(counted.at) {
			run = run.with(news, pool.Pool, counted.at)
		}
	}
	record.Backoff, record.Failed = run.numbers(pool.Pool), nil
	// A run that is going on keeps the list as it is, which spares a write.
	if run.Count > 0 || slices.ContainsFunc(pool.Members, counted.lists) {
		record.Failed = counted.numbers()
	}
	return run, cmp.Or(runErr, countedErr)
}

// with adds failures. Once the pool backs off only a probe lengthens the wait, and
// not the clusters that were under way already.
func (f Failures) with(failed []*Cluster, pool *fleet.Pool, now time.Time) Failures {
	for _, c := range failed {
		if !f.BacksOff(pool) || c.Created.After(f.Last) {
			f.Count = min(f.Count+1, MaxFailures)
		}
		f.Last, f.Class = now, cmp.Or(ptr.Or(c.Failure, fleet.Failure{}).Class, fleet.FailureOther)
	}
	return f
}

func isFailedWake(c *Cluster) bool { return c.Installed && !c.InstallStopped }

// isSuperseded reports whether a cluster's failure says nothing about what its pool builds today.
func isSuperseded(c *Cluster) bool {
	return VersionsDiffer(c.Version, c.Owner.Version)
}

// lastSuccess is when a cluster of the pool was last installed. After a failed wake that
// is not enough, and the cluster must be seen running.
func lastSuccess(pool *Pool, mustRun bool) (last time.Time) {
	for _, c := range pool.Members {
		at := cmp.Or(c.InstalledAt, c.Created)
		if mustRun && c.RunningSince.After(at) {
			at = c.RunningSince
		}
		works := c.Installed && c.Failure == nil && !c.InstallStopped && (!mustRun || c.ObservedPower == fleet.Running)
		if works && at.After(last) {
			last = at
		}
	}
	return last
}

// FailingInstalls returns the last failure that a pool remembers. While the pool
// waits, no failed cluster is left to show it.
func FailingInstalls(pool *fleet.Pool) (fleet.Failure, bool) {
	if BackoffOf(pool).Off {
		return fleet.Failure{}, false
	}
	// The pool planner reports a memory that is unreadable. Here it is no run.
	record, _ := memory.Read(pool.Memory)
	run, _ := readFailures(pool, record.Backoff)
	return fleet.Failure{Class: run.Class, At: run.Last}, run.Count > 0
}
