package fleettest

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// OneTenant is the [Harm] test that no cluster serves two claims in its whole life.
// A new claim with the name of an earlier one is another claim.
func OneTenant(sim.Config) func(sim.Event) error {
	var tenants map[identity][]identity
	return func(e sim.Event) error {
		if tenants == nil {
			tenants = firstTenants(e.Before)
		}
		for claim := range each(e.After.Claims) {
			if !hasCluster(e.After, claim) {
				continue
			}
			cluster, tenant := identityOf(find(e.After.Clusters, claim.Cluster)), identityOf(claim)
			if earlier := tenants[cluster]; len(earlier) > 0 && !slices.Contains(earlier, tenant) {
				return fmt.Errorf("%s went to %s, after it had served an earlier claim, %s", cluster.ref, tenant.ref, earlier[0].ref.Key)
			}
			tenants[cluster] = []identity{tenant}
		}
		return nil
	}
}

// firstTenants returns the claims that each cluster has served before the run. Where
// the links contradict each other there are several, and any one may keep it.
func firstTenants(s fleet.Snapshot) map[identity][]identity {
	tenants := make(map[identity][]identity)
	for c := range each(s.Clusters) {
		var had []identity
		if c.Claim.Name != "" {
			had = append(had, namedTenant(s, c))
		}
		for claim := range each(s.Claims) {
			if claim.Cluster == c.Key() && served(claim) {
				had = append(had, identityOf(claim))
			}
		}
		tenants[identityOf(c)] = had
	}
	return tenants
}

// namedTenant returns the claim that a cluster names. It has no UID if that claim is gone.
func namedTenant(s fleet.Snapshot, c *fleet.Cluster) identity {
	// Clocks differ, so only a claim that is clearly younger than the handover is a namesake.
	const clearly = 5 * time.Minute
	claim := find(s.Claims, c.Claim)
	if claim == nil || claim.Cluster != c.Key() && !c.ClaimedAt.IsZero() && claim.Created.Sub(c.ClaimedAt) > clearly {
		return identity{ref: fleet.Ref{Kind: fleet.KindClaim, Key: c.Claim}}
	}
	return identityOf(claim)
}

// Served is the [Harm] test that a claim gets a cluster whenever one of its pools
// could build one: the pool is in no outage, and its limits leave room. Once the
// faults have stopped, that may take six hours, plus three times the longest
// InstallTime that those pools state.
func Served(world sim.Config) func(sim.Event) error {
	unserved := make(unservedClaims)
	return inTurn(unserved.note, lasting(func(e sim.Event) (complaints []complaint) {
		s := e.After
		for claim := range each(s.Claims) {
			if unserved.has(s, claim) {
				complaints = append(complaints, starving(world, s, claim)...)
			}
		}
		return complaints
	}))
}

// unservedClaims records, for every claim seen, whether it has yet to get a cluster.
type unservedClaims map[identity]bool

func (u unservedClaims) note(e sim.Event) error {
	for claim := range each(e.After.Claims) {
		id := identityOf(claim)
		if _, seen := u[id]; !seen {
			// A claim that named a cluster before the run may have had it.
			was := same(e.Before.Claims, claim)
			u[id] = was == nil || was.Cluster.Name == "" && !served(was)
		}
		u[id] = u[id] && !hasCluster(e.After, claim)
	}
	return nil
}

// has reports whether a claim has never had a cluster, and its owner still wants one.
func (u unservedClaims) has(s fleet.Snapshot, claim *fleet.Claim) bool {
	gaveUp := claim.Patience > 0 && s.Now.Sub(claim.Created) >= claim.Patience
	return u[identityOf(claim)] && !claim.Deleting() && !gaveUp
}

// starving complains of each pool that could build a cluster for a waiting claim.
func starving(world sim.Config, s fleet.Snapshot, claim *fleet.Claim) (complaints []complaint) {
	var slowest time.Duration
	var able []*fleet.Pool
	for _, key := range poolsOf(claim) {
		p := find(s.Pools, key)
		if p == nil {
			continue
		}
		slowest = max(slowest, p.InstallTime)
		if !p.Deleting() && !inOutage(world, s.Now, key, p.Version) && !impatient(p) && canGrow(s, p) {
			able = append(able, p)
		}
	}
	for _, p := range able {
		text := fmt.Sprintf("%s waits, though %s could build a cluster", claim.Ref(), p.Ref())
		complaints = append(complaints, complaint{text, 6*time.Hour + 3*slowest, world.Faults.Until})
	}
	return complaints
}

// impatient reports whether a pool's owner has asked for timeouts that a sound cluster may miss.
func impatient(p *fleet.Pool) bool {
	return p.InstallTimeout > 0 && p.InstallTimeout < time.Hour || p.ResumeTimeout > 0 && p.ResumeTimeout < 10*time.Minute
}

func canGrow(s fleet.Snapshot, p *fleet.Pool) bool {
	return withinOwnLimits(s, p) && withinQuota(s, p) && hasSlotFor(s, p)
}

func withinOwnLimits(s fleet.Snapshot, p *fleet.Pool) bool {
	all := count(s.Clusters, func(c *fleet.Cluster) bool { return c.Pool == p.Key() })
	busy := count(s.Clusters, func(c *fleet.Cluster) bool {
		return c.Pool == p.Key() && (c.Deleting() || !c.Installed && !c.InstallStopped)
	})
	return (p.MaxSize == nil || all < *p.MaxSize) && (p.MaxConcurrent == nil || busy < *p.MaxConcurrent)
}

func withinQuota(s fleet.Snapshot, p *fleet.Pool) bool {
	q := find(s.Quotas, p.Quota)
	return p.Quota.Name == "" || q != nil && weightUnder(s, q)+max(p.Weight, 1) <= q.Limit
}
