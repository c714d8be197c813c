package pool

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// A claim with fallbacks stays with a pool that has more stock than it wants. But a pool whose
// stock follows demand may want more once it has learnt of that very claim. So such a pool
// stores what it learns first, and the claims are then placed by its new size. This is done
// once in a plan, since each round reads the whole stock.

// mayLearnOfFallbacks is a cheap test that spares most fleets that round.
func mayLearnOfFallbacks(s fleet.Snapshot) bool {
	return slices.ContainsFunc(s.Pools, func(p fleet.Pool) bool { return view.StockFollowsDemand(&p) }) &&
		slices.ContainsFunc(s.Claims, func(c fleet.Claim) bool { return len(c.Fallbacks) > 0 })
}

// storeNewSizes writes nothing but what the pools have learnt of demand. All else in a
// memory, and the reset of one that is unreadable, has to be stored with the deletes that rest on it.
func storeNewSizes(d *draft.Draft) {
	all := d.Stock(view.UntilDeleted)
	if !slices.ContainsFunc(all.Waiting, func(c *view.Claim) bool { return len(c.Fallbacks) > 0 }) {
		return
	}
	var pools []*view.Pool
	for i := range all.Pools {
		if pool := &all.Pools[i]; pool.Valid && view.StockFollowsDemand(pool.Pool) {
			pools = append(pools, pool)
		}
	}
	slices.SortFunc(pools, poolsByAge)
	for _, pool := range pools {
		memory := readMemory(pool.Memory)
		size := chooseTarget(d, pool, memory).Size
		if memory.changed() && memory.err == nil && size != view.Target(pool.Pool, d.Now).Size {
			d.Remember(pool.Pool, memory.record.Text(), memory.change)
		}
	}
}
