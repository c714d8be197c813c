package view

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/demand"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/window"
)

// StockFollowsDemand reports whether a pool's goal chooses its size too.
func StockFollowsDemand(pool *fleet.Pool) bool { return pool.ServeAtOnce > 0 && pool.MinSize != nil }

// Target returns the numbers of a valid pool. If its stock follows demand, they go
// by what the pool has stored. For any other goal, RunningCount is only the least that run.
func Target(pool *fleet.Pool, now time.Time) Numbers {
	if !StockFollowsDemand(pool) {
		return scheduled(pool, now)
	}
	// What is unreadable counts as empty, as it does for the pool planner, which reports it.
	record, _ := memory.Read(pool.Memory)
	history, _ := demand.Read(&record, now)
	policy, changes := DemandPolicy(pool, now)
	return Chosen(history.Choose(policy, now), changes)
}

// Chosen returns the numbers that a demand goal chose, within bounds that may change at some time.
func Chosen(choice demand.Choice, boundsChange time.Time) Numbers {
	return Numbers{Size: choice.Build, Keep: choice.Keep, RunningCount: choice.Running, Changes: window.Earlier(boundsChange, choice.Until)}
}

// DemandPolicy returns a valid pool's goal, with the bounds that its schedules
// set. It also returns when those may change, or zero if they never will.
func DemandPolicy(pool *fleet.Pool, now time.Time) (demand.Policy, time.Time) {
	bounds := scheduled(pool, now)
	policy := demand.Policy{
		Goal: float64(pool.ServeAtOnce), Within: pool.ServeWithin,
		RunningCount: bounds.RunningCount, Size: bounds.Size, MinSize: pool.MinSize,
		CannotHibernate: pool.CannotHibernate, Resume: pool.ResumeTime, Install: pool.InstallTime,
	}
	if pool.MinSize == nil || pool.CannotHibernate || len(pool.Schedules) == 0 {
		return policy, bounds.Changes
	}
	// The clusters that a schedule will run have to be built first.
	early := *pool
	early.ResumeTime = InstallTime(pool)
	soon := scheduled(&early, now)
	minSize := max(*pool.MinSize, soon.RunningCount)
	policy.MinSize = &minSize
	return policy, window.Earlier(bounds.Changes, soon.Changes)
}

// findDivertedClaims fills in [Pool.Diverted].
func (s *Stock) findDivertedClaims() {
	divert := func(c *Claim, to fleet.Key) {
		if len(c.Fallbacks) == 0 || c.Pool == to {
			return
		}
		if first := s.FindPool(c.Pool); first != nil {
			first.Diverted = append(first.Diverted, c)
		}
	}
	for i := range s.Claims {
		if c := &s.Claims[i]; c.Target != nil && c.Target.Holder == c {
			divert(c, c.Target.Pool)
		}
	}
	for i := range s.Pools {
		for _, c := range s.Pools[i].Waiting {
			divert(c, s.Pools[i].Key())
		}
	}
}
