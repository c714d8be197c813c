// Package pool keeps each pool's stock: it creates, deletes and replaces
// clusters, and decides which of them run.
//
// For each pool in scope, the snapshot must have all its clusters, all the claims
// that ask it, its slots and the budgets that guard it. Where it shares slots or a
// quota, the other pools and their clusters and claims must be there too. A
// cluster that is left out makes the pool look short, and a waiting claim that is
// left out makes the cluster built for it look surplus. Neither leads to the
// deletion of a claimed cluster.
package pool

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Plan decides about the stock of every pool in scope, oldest pool first, and
// runs the sleep timer of every cluster. It hands nothing over: run after the
// claim planner, it refills what that one took.
func Plan(s fleet.Snapshot) fleet.Plan {
	if max(len(s.Pools), len(s.Clusters), len(s.Budgets), len(s.Slots), len(s.Quotas)) == 0 {
		return fleet.Plan{Now: s.Now}
	}
	if mayLearnOfFallbacks(s) {
		return fleet.Chain(plannerOf(storeNewSizes), plannerOf(decide))(s)
	}
	return draft.Run(s, decide)
}

func plannerOf(decide func(*draft.Draft)) fleet.Planner {
	return func(s fleet.Snapshot) fleet.Plan { return draft.Run(s, decide) }
}

func decide(d *draft.Draft) {
	all := d.Stock(view.UntilDeleted)
	d.ReportSlots()
	d.ReportQuotas()
	claims := &claimFinder{claims: all.Claims}
	for _, p := range planPools(d, &all) {
		write(d, p, claims, len(all.Waiting) > 0)
	}
	finalizePools(d, all.Pools)
	sweepWithoutPool(d, &all, claims)
	runSleepTimers(d, all.Timed)
	d.Wake(all.WaitingChanges)
}

// planPools decides the creates and deletes of every pool. Without a pool, only budgets need reading, for their problems.
func planPools(d *draft.Draft, all *view.Stock) []*poolPlan {
	if len(all.Pools)+len(d.Budgets) == 0 {
		return nil
	}
	common := newShared(d.View, all.Pools)
	plans := startPlans(d, all, common)

	// Claims get the scarce things first. Replacing comes last, because it rests on what is then left.
	reserveSlots(uncoveredClaims(plans, all.Waiting))
	for _, p := range plans {
		p.restock(upkeepRules)
	}
	shareQuotas(d, plans, all.Waiting)
	common.slotRivals = findSlotRivals(plans)
	for more := true; more; more = shareQuotas(d, plans, all.Waiting) {
		for _, p := range plans {
			p.restock(allRules)
		}
	}
	return plans
}

// startPlans returns a plan for each pool that has a say, oldest first: the valid pools
// that are in scope, and those that may share a quota or a slot with one that is.
func startPlans(d *draft.Draft, all *view.Stock, common *shared) []*poolPlan {
	var pools []*view.Pool
	for i := range all.Pools {
		if pool := &all.Pools[i]; pool.Valid && (common.quotas[pool.Quota] != nil || pool.UsesSlots() || d.InScope(pool.Ref())) {
			pools = append(pools, pool)
		}
	}
	slices.SortFunc(pools, poolsByAge)
	gate := disruption.ForPools(d.View, all)
	plans := make([]*poolPlan, len(pools))
	for i, pool := range pools {
		plans[i] = newPoolPlan(d, pool, gate.Pool(pool), common)
		if q := common.quotas[pool.Quota]; q != nil {
			q.plans = append(q.plans, plans[i])
		}
	}
	return plans
}

// need is a waiting claim for which its pool has to build.
type need struct {
	claim *view.Claim
	plan  *poolPlan
}

// uncoveredClaims returns the waiting claims that their pool's stock will not serve, in the order of service.
func uncoveredClaims(plans []*poolPlan, waiting []*view.Claim) (needs []need) {
	planOf := make(map[*view.Claim]*poolPlan)
	for _, p := range plans {
		for _, c := range p.stock.uncovered() {
			planOf[c] = p
		}
	}
	for _, c := range waiting {
		if p := planOf[c]; p != nil {
			needs = append(needs, need{c, p})
		}
	}
	return needs
}

func poolsByAge(a, b *view.Pool) int { return a.CompareAge(&b.Meta) }
