package fleettest

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// Harm is a harm test, for [History.Harms]. An [Invariant] holds a plan to the
// limits that the snapshot states, so it cannot see a rule that is itself wrong. A
// harm test knows no rule, and judges only what the fleet's owner would notice.
//
// It is called once for each run, with the world in which the run takes place, and
// returns the judge of that run's events. The last [sim.Executed] event comes again
// at the end, with a later time: weeks later if the fleet has settled for good.
//
// The harm tests of this package expect a valid fleet without a scope.
type Harm func(world sim.Config) func(sim.Event) error

// Harms returns every harm test of this package.
func Harms() []Harm {
	return []Harm{NoCollapse, OneTenant, Served, NothingWasted, Truthful}
}

// identity tells an object from an earlier or later one of the same name.
type identity struct {
	ref fleet.Ref
	uid fleet.UID
}

func identityOf(object fleet.Object) identity {
	return identity{object.Ref(), object.Metadata().UID}
}

// complaint is something that is wrong with a fleet, and that is harm if it lasts.
type complaint struct {
	text  string
	grace time.Duration
	// notBefore is the earliest time from which the grace runs.
	notBefore time.Time
}

// lasting returns a judge that looks at the fleet after each plan, and fails once
// the same complaint has been made without a break for longer than its grace.
func lasting(look func(sim.Event) []complaint) func(sim.Event) error {
	var open []complaint
	since := make(map[complaint]time.Time)
	return func(e sim.Event) error {
		if e.Kind != sim.Executed {
			return nil
		}
		now := e.After.Now
		for _, c := range open {
			if now.Sub(since[c]) > c.grace && now.Sub(c.notBefore) > c.grace {
				return fmt.Errorf("%s, for over %s", c.text, c.grace)
			}
		}
		earlier := since
		open, since = look(e), make(map[complaint]time.Time)
		for _, c := range open {
			if since[c] = earlier[c]; since[c].IsZero() {
				since[c] = now
			}
		}
		return nil
	}
}

// inTurn returns a judge that asks each of several, until one objects.
func inTurn(judges ...func(sim.Event) error) func(sim.Event) error {
	return func(e sim.Event) error {
		for _, judge := range judges {
			if err := judge(e); err != nil {
				return err
			}
		}
		return nil
	}
}

// inOutage reports whether what an owner starts to build now, of a version, is bound to fail.
func inOutage(world sim.Config, now time.Time, owner fleet.Key, version string) bool {
	return count(world.Outages, func(o *sim.Outage) bool {
		return !now.Before(o.From) && (o.Until.IsZero() || now.Before(o.Until)) &&
			(o.Pool.IsZero() || o.Pool == owner) && (o.Version == "" || o.Version == version)
	}) > 0
}

// hasCluster reports whether a claim and a cluster name each other.
func hasCluster(s fleet.Snapshot, claim *fleet.Claim) bool {
	return linked(s, claim) != nil
}

// inStock counts the spare clusters of a pool that pass a test.
func inStock(s fleet.Snapshot, p *fleet.Pool, passes func(*fleet.Cluster) bool) int {
	return count(s.Clusters, func(c *fleet.Cluster) bool { return c.Pool == p.Key() && unclaimed(c) && passes(c) })
}

func anyCluster(*fleet.Cluster) bool { return true }

// poolsOf returns the pools from which a claim would take a cluster.
func poolsOf(claim *fleet.Claim) []fleet.Key {
	return append([]fleet.Key{claim.Pool}, claim.Fallbacks...)
}
