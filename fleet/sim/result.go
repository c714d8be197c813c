package sim

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// Result is what a simulation measured after its warm-up.
type Result struct {
	_ extensible
	// From and Until are the measured time. They are equal during the warm-up.
	From, Until time.Time
	// Totals is for all pools together.
	Totals
	// Pools has each pool's own. A claim counts for the pool that it asked first.
	Pools map[fleet.Key]Totals
	// Plans is how often the planner was asked, warm-up included.
	Plans int
	// Problems are those that it reported, the first for each object and field.
	Problems []fleet.Problem
}

// Totals is the service and the cost of one or more pools.
type Totals struct {
	_ extensible
	// Claims is how many arrived. Of those, GaveUp were deleted before they were
	// served, and StillWaiting have been neither.
	Claims, GaveUp, StillWaiting int
	// ServedAtOnce is the share of Claims that had a running cluster with no wait. With no claims it is 0.
	ServedAtOnce fleet.Share
	// MeanWait is over all Claims. One that was not served counts with the time that it has waited.
	MeanWait time.Duration

	// Hours is the time spent in each state, summed over the clusters or claims in it.
	Hours States
	// Creates and PowerChanges count the planner's writes, and FailedInstalls the installs that were given up.
	Creates, PowerChanges, FailedInstalls int

	// Timeline has the mean number in each state, for each [Config.SampleEvery] from
	// [Result.From]. The last stretch may be shorter.
	Timeline []States

	// waits has every claim's wait and served those of the served ones, both sorted.
	waits, served []time.Duration
}

// States has a number for each state that a pool's cluster can be in, and one for claims.
type States struct {
	_ extensible
	// Installing is stock that is being built.
	Installing float64
	// IdleRunning is installed stock that is running or waking, and Sleeping the rest of it.
	IdleRunning, Sleeping float64
	// Claimed is for clusters that a claim has, and Leaving for those that failed
	// to install, were released or are being deleted.
	Claimed, Leaving float64
	// Waiting is for claims that have no running cluster yet.
	Waiting float64
}

// Wait returns the shortest time that a share of the claims waited no longer than,
// counted as for MeanWait: 0.9 is the 90th percentile. With no claims it is 0.
func (t Totals) Wait(share fleet.Share) time.Duration {
	if len(t.waits) == 0 {
		return 0
	}
	// The margin keeps a product such as 0.07 × 100 from rounding up to 8.
	rank := int(math.Ceil(float64(share)*float64(len(t.waits)) - 1e-9))
	return t.waits[min(max(rank, 1), len(t.waits))-1]
}

// ServedWithin returns the share of Claims that were served after a wait of at most d. With no claims it is 0.
func (t Totals) ServedWithin(d time.Duration) fleet.Share {
	if t.Claims == 0 {
		return 0
	}
	n := sort.Search(len(t.served), func(i int) bool { return t.served[i] > d })
	return fleet.Share(n) / fleet.Share(t.Claims)
}

// add counts other's claims, hours and writes too. summarise must follow.
func (t *Totals) add(other *Totals) {
	t.GaveUp += other.GaveUp
	t.StillWaiting += other.StillWaiting
	t.Creates += other.Creates
	t.PowerChanges += other.PowerChanges
	t.FailedInstalls += other.FailedInstalls
	t.waits, t.served = append(t.waits, other.waits...), append(t.served, other.served...)
	t.Hours.add(&other.Hours, 1)
	for i := range other.Timeline {
		t.sample(i).add(&other.Timeline[i], 1)
	}
}

func (t *Totals) sample(i int) *States {
	for len(t.Timeline) <= i {
		t.Timeline = append(t.Timeline, States{})
	}
	return &t.Timeline[i]
}

// summarise works out the figures that follow from the waits.
func (t *Totals) summarise() {
	slices.Sort(t.waits)
	slices.Sort(t.served)
	t.Claims = len(t.waits)
	t.ServedAtOnce = t.ServedWithin(0)
	var sum float64
	for _, wait := range t.waits {
		sum += float64(wait)
	}
	t.MeanWait = time.Duration(sum / float64(max(t.Claims, 1)))
}

func (s *States) add(other *States, weight float64) {
	// The conversions forbid fused arithmetic, which would round differently on some processors.
	s.Installing += float64(other.Installing * weight)
	s.IdleRunning += float64(other.IdleRunning * weight)
	s.Sleeping += float64(other.Sleeping * weight)
	s.Claimed += float64(other.Claimed * weight)
	s.Leaving += float64(other.Leaving * weight)
	s.Waiting += float64(other.Waiting * weight)
}
