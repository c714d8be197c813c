package sim

import (
	"github.com/fleetplan/fleetplan/fleet"
)

// Limit is something that can put a goal out of reach.
type Limit string

// The limits of a [fleet.Pool], and [Search.LargestSize].
const (
	LimitMaxSize       Limit = "maxSize"
	LimitMaxConcurrent Limit = "maxConcurrent"
	LimitInventory     Limit = "inventory"
	LimitQuota         Limit = "quota"
	LimitLargestSize   Limit = "largestSize"
)

// blame finds the limits that keep a pool from its goal, by simulating it without them.
func (t *trial) blame() (enough []Limit) {
	all := t.limits()
	for _, limit := range all {
		if t.meetsWithout(limit) {
			enough = append(enough, limit)
		}
	}
	if len(enough) == 0 && len(all) > 1 && t.meetsWithout(all...) {
		return all
	}
	return enough
}

func (t *trial) limits() (all []Limit) {
	for _, l := range []struct {
		limit Limit
		set   bool
	}{
		{LimitMaxSize, t.pool.MaxSize != nil},
		{LimitMaxConcurrent, t.pool.MaxConcurrent != nil},
		{LimitInventory, len(t.pool.Inventory) > 0},
		{LimitQuota, !t.pool.Quota.IsZero()},
		{LimitLargestSize, t.search.LargestSize < defaultLargestSize},
	} {
		if l.set {
			all = append(all, l.limit)
		}
	}
	return all
}

func (t *trial) meetsWithout(limits ...Limit) bool {
	search := t.search
	freed := withPool(t.snapshot, search.Pool, func(p *fleet.Pool) {
		for _, limit := range limits {
			switch limit {
			case LimitMaxSize:
				p.MaxSize = nil
			case LimitMaxConcurrent:
				p.MaxConcurrent = nil
			case LimitInventory:
				p.Inventory = nil
			case LimitQuota:
				p.Quota = fleet.Key{}
			case LimitLargestSize:
				search.LargestSize = defaultLargestSize
			}
		}
	})
	other := newTrial(t.ctx, freed, t.config, search, t.progress)
	other.err = t.err
	_, met := other.grow()
	t.err = other.err
	return met
}
