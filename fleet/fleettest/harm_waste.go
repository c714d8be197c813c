package fleettest

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// NothingWasted is the [Harm] test that a fleet burns no money:
//
//   - While none of a pool's installs succeeds, at most 12 fail in any hour, beyond
//     two for each cluster that it wants. A pool that sets its own Backoff is excused.
//   - Once the faults have stopped, a pool builds and throws away no more than its size,
//     unless a maximum age, a schedule, a shared quota or a short timeout asks for that.
//   - No cluster outlives its purpose by an hour, unless a hold or a problem reports it.
func NothingWasted(world sim.Config) func(sim.Event) error {
	return inTurn(fewFailures(), littleChurn(world.Faults.Until), lasting(unreportedLeftovers))
}

// failureStreak is a pool's failed installs since one succeeded, or a person changed what it builds.
type failureStreak struct {
	version  string
	failedAt []time.Time
	// wanted is the most clusters that the pool has wanted meanwhile.
	wanted int
}

func fewFailures() func(sim.Event) error {
	streaks := make(map[identity]failureStreak)
	return func(e sim.Event) error {
		was, c := changedCluster(e)
		if was == nil || c == nil || was.Installed || was.InstallStopped {
			return nil
		}
		p := find(e.After.Pools, c.Pool)
		if p == nil || setsOwnPace(p) || !c.Installed && !c.InstallStopped {
			return nil
		}
		streak, now := streaks[identityOf(p)], e.After.Now
		if c.Installed || streak.version != p.Version {
			streak = failureStreak{version: p.Version}
		}
		streak.wanted = max(streak.wanted, mostWanted(e.After, p))
		if !c.Installed {
			streak.failedAt = append(slices.DeleteFunc(streak.failedAt, func(at time.Time) bool { return now.Sub(at) >= time.Hour }), now)
		}
		streaks[identityOf(p)] = streak
		if failed := len(streak.failedAt); failed > 12+2*streak.wanted {
			return fmt.Errorf("%d installs in a row failed within an hour in %s, which wants %d clusters", failed, p.Ref(), streak.wanted)
		}
		return nil
	}
}

func setsOwnPace(p *fleet.Pool) bool {
	b := p.Backoff
	return b != nil && (b.Off || b.After > 0 || b.Initial > 0 || b.Max > 0)
}

// changedCluster returns the cluster that an event is about, before and after. Either may be nil.
func changedCluster(e sim.Event) (was, is *fleet.Cluster) {
	if e.Object.Kind != fleet.KindCluster {
		return nil, nil
	}
	return find(e.Before.Clusters, e.Object.Key), find(e.After.Clusters, e.Object.Key)
}

// mostWanted returns the largest stock that a pool can have a use for.
func mostWanted(s fleet.Snapshot, p *fleet.Pool) int {
	size := p.Size
	for schedule := range each(p.Schedules) {
		if schedule.Size != nil {
			size = max(size, *schedule.Size)
		}
	}
	return size + p.Surge + count(s.Claims, func(claim *fleet.Claim) bool {
		return slices.Contains(poolsOf(claim), p.Key()) && !claim.Deleting() && !hasCluster(s, claim)
	})
}

// littleChurn counts the sound clusters that were built after calmFrom and deleted unused. Each
// claim that went away without a cluster may have cost one.
func littleChurn(calmFrom time.Time) func(sim.Event) error {
	discarded, wanted := make(map[identity]int), make(map[identity]int)
	unserved := make(map[identity]fleet.Claim)
	return func(e sim.Event) error {
		for claim := range each(e.After.Claims) {
			if claim.Cluster.Name != "" {
				delete(unserved, identityOf(claim))
			} else if !claim.Deleting() {
				unserved[identityOf(claim)] = *claim
			}
		}
		was, c := changedCluster(e)
		if e.Kind != sim.Wrote || c == nil || c.Created.Before(calmFrom) {
			return nil
		}
		p := find(e.After.Pools, c.Pool)
		if p == nil || p.Expiry.MaxAge != nil || len(p.Schedules) > 0 || p.Quota.Name != "" || impatient(p) {
			return nil
		}
		id := identityOf(p)
		wanted[id] = max(wanted[id], mostWanted(e.After, p))
		if was != nil && unclaimed(was) && !was.InstallStopped && c.Deleting() {
			discarded[id]++
		}
		if discarded[id] > wanted[id]+withdrawn(e.After, p, unserved) {
			return fmt.Errorf("%s has built %d clusters and deleted them unused, though nothing was wrong with them", p.Ref(), discarded[id])
		}
		return nil
	}
}

// withdrawn counts those of the claims that asked a pool, and are deleted or gone.
func withdrawn(s fleet.Snapshot, p *fleet.Pool, claims map[identity]fleet.Claim) (n int) {
	for _, was := range claims {
		if c := same(s.Claims, &was); asks(&was, p.Key()) && (c == nil || c.Deleting()) {
			n++
		}
	}
	return n
}

func unreportedLeftovers(e sim.Event) (complaints []complaint) {
	s := e.After
	complain := func(text string, concerned ...fleet.Ref) {
		if !reports(e.Plan, concerned) {
			complaints = append(complaints, complaint{text: text + ", and nothing reports it", grace: time.Hour})
		}
	}
	for c := range each(s.Clusters) {
		if why := purposeless(s, c); why != "" {
			complain(fmt.Sprintf("%s stays, though %s", c.Ref(), why), c.Ref(), ownerOf(c))
		}
	}
	unreported := func(c *fleet.Cluster) bool { return !reports(e.Plan, []fleet.Ref{c.Ref()}) }
	for p := range each(s.Pools) {
		// A pool may build one replacement first, whatever its surge.
		if stock, wanted := inStock(s, p, unreported), mostWanted(s, p); stock > wanted+1 {
			complain(fmt.Sprintf("%s keeps %d clusters and has a use for %d", p.Ref(), stock, wanted), p.Ref())
		}
	}
	return complaints
}

// purposeless says why a pool's cluster is of no use to anybody, if it is not.
func purposeless(s fleet.Snapshot, c *fleet.Cluster) string {
	p := find(s.Pools, c.Pool)
	used := count(s.Claims, func(claim *fleet.Claim) bool { return claim.Cluster == c.Key() }) > 0
	switch {
	case c.Pool.Name == "" || c.Deleting():
		return ""
	case c.Released:
		return "it is released"
	case used:
		return ""
	case c.Claim.Name != "":
		return "its claim does not use it"
	case p == nil || p.Deleting():
		return "its pool is deleted"
	case !c.Installed && c.InstallStopped:
		return "its install has failed"
	}
	return ""
}

// reports tells whether a plan has a problem with one of the objects, or holds back more than a create.
func reports(plan fleet.Plan, objects []fleet.Ref) bool {
	return slices.ContainsFunc(plan.Holds, func(h fleet.Hold) bool { return h.Wanted != fleet.Create && slices.Contains(objects, h.Object) }) ||
		slices.ContainsFunc(plan.Problems, func(p fleet.Problem) bool { return slices.Contains(objects, p.Object) })
}
