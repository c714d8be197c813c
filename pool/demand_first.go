package pool

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// A claim with fallbacks stays with a pool that has more stock than it wants. But a pool whose
// stock follows demand may want more once it has learnt of that very claim. So such a pool
// stores what it learns first, and the claims are then placed by its new size.

// learnBeforePlacing returns a plan that only stores what changes such a pool's size. It is nearly always empty.
func learnBeforePlacing(s fleet.Snapshot) fleet.Plan {
	followsDemand := func(p fleet.Pool) bool { return view.StockFollowsDemand(&p) }
	hasFallbacks := func(c fleet.Claim) bool { return len(c.Fallbacks) > 0 }
	if !slices.ContainsFunc(s.Pools, followsDemand) || !slices.ContainsFunc(s.Claims, hasFallbacks) {
		return fleet.Plan{}
	}
	return draft.Run(s, storeNewSizes)
}

func storeNewSizes(d *draft.Draft) {
	all := d.Stock(view.UntilDeleted)
	if !slices.ContainsFunc(all.Waiting, func(c *view.Claim) bool { return len(c.Fallbacks) > 0 }) {
		return
	}
	for _, p := range startPlans(d, &all, newShared(d.View, all.Pools)) {
		if p.inScope && p.stock.target.Size != view.Target(p.pool.Pool, d.Now).Size {
			writeMemory(d, p)
		}
	}
}
