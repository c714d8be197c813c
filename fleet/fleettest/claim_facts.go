package fleettest

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

func validClaim(s fleet.Snapshot, c *fleet.Claim) bool {
	return c.Lifetime >= 0 && c.Patience >= 0 && readable(s.Claims, c)
}

// asks reports whether a claim would take a cluster of the pool.
func asks(c *fleet.Claim, pool fleet.Key) bool {
	return pool.Name != "" && (c.Pool == pool || slices.Contains(c.Fallbacks, pool))
}

// lifetimeOf returns how long a claim may keep a cluster. It is zero for ever,
// and when that is unknown. A cluster from a fallback brings that pool's rules.
func lifetimeOf(s fleet.Snapshot, c *fleet.Claim) time.Duration {
	p := find(s.Pools, c.Pool)
	if cluster := find(s.Clusters, c.Cluster); cluster != nil && asks(c, cluster.Pool) {
		p = find(s.Pools, cluster.Pool)
	}
	if p == nil {
		return c.Lifetime
	}
	if count(s.Pools, func(other *fleet.Pool) bool { return other.Key() == p.Key() }) > 1 {
		return 0
	}
	lifetime := cmp.Or(c.Lifetime, p.ClaimLifetime, p.MaxClaimLifetime)
	if p.MaxClaimLifetime != 0 {
		lifetime = min(lifetime, p.MaxClaimLifetime)
	}
	return max(lifetime, 0)
}

// served reports whether a claim was told that it has its cluster.
func served(c *fleet.Claim) bool {
	return c.Conditions.Find(fleet.ConditionPending).Status == fleet.False
}

// servedWith returns a valid claim that was served with a cluster and still names it, or nil.
func servedWith(s fleet.Snapshot, cluster *fleet.Cluster) *fleet.Claim {
	for c := range each(s.Claims) {
		if c.Cluster == cluster.Key() && cluster.Installed && served(c) && validClaim(s, c) {
			return c
		}
	}
	return nil
}

// madeLater reports whether a claim is too young to be the one that a cluster was bound to.
func madeLater(c *fleet.Claim, cluster *fleet.Cluster) bool {
	return !cluster.ClaimedAt.IsZero() && c.Created.Sub(cluster.ClaimedAt) > time.Minute
}

func claimExpired(s fleet.Snapshot, c *fleet.Claim) bool {
	var since time.Time
	if served(c) {
		since = c.Conditions.Find(fleet.ConditionPending).LastTransitionTime
	}
	if cluster := linked(s, c); since.IsZero() && cluster != nil {
		since = cluster.ClaimedAt
	}
	return c.Cluster.Name != "" && passed(since, lifetimeOf(s, c), s.Now) && validClaim(s, c)
}

// ended reports whether a claim is being deleted or, for want of a finalizer, is marked to be.
func ended(c *fleet.Claim) bool {
	return c.Deleting() || c.Conditions.Find(fleet.ConditionExpired).Status == fleet.True
}

func leaving(s fleet.Snapshot, c *fleet.Claim) bool { return ended(c) || claimExpired(s, c) }

// linked returns the cluster that a claim names, if that names it too.
func linked(s fleet.Snapshot, c *fleet.Claim) *fleet.Cluster {
	if cluster := find(s.Clusters, c.Cluster); cluster != nil && c.Name != "" && cluster.Claim == c.Key() {
		return cluster
	}
	return nil
}

// claimedBy returns the claim that a cluster of the claim's pools belongs to, or the zero Key.
func claimedBy(c *fleet.Claim, cluster *fleet.Cluster) fleet.Key {
	if cluster == nil || cluster.Released || cluster.Deleting() || !asks(c, cluster.Pool) {
		return fleet.Key{}
	}
	return cluster.Claim
}

// waits reports whether a claim is in need of a cluster from the stock.
func waits(s fleet.Snapshot, c *fleet.Claim) bool {
	if leaving(s, c) || passed(c.Created, c.Patience, s.Now) || c.Cluster.Name != "" && !lostItsCluster(s, c) && !lostUnserved(s, c) {
		return false
	}
	return count(s.Clusters, func(cluster *fleet.Cluster) bool { return awaitsAssign(c, cluster) }) == 0
}

