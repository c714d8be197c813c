package sim

import (
	"errors"
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// The limits of one simulation. Each is allowed, and anything beyond it is an error.
const (
	// MaxSpan is the longest simulated time, twenty years.
	MaxSpan = maxYears * 366 * 24 * time.Hour
	// MaxArrivals is the most claims that can arrive.
	MaxArrivals = 2_000_000

	// maxObjects is the most that can exist at once. Every plan reads them all.
	maxObjects        = 10_000
	maxYears          = 20
	maxSamples        = 100_000
	defaultMaxWaiting = 1000
)

// Config is everything about a simulation but the fleet. Only Planner is
// required: at its zero value the rest takes no time and never fails.
type Config struct {
	_ extensible
	// Planner makes the decisions. The lists of the snapshot that it gets are
	// reused once it returns; Observe gets ones to keep.
	Planner fleet.Planner
	// Seed picks the random numbers.
	Seed uint64

	// Arrivals are the claims to come, in any order, none before the snapshot's Now.
	Arrivals []Arrival
	// Hold is how long a claim keeps its cluster, unless its arrival says.
	Hold Durations
	// Patience is how long a claim waits before it gives up, unless it has its own.
	// Zero is for ever, and any other draws at least a millisecond.
	Patience Durations

	// Install, Resume and Deprovision are how long a cluster takes to be built, to
	// wake, and to vanish once deleted.
	Install, Resume, Deprovision Durations
	// Join is how long a node takes to become ready, or a binding available. Drain
	// is how long either takes to vanish once deleted.
	Join, Drain Durations
	// InstallFailures is the share of installs that fail, each after its full time.
	InstallFailures fleet.Share
	// Outages are the times at which all fail.
	Outages []Outage
	// Faults are those of the API server and the controller.
	Faults Faults

	// WarmUp is how long after the snapshot's Now measuring starts.
	WarmUp time.Duration
	// End is the last instant at which claims arrive and anything is measured. Zero
	// is the last arrival for [Run], and no end for a [Simulator].
	End time.Time
	// SampleEvery is the step of [Totals.Timeline]. Zero records none.
	SampleEvery time.Duration
	// MaxWaiting is how many claims may wait at once before the simulation stops
	// with [ErrOverloaded]. Zero means 1,000.
	MaxWaiting int

	// Observe, unless nil, is told of every plan, write and change. An error stops
	// the simulation, which returns it. It must not call the Simulator.
	Observe func(Event) error
}

// Outage is a time in which the installs and nodes that start, fail.
type Outage struct {
	_ extensible
	// From is its first instant, and Until the first after it. Zero is an open end.
	From, Until time.Time
	// Pool, unless zero, confines it to one pool or node pool.
	Pool fleet.Key
	// Version, unless empty, confines it to clusters of one version.
	Version string
	// Failure is the cloud's error, as the conditions package classifies it. The simulator dates it.
	Failure fleet.Failure
	// FailAfter is how long an attempt lasts. Zero is as long as a good one. No
	// attempt fails in less than a minute, so that retrying takes time.
	FailAfter time.Duration
}

func (o *Outage) covers(now time.Time, pool fleet.Key, version string) bool {
	return !now.Before(o.From) && (o.Until.IsZero() || now.Before(o.Until)) &&
		(o.Pool.IsZero() || o.Pool == pool) && (o.Version == "" || o.Version == version)
}

func (o *Outage) check() error {
	if !o.Until.IsZero() && o.Until.Before(o.From) {
		return errors.New("ends before it begins")
	}
	return Fixed(o.FailAfter).check()
}

// check returns all that is wrong with a simulation from start, arrivals aside.
func (c *Config) check(start time.Time) error {
	faults := []error{
		named("Hold", c.Hold.check()), named("Patience", c.Patience.check()),
		named("Install", c.Install.check()), named("Resume", c.Resume.check()), named("Deprovision", c.Deprovision.check()),
		named("Join", c.Join.check()), named("Drain", c.Drain.check()),
		named("InstallFailures", checkShare(c.InstallFailures)), named("Faults", c.Faults.check()),
		named("WarmUp", Fixed(c.WarmUp).check()), named("SampleEvery", Fixed(c.SampleEvery).check()),
	}
	for i := range c.Outages {
		faults = append(faults, named(fmt.Sprintf("Outages[%d]", i), c.Outages[i].check()))
	}
	switch length := c.End.Sub(start); {
	case c.Planner == nil:
		faults = append(faults, errors.New("the config has no planner"))
	case start.IsZero():
		faults = append(faults, errors.New("the snapshot has no time; set Snapshot.Now"))
	case c.MaxWaiting < 0:
		faults = append(faults, fmt.Errorf("MaxWaiting: %d is negative", c.MaxWaiting))
	case c.End.IsZero():
	case length > MaxSpan:
		faults = append(faults, fmt.Errorf("the simulated time is over the limit of %d years", maxYears))
	case length < c.WarmUp:
		faults = append(faults, errors.New("the simulation ends before its warm-up does"))
	case c.SampleEvery > 0 && length/c.SampleEvery > maxSamples:
		faults = append(faults, fmt.Errorf("SampleEvery: %s makes over %d samples", c.SampleEvery, maxSamples))
	}
	return errors.Join(faults...)
}

func checkShare(s fleet.Share) error {
	if s >= 0 && s <= 1 {
		return nil
	}
	return fmt.Errorf("%s is not from 0%% to 100%%", s)
}

func named(field string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", field, err)
}
