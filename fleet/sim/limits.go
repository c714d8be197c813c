package sim

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// Limit is a field of a [fleet.Pool] that can put a goal out of reach. Later releases may add some.
type Limit string

// The limits, each named as in a snapshot file.
const (
	LimitMaxSize       Limit = "maxSize"
	LimitMaxConcurrent Limit = "maxConcurrent"
	LimitInventory     Limit = "inventory"
	LimitQuota         Limit = "quota"
)

// blame finds the limits that keep a pool from its goal. It lifts them all, and
// then puts back each one that the goal can be met with.
func (t *trial) blame() []Limit {
	lifted := limitsOf(t.pool)
	if len(lifted) == 0 || !t.meetsWithout(lifted) {
		return nil
	}
	for i := len(lifted) - 1; i >= 0 && len(lifted) > 1; i-- {
		if fewer := slices.Delete(slices.Clone(lifted), i, i+1); t.meetsWithout(fewer) {
			lifted = fewer
		}
	}
	return lifted
}

func limitsOf(p *fleet.Pool) (limits []Limit) {
	if p.MaxSize != nil {
		limits = append(limits, LimitMaxSize)
	}
	if p.MaxConcurrent != nil {
		limits = append(limits, LimitMaxConcurrent)
	}
	if len(p.Inventory) > 0 {
		limits = append(limits, LimitInventory)
	}
	if !p.Quota.IsZero() {
		limits = append(limits, LimitQuota)
	}
	return limits
}

func (t *trial) meetsWithout(limits []Limit) bool {
	freed := withPool(t.snapshot, t.search.Pool, func(p *fleet.Pool) {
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
			}
		}
	})
	other := newTrial(t.ctx, freed, t.config, t.search, t.progress)
	other.err = t.err
	_, met := other.grow()
	t.err = other.err
	return met
}