// awaitsAssign reports whether a cluster was bound to this very claim.
func awaitsAssign(c *fleet.Claim, cluster *fleet.Cluster) bool {
	return c.Name != "" && claimedBy(c, cluster) == c.Key() && !madeLater(c, cluster)
}

// lostUnserved reports whether a claim that was never served names a cluster that is gone or defective.
func lostUnserved(s fleet.Snapshot, c *fleet.Claim) bool {
	cluster := find(s.Clusters, c.Cluster)
	if served(c) || cluster == nil {
		return !served(c)
	}
	p := servingPool(s, cluster.Pool)
	return p != nil && asks(c, cluster.Pool) && cluster.Claim.Name == "" && defective(s, p, cluster)
}

// lostItsCluster reports whether a claim names a cluster that another claim is using.
func lostItsCluster(s fleet.Snapshot, c *fleet.Claim) bool {
	cluster := find(s.Clusters, c.Cluster)
	owner := claimedBy(c, cluster)
	if owner.Name == "" || owner == c.Key() {
		return false
	}
	winner := find(s.Claims, owner)
	return winner == nil || !leaving(s, winner) || winner.Cluster != cluster.Key()
}

// unsettledClaim reports whether it is open to a planner to count a claim as
// waiting or not: it is invalid, or its link is to an invalid cluster or disputed, or
// lacks its own end and is with one of its several pools that mends no links.
func unsettledClaim(s fleet.Snapshot, c *fleet.Claim) bool {
	if !validClaim(s, c) {
		return true
	}
	for cluster := range each(s.Clusters) {
		if (cluster.Key() == c.Cluster || cluster.Claim == c.Key()) && !readable(s.Clusters, cluster) {
			return true
		}
		if len(c.Fallbacks) > 0 && claimedBy(c, cluster) == c.Key() && linked(s, c) == nil && servingPool(s, cluster.Pool) == nil {
			return true
		}
	}
	return c.Cluster.Name != "" && linked(s, c) == nil && !leaving(s, c) &&
		count(s.Claims, func(other *fleet.Claim) bool { return other.Cluster == c.Cluster }) > 1
}

// demandOn returns how many claims wait on a pool. One with fallbacks may wait on any of its pools.
func demandOn(s fleet.Snapshot, p *fleet.Pool) (demand span) {
	for c := range each(s.Claims) {
		switch {
		case !asks(c, p.Key()):
		case unsettledClaim(s, c):
			demand.most++
		case !waits(s, c):
		case len(c.Fallbacks) > 0:
			demand.most++
		default:
			demand = demand.plus(span{1, 1})
		}
	}
	if demand.most > 0 {
		demand.most += mayHaveStalled(s, p)
	}
	return demand
}

// mayHaveStalled is the most clusters of a pool that claims may have stopped waiting for, although
// they are not defective: those that it remembers, or those that have no clock for their wake once a claim has waited an hour.
func mayHaveStalled(s fleet.Snapshot, p *fleet.Pool) (n int) {
	waitedAnHour := func(c *fleet.Claim) bool {
		return asks(c, p.Key()) && passed(cmp.Or(c.Created, c.Conditions.Find(fleet.ConditionPending).LastTransitionTime), time.Hour, s.Now)
	}
	if count(s.Claims, waitedAnHour) > 0 {
		n = countOf(stockOf(s, p), func(c *fleet.Cluster) bool {
			awake := c.Power != fleet.Hibernating || c.ObservedPower != fleet.Hibernating
			dated := c.ObservedPower != fleet.Hibernating && c.ResumingSince.After(c.RunningSince)
			return usable(s, p, c) && !readyToHandOver(s, p, c) && awake && !dated
		})
	}
	if stalled := remembered(p, "stalled"); len(stalled) > 0 {
		n = max(n, min(stalled[0], len(s.Clusters)))
	}
	return n
}
