package pool

import (
	"errors"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/demand"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
)

// handoverTime is how long another controller may take to hand over a running
// cluster. From the claims alone, a shorter wait cannot be told from none.
const handoverTime = 10 * time.Second

// Advice is what [Advise] would set on a pool that another controller runs.
type Advice struct {
	_ [0]func()
	// Size and RunningCount are the numbers to give that controller. They leave out
	// waiting claims, for which it builds and wakes clusters by itself.
	Size, RunningCount int
	// Memory is to be stored in the same write, and passed back as the pool's Memory.
	Memory fleet.Memory
	// WakeAt is when to ask again if neither the pool nor a claim changes. Zero is never.
	WakeAt time.Time
	// Reason says why the goal chose these numbers. It has no code if the pool's own bounds decided them.
	Reason fleet.Reason
	// Problems are faults in spite of which the advice holds, such as a goal that can have no effect.
	Problems []fleet.Problem
}

// Advise chooses the size and the running count of a pool whose clusters another
// controller creates, deletes and hands over. It follows schedules and demand as
// [Plan] does, and needs no clusters.
//
// The pool's Size, MinSize and RunningCount are the owner's bounds. Keep them apart
// from the numbers that you set, and never pass earlier advice back in their place.
// Its Counts should be the other controller's latest. The first advice starts from
// them, and they tell an outage from too low a running count.
//
// Ask whenever a claim is created or changes. Claims for other pools are ignored. A claim
// counts as served when its Pending condition turned False or, under [fleet.WhenInstalled],
// when its ClusterRunning condition turned True. It is in time if that was within
// ServeWithin of its creation, or within ten seconds.
//
// For an invalid pool or a zero time there is no advice, and the error says why.
func Advise(pool fleet.Pool, claims []fleet.Claim, now time.Time) (Advice, error) {
	if err := checkAdvisable(&pool, now); err != nil {
		return Advice{}, err
	}
	seen := demandSeen{exhausted: pool.Counts.Standby == 0, complete: true, handover: handoverTime}
	for i := range claims {
		if c := &claims[i]; c.Pool == pool.Key() {
			seen.claims = append(seen.claims, demand.Claim{Created: c.Created, Outcome: reportedOutcome(&pool, c)})
		}
	}
	remembered := readMemory(pool.Memory)
	t := followDemand(&pool, seen, remembered, now)

	advice := Advice{Size: advisedSize(&pool, t, &remembered.record), RunningCount: t.RunningCount, WakeAt: t.Changes, Reason: t.why}
	if pool.CannotHibernate {
		advice.RunningCount = advice.Size
	}
	if t.whyStock.Code != "" {
		advice.Reason = t.whyStock
		advice.Reason.Have, advice.Reason.Want = advice.Size, advice.RunningCount
	}
	advice.Memory = remembered.record.Text()
	faults := ineffectiveSettings(&pool)
	if remembered.err != nil {
		faults = append(faults, memory.Fault(remembered.err))
	}
	advice.Problems = view.ProblemsOf(pool.Ref(), faults...)
	return advice, nil
}

func checkAdvisable(pool *fleet.Pool, now time.Time) error {
	if now.IsZero() {
		return errors.New("advice needs the time")
	}
	return view.ErrorOf(pool.Ref(), slices.Concat(pool.Invalid, view.PoolFaults(pool))...)
}

// advisedSize moves the last advice, or at first the present stock, only as far as it
// must to lie between the stock to build and the stock to keep. The other controller
// has one size for both, and would delete a cluster each time that it fell.
func advisedSize(pool *fleet.Pool, t target, record *memory.Record) int {
	last := int64(pool.Counts.Size)
	if len(record.Advised) == 1 {
		last = record.Advised[0]
	}
	size := int(min(max(last, int64(t.Size)), int64(t.Keep)))
	record.Advised = nil
	if view.StockFollowsDemand(pool) {
		record.Advised = []int64{int64(size)}
	}
	return size
}

// reportedOutcome tells how a claim fared from the conditions that its controller writes.
func reportedOutcome(pool *fleet.Pool, c *fleet.Claim) demand.Outcome {
	condition, served := c.Conditions.Find(fleet.ConditionPending), fleet.False
	if pool.Handover == fleet.WhenInstalled {
		condition, served = c.Conditions.Find(fleet.ConditionClusterRunning), fleet.True
	}
	switch waited := condition.LastTransitionTime.Sub(c.Created); {
	case c.Cluster.Name == "":
		return demand.Missed
	case condition.LastTransitionTime.IsZero():
		return demand.Unknown
	case condition.Status == served && waited <= max(pool.ServeWithin, handoverTime):
		return demand.Served
	case condition.Status != served && c.Deleting():
		// The conditions of a claim that is being given back no longer tell.
		return demand.Unknown
	default:
		return demand.Missed
	}
}
