package view

import (
	"errors"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
)

const (
	refusalsAllowed = 3
	// maxSkips is where counting stops. The longest wait and the longest jump are reached by then.
	maxSkips = 10
)

// Creates is the names that a pool last asked for, by their numbers. No planner hears
// of a refusal, so a create counts as refused for as long as its cluster does not show.
// The zero value has asked for nothing.
type Creates struct {
	First, Last int64
	// Since is when First was first asked for, in whole seconds.
	Since time.Time
	// Refusals counts the tries since a create last worked, and Skips the times that names were given up.
	Refusals, Skips int
}

// ReadCreates reads the list Asked of a pool's record.
func ReadCreates(pool *Pool, record *memory.Record) (Creates, error) {
	n := record.Asked
	if len(n) == 0 {
		return Creates{}, nil
	}
	if len(n) != 5 || n[0] < 1 || n[1] < n[0] || n[1] > LastNumber || n[3] < 0 || n[3] > refusalsAllowed || n[4] < 0 || n[4] > maxSkips {
		return Creates{}, errors.New("its last creates are unreadable")
	}
	c := Creates{First: n[0], Last: n[1], Since: time.Unix(n[2], 0).UTC(), Refusals: int(n[3]), Skips: int(n[4])}
	if len(record.Mark) == 1 && record.Mark[0] >= c.First || hasNumberFrom(pool, c.First) {
		c.Refusals, c.Skips = 0, 0
	}
	return c, nil
}

func hasNumberFrom(pool *Pool, first int64) bool {
	own := pool.NameStem()
	return slices.ContainsFunc(pool.Members, func(c *Cluster) bool {
		stem, number, ok := SplitName(c.Name)
		return ok && number >= first && stem == own
	})
}

// Numbers returns the creates as [ReadCreates] reads them.
func (c Creates) Numbers() []int64 {
	return []int64{c.First, c.Last, c.Since.Unix(), int64(c.Refusals), int64(c.Skips)}
}

// Abandoned reports whether the names are given up, because a write that was sent
// when they were first asked for can no longer land.
func (c Creates) Abandoned(now time.Time) bool { return !now.Before(c.Since.Add(fleet.PendingFor)) }

// RetryAt is when a pool whose creates keep being refused tries again. It is zero for any other pool.
func (c Creates) RetryAt(pool *fleet.Pool) time.Time {
	b := BackoffOf(pool)
	if b.Off || c.Refusals < refusalsAllowed {
		return time.Time{}
	}
	return c.Since.Add(doubled(fleet.PendingFor, c.Skips, max(b.Max, fleet.PendingFor)))
}

// Again returns the creates once the pool has asked for the numbers first to last. A try
// that is not certain to be sent counts as no refusal.
func (c Creates) Again(first, last int64, certain bool, now time.Time) Creates {
	if first != c.First {
		c.Since = memory.RoundUp(now)
		if c.Refusals > 0 {
			c.Skips = min(c.Skips+1, maxSkips)
		}
	}
	if certain {
		c.Refusals = min(c.Refusals+1, refusalsAllowed)
	}
	c.First, c.Last = first, max(last, c.Last)
	return c
}
