package view

import (
	"iter"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// ClaimState is where a claim stands.
type ClaimState uint8

const (
	// Invalid claims are left as they are.
	Invalid ClaimState = iota
	// Blocked claims name an unreadable cluster, or are named by one or by one of an invalid pool.
	Blocked
	// Leaving claims expire now or have ended.
	Leaving
	// Linked claims and their cluster name each other.
	Linked
	// LacksBind claims name a cluster in stock that names nobody.
	LacksBind
	// LacksAssign claims are named by a cluster that they do not name.
	LacksAssign
	// Stuck claims name a cluster that cannot become theirs.
	Stuck
	// Waiting claims want a cluster from a pool that can give one.
	Waiting
	// Unserved claims want a cluster, and none of their pools serves.
	Unserved
	// GaveUp claims wanted a cluster for longer than their patience.
	GaveUp

	// unlinked is for claims whose state depends on the older ones'.
	unlinked
)

// Claim is a claim and its place.
type Claim struct {
	*fleet.Claim
	// Target is the cluster that it names or, for LacksAssign and a Blocked claim
	// that names none, the one that names it. Nil is none, or a missing one.
	Target *Cluster
	// Rival is another claim to the cluster that it names, on which its state rests. Nil is none.
	Rival *Claim
	// Expires is when its lifetime ends. Zero is never.
	Expires time.Time
	State   ClaimState
	// Loss is why it will not get the cluster that it names. With one, it stands as if it named none.
	Loss Loss
}

// Loss is how a claim came to lose the cluster that it names.
type Loss uint8

const (
	// NoLoss is for a claim that has lost nothing.
	NoLoss Loss = iota
	// LostToRival means that the cluster went to another claim.
	LostToRival
	// LostUnserved means that the cluster vanished or became unfit before the claim was served.
	LostUnserved
)

// ClaimsByAge orders claims oldest first.
func ClaimsByAge(a, b *Claim) int { return a.CompareAge(&b.Meta) }

// PoolsOf yields the pools that a claim asks, in order, without the missing ones.
func (s *Stock) PoolsOf(c *Claim) iter.Seq[*Pool] {
	return func(yield func(*Pool) bool) {
		if p := s.FindPool(c.Pool); p != nil && !yield(p) {
			return
		}
		for _, key := range c.Fallbacks {
			if p := s.FindPool(key); p != nil && !yield(p) {
				return
			}
		}
	}
}

// firstServing returns the first of a claim's pools that serves and suits, or nil.
func (s *Stock) firstServing(c *Claim, suits func(*Pool) bool) *Pool {
	for pool := range s.PoolsOf(c) {
		if pool.Serves() && suits(pool) {
			return pool
		}
	}
	return nil
}

// Asks reports whether a cluster comes from one of the claim's pools.
func (c *Claim) Asks(cluster *Cluster) bool {
	return cluster.Pool == c.Pool || slices.Contains(c.Fallbacks, cluster.Pool)
}

// Served reports whether the claim was told that it has its cluster, so that its owner may have used that.
func (c *Claim) Served() bool { return c.Conditions.Find(fleet.ConditionPending).Status == fleet.False }

// Ended reports whether the claim is being deleted, or is marked to be. Neither can be undone.
func (c *Claim) Ended() bool {
	return c.Deleting() || c.Conditions.Find(fleet.ConditionExpired).Status == fleet.True
}

// EndsOnceLinked reports whether the claim's lifetime ran out while its end of the link was lost.
func (c *Claim) EndsOnceLinked(now time.Time) bool {
	return c.State == LacksAssign && window.Reached(c.Expires, now)
}

// GivesUpAt is when a claim stops waiting, or zero for never.
func (c *Claim) GivesUpAt() time.Time {
	if c.Patience == 0 || c.Created.IsZero() {
		return time.Time{}
	}
	return c.Created.Add(c.Patience)
}

// LosesClusterAt is when a claim that was never served gives up the cluster that it names,
// because time alone gives that a [Defect]. It is zero for never.
func (c *Claim) LosesClusterAt() time.Time {
	if c.Target == nil || c.Target.Claim.Name != "" || c.Served() {
		return time.Time{}
	}
	return c.Target.nextDefect()
}

// readClaims returns the leaving claims that name a cluster which does not name them.
func (s *Stock) readClaims(v *View, clusters *clusterIndex, tenure Tenure) (leaving []*Claim) {
	s.Claims = make([]Claim, len(s.claims.items))
	for i := range s.Claims {
		c := &s.Claims[i]
		c.Claim = &s.claims.items[i]
		if target, found := clusters.Find(c.Cluster); found {
			c.Target = &s.Clusters[target]
		}
		if claimIsValid(v, c.Claim, s.claims.Faults(i)) {
			c.State = s.stateAlone(c, tenure, v.Now)
		}
		switch {
		case c.State == unlinked:
			s.Unlinked = append(s.Unlinked, c)
			c.keepUsedCluster()
		case c.State == Leaving && c.Target != nil && c.Target.Holder != c:
			leaving = append(leaving, c)
			c.keepUsedCluster()
		}
		if v.AnyInFlight() {
			for pool := range s.PoolsOf(c) {
				pool.noteWrite(v.InFlightUntil(c.Ref()))
			}
		}
	}
	return leaving
}

func claimIsValid(v *View, c *fleet.Claim, faults []fleet.Fault) bool {
	if faults == nil {
		faults = claimFaults(c)
	}
	v.reportFor(PoolRef(c.Pool), c, faults)
	return faults == nil
}

// stateAlone settles what does not depend on any other claim.
func (s *Stock) stateAlone(c *Claim, tenure Tenure, now time.Time) ClaimState {
	if c.Target != nil && c.Target.Class == Unreadable {
		return Blocked
	}
	mutual := c.Target != nil && c.Target.Claim == c.Key()
	if mutual {
		c.Target.Holder = c
	}
	if c.Cluster.Name != "" && (!mutual || tenure == UntilExpired) {
		c.Expires = s.expiryOf(c)
	}
	switch {
	case c.Ended() || window.Reached(c.Expires, now):
		if mutual && c.Target.Class == Claimed {
			c.Target.MoveTo(Released)
		}
		return Leaving
	case mutual:
		return Linked
	default:
		return unlinked
	}
}
