package fleettest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file and claim_facts.go restate, as plainly as possible, the terms in
// which the invariants speak of pools. They are a second opinion: keep them apart
// from the planners' own.

// span is a number that the documented rules fix only within bounds, both included.
type span struct{ least, most int }

func (a span) plus(b span) span { return span{cappedSum(a.least, b.least), cappedSum(a.most, b.most)} }

// cappedSum stops at the greatest int.
func cappedSum(x, y int) int { return min(x, math.MaxInt-max(y, 0)) + y }

func (a span) String() string {
	if a.least == a.most {
		return strconv.Itoa(a.least)
	}
	return fmt.Sprintf("%d to %d", a.least, a.most)
}

// validPool reports whether a pool's settings make sense.
func validPool(s fleet.Snapshot, p *fleet.Pool) bool {
	backoff := cmp.Or(p.Backoff, &fleet.Backoff{})
	switch {
	case !readable(s.Pools, p),
		min(p.Size, p.RunningCount, p.Surge, p.Weight, backoff.After) < 0,
		p.Size > fleet.MaxPoolSize,
		p.MaxSize != nil && *p.MaxSize < 0,
		p.MaxConcurrent != nil && *p.MaxConcurrent < 0,
		min(p.ResumeTimeout, p.InstallTimeout, p.ClaimLifetime, p.MaxClaimLifetime, p.InstallTime, p.ResumeTime) < 0,
		min(p.Expiry.Spread, p.Expiry.ForceAfter, backoff.Initial, backoff.Max) < 0,
		p.Expiry.MaxAge != nil && *p.Expiry.MaxAge <= 0,
		p.Handover != "" && p.Handover != fleet.WhenRunning && p.Handover != fleet.WhenInstalled,
		p.MinSize != nil && (*p.MinSize < 0 || *p.MinSize > p.Size),
		p.ServeWithin < 0,
		p.CannotHibernate && p.RunningCount != p.Size && !stockFollowsDemand(p):
		return false
	}
	return p.ServeAtOnce >= 0 && p.ServeAtOnce <= 1 && !slices.ContainsFunc(p.Schedules, invalidSchedule)
}

// servingPool returns the pool that a link names, if it is valid and not being deleted.
func servingPool(s fleet.Snapshot, key fleet.Key) *fleet.Pool {
	if p := find(s.Pools, key); p != nil && !p.Deleting() && validPool(s, p) {
		return p
	}
	return nil
}

// plannedPools returns the serving pools that are in scope.
func plannedPools(s fleet.Snapshot) []*fleet.Pool {
	var pools []*fleet.Pool
	for p := range each(s.Pools) {
		if servingPool(s, p.Key()) == p && inScope(s, p) {
			pools = append(pools, p)
		}
	}
	return pools
}

// stockOf returns a pool's clusters that are not claimed, spoken for or on their way out.
func stockOf(s fleet.Snapshot, p *fleet.Pool) []*fleet.Cluster {
	var stock []*fleet.Cluster
	for c := range each(s.Clusters) {
		if c.Pool == p.Key() && unclaimed(c) && !spokenFor(s, p, c) {
			stock = append(stock, c)
		}
	}
	return stock
}

// unclaimed reports whether a cluster is kept for claims to come.
func unclaimed(c *fleet.Cluster) bool { return c.Claim.Name == "" && !c.Released && !c.Deleting() }

// spokenFor reports whether a claim names a cluster that only lacks its own end of the link.
// Which pools an invalid claim asks is not known.
func spokenFor(s fleet.Snapshot, p *fleet.Pool, c *fleet.Cluster) bool {
	if c.Name == "" || !c.Installed || !readable(s.Clusters, c) {
		return false
	}
	return servedWith(s, c) != nil || count(s.Claims, func(claim *fleet.Claim) bool {
		waitsForBind := asks(claim, p.Key()) && !leaving(s, claim) && usable(s, p, c)
		return claim.Cluster == c.Key() && (waitsForBind || !validClaim(s, claim) && !claim.Deleting())
	}) > 0
}

func usesSlots(p *fleet.Pool) bool { return p.NeedsSlot || len(p.Inventory) > 0 }

// passed reports whether a period that has a start and a length is over.
func passed(start time.Time, length time.Duration, now time.Time) bool {
	return !start.IsZero() && length > 0 && !now.Before(start.Add(length))
}

// newlyDeleted reports whether an object that was alive is being deleted, or gone, in the later list.
func newlyDeleted[T any, P pointer[T]](object P, later []T) bool {
	if object.Metadata().Deleting() {
		return false
	}
	key := object.Metadata().Key()
	for other := range each(later) {
		if meta := P(other).Metadata(); meta.Key() == key && meta.UID == object.Metadata().UID && !meta.Deleting() {
			return false
		}
	}
	return true
}
