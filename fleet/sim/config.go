package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// The limits of one simulation. Each is allowed, and anything beyond it is an error.
const (
	// MaxSpan is the longest simulated time, twenty years.
	MaxSpan = maxYears * 366 * 24 * time.Hour
	// MaxArrivals is the most claims that can arrive.
	MaxArrivals = 2_000_000

	// A fleet may grow to baseObjects, and objectsPerStarter more for each that it starts with.
	baseObjects       = 10_000
	objectsPerStarter = 100
	maxYears          = 20
	maxSamples        = 100_000
	defaultMaxWaiting = 1000
)

// Config is everything about a simulation but the fleet. Only a Planner or a Controller
// is required. At its zero value the rest takes no time and never fails.
type Config struct {
	_ extensible
	// Planner makes the decisions. The lists of the snapshot that it gets are
	// reused once it returns; Observe gets ones to keep.
	Planner fleet.Planner
	// Controller, unless nil, takes the place of Planner and of the simulated controller
	// around it. Its events have a Plan only once that is Executed.
	Controller Controller
	// Incremental makes a simulation much faster, and changes nothing that it measures.
	// The planner is given only the owners that a change concerns, with those that
	// share a limit with them. While their limits have room, it is given only a new claim
	// with its pool's stock, or a deleted claim with its cluster. It is not asked when
	// a change is the outcome of its last plan and lifts none of that plan's holds. So the
	// counts and conditions in the simulator's snapshots cannot be relied on.
	//
	// Set it for the planners of this module, and for any other that honours
	// [fleet.Snapshot.Scope], needs to see no more than they do, and puts all that it wants into
	// one plan, as actions or holds. It has no effect together with Faults or a Controller.
	Incremental bool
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
	// Partitions are the times at which nodes cannot be reached.
	Partitions []Partition
	// Zones are what a node pool spreads its new nodes over. With none, it uses the
	// zones that its nodes have had.
	Zones []string
	// Faults are those of the API server and the controller.
	Faults Faults

	// Prebuilt makes whatever begins at the snapshot's Now take no time and never
	// fail, so that an empty pool or node pool starts with its members in place.
	Prebuilt bool
	// KeepState is for the snapshot of a live fleet, and invents no end for what it
	// shows. Its claims are never deleted by their owners. Its bindings that are not
	// available stay so, as do its nodes that are down, have failed, or have taken
	// longer to join than Join allows. A node pool deletes no surplus node, and no object
	// of the snapshot is given a UID.
	KeepState bool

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
	for i := range c.Partitions {
		faults = append(faults, named(fmt.Sprintf("Partitions[%d]", i), c.Partitions[i].check()))
	}
	switch length := c.End.Sub(start); {
	case c.Planner != nil && c.Controller != nil:
		faults = append(faults, errors.New("the config has both a planner and a controller"))
	case c.Planner == nil && c.Controller == nil:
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

// end returns End or, if that is not set, the time of the last arrival.
func (c *Config) end() time.Time {
	if !c.End.IsZero() || len(c.Arrivals) == 0 {
		return c.End
	}
	return slices.MaxFunc(c.Arrivals, compareArrivals).At
}
