package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Arrival is a claim to come.
type Arrival struct {
	_ extensible
	// At is when it is made.
	At time.Time
	// Pool is the pool that it asks. Zero means the snapshot's only pool.
	Pool fleet.Key
	// Hold is how long it keeps its cluster. Nil draws from [Config.Hold].
	Hold *time.Duration
	// Priority, Patience and Fallbacks are those of the [fleet.Claim].
	Priority  int
	Patience  time.Duration
	Fallbacks []fleet.Key
}

// Poisson returns claims on a pool that come independently, perHour on average,
// from one instant until another. Each pool has its own random numbers. It
// refuses a rate and time that should give more than [MaxArrivals].
func Poisson(pool fleet.Key, perHour float64, from, until time.Time, seed uint64) ([]Arrival, error) {
	hours := until.Sub(from).Hours()
	switch {
	case !(perHour >= 0):
		return nil, fmt.Errorf("%v claims an hour is not a rate of 0 or more", perHour)
	case hours < 0 || hours > MaxSpan.Hours():
		return nil, fmt.Errorf("the simulated time must be from 0 to %d years", maxYears)
	case !(perHour*hours <= MaxArrivals):
		return nil, fmt.Errorf("%v claims an hour for %.0f hours is over the limit of %d claims", perHour, hours, MaxArrivals)
	}
	r := stream(seed, "arrivals "+pool.String())
	arrivals := make([]Arrival, 0, int(perHour*hours*1.01))
	for at := r.ExpFloat64() / perHour; at < hours; at += r.ExpFloat64() / perHour {
		after := time.Duration(at * float64(time.Hour)).Truncate(time.Millisecond)
		arrivals = append(arrivals, Arrival{At: from.Add(after), Pool: pool})
	}
	return arrivals, nil
}

func compareArrivals(a, b Arrival) int { return a.At.Compare(b.At) }

// inOrder sorts a copy, and only if it must, as many simulations may share one list.
func inOrder(arrivals []Arrival) []Arrival {
	if !slices.IsSortedFunc(arrivals, compareArrivals) {
		arrivals = slices.Clone(arrivals)
		slices.SortStableFunc(arrivals, compareArrivals)
	}
	return arrivals
}

func checkArrivals(arrivals []Arrival, s *fleet.Snapshot) error {
	if len(arrivals) > MaxArrivals {
		return fmt.Errorf("%d arrivals are over the limit of %d", len(arrivals), MaxArrivals)
	}
	for i := range arrivals {
		if err := arrivals[i].check(s); err != nil {
			return named(fmt.Sprintf("Arrivals[%d]", i), err)
		}
	}
	return nil
}

func (a *Arrival) check(s *fleet.Snapshot) error {
	switch {
	case a.At.Before(s.Now):
		return fmt.Errorf("%s is before the snapshot's time", a.At.Format(time.RFC3339))
	case a.Patience < 0 || a.Hold != nil && *a.Hold < 0:
		return errors.New("the hold or the patience is negative")
	case a.Pool.IsZero() && len(s.Pools) != 1:
		return fmt.Errorf("no pool is named, and the snapshot has %d", len(s.Pools))
	case !a.Pool.IsZero() && store.Find(s, view.PoolRef(a.Pool)) == nil:
		return fmt.Errorf("the snapshot has no pool %q", a.Pool)
	}
	return nil
}
