package pool

import (
	"sync"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// shareQuotas shares out each quota, and reports whether that changed anything.
func shareQuotas(d *draft.Draft, plans []*poolPlan, waiting []*view.Claim) (changed bool) {
	var quotas []*quota
	for _, p := range plans {
		if q := p.builder.quota; q != nil && q.plans[0] == p {
			quotas = append(quotas, q)
		}
	}
	if len(quotas) == 0 {
		return false
	}
	needs := make(map[*quota][]need)
	for _, n := range uncoveredClaims(plans, waiting) {
		needs[n.plan.builder.quota] = append(needs[n.plan.builder.quota], n)
	}
	before := countChanges(plans)
	for _, q := range quotas {
		shareQuota(d, q, needs[q])
	}
	return countChanges(plans) > before
}

func countChanges(plans []*poolPlan) (n int) {
	for _, p := range plans {
		n += len(p.changes)
	}
	return n
}

// shareQuota makes the creates of the pools that share a quota, in this order: for waiting
// claims, for pools that have no stock, and for spare stock. A pool that backs off gets
// room for its probe after the first of these if a claim waits on it, and otherwise after the second.
func shareQuota(d *draft.Draft, q *quota, needs []need) {
	q.round = startRound(d.View, q.Pools)
	if !q.Invalid.IsZero() {
		return
	}
	if owed := buildForClaims(d, q, needs); len(owed) > 0 {
		q.owed = true
		makeRoom(d, q, owed, keepNone, fleet.ReasonGiveWay)
		return
	}
	buildProbes(d, q, true)
	if q.next = buildFirstClusters(d, q); q.next != nil {
		return
	}
	buildProbes(d, q, false)
	q.next = buildSpare(q)
}

// creatable is how many of its missing clusters a pool's own limits allow now.
func creatable(p *poolPlan) int {
	if p.stock.shortfall() <= 0 || p.pool.Deleting() {
		return 0
	}
	return min(p.stock.shortfall(), p.builder.ownLimit().left)
}

// buildForClaims creates strictly in the order of service, so that a heavy claim is not passed
// over for ever. It returns the weights that the first claim that does not fit, and those
// behind it, are owed.
//
// A claim keeps no other waiting if its own pool's limits block it, if there can never be
// room for it, or if it would give up first. If its pool only has to wait, its room is
// kept, or spare stock would be built only to give way.
func buildForClaims(d *draft.Draft, q *quota, needs []need) (owed []int64) {
	unbuilt := make(map[*poolPlan]int)
	attainable := sync.OnceValue(func() int64 { return mostRoom(d, q) })
	for _, n := range needs {
		switch p, weight := n.plan, n.plan.pool.NewWeight(); {
		case p.stock.backsOff || !q.CouldHold(p.pool) || p.builder.lastingLimit() <= unbuilt[p]:
		case creatable(p) <= unbuilt[p]:
			unbuilt[p]++
			q.kept += weight
			if len(n.claim.Fallbacks) > 0 {
				q.promised += weight
			}
		case len(owed) == 0 && weight <= q.Free()-q.promised:
			p.create(whyCreate(p.stock, p.builder))
		case !canWaitForInstall(d, n) || weight > attainable():
		default:
			unbuilt[p]++
			owed = append(owed, weight)
		}
	}
	if len(owed) > 0 {
		owed[0] += q.promised
	}
	return owed
}

// canWaitForInstall reports whether a claim would still be waiting at the end of an install that began now.
func canWaitForInstall(d *draft.Draft, n need) bool {
	if n.claim.GivesUpAt().IsZero() {
		return true
	}
	tooLate := n.claim.GivesUpAt().Add(-view.InstallTime(n.plan.pool.Pool))
	d.Wake(tooLate)
	return d.Now.Before(tooLate)
}

// buildProbes gives each pool that backs off the room for one cluster. Stock gives way only
// once the wait is over, but room that is free is kept until then.
func buildProbes(d *draft.Draft, q *quota, forClaims bool) {
	for _, p := range q.plans {
		wantsOne := p.stock.backsOff && p.stock.shortfall() > 0 && p.pool.Count(view.Installing) == 0
		if !wantsOne || p.builder.lastingLimit() <= 0 || forClaims != (len(p.stock.uncovered()) > 0) {
			continue
		}
		room, due := q.kept+p.pool.NewWeight(), creatable(p) > 0
		switch {
		case due && room <= q.Free():
			p.create(whyCreate(p.stock, p.builder))
		case room <= q.Free()+q.leaving,
			due && p.pool.Stock() < p.stock.needed() && makeRoom(d, q, []int64{room}, keepLast, fleet.ReasonGiveWayToProbe):
			q.kept = room
		}
	}
}

// buildFirstClusters builds one cluster for each pool that has no stock. If one does not fit, other
// pools' spare clusters give way, and it is returned. A pool is passed over if even that is too little,
// or if it wants the cluster only for a claim, since claims have had their turn.
func buildFirstClusters(d *draft.Draft, q *quota) (waiting *poolPlan) {
	for _, p := range q.plans {
		if p.pool.Stock()+p.pool.UnreadableStock > 0 || p.stock.backsOff || creatable(p) == 0 {
			continue
		}
		if room := q.kept + p.pool.NewWeight(); room <= q.Free() {
			q.stockUp(p)
		} else if p.stock.target.Size > 0 && makeRoom(d, q, []int64{room}, keepLast, fleet.ReasonShareQuota) {
			return p
		}
	}
	return nil
}

// buildSpare always builds for the pool with the least stock, by weight. If its next cluster does
// not fit, it is returned and what is free is kept for it, so that light pools cannot starve a
// heavy one. That is pointless if it would not fit even beside one cluster of each other pool.
func buildSpare(q *quota) (waiting *poolPlan) {
	room := q.Limit - q.held - q.claimed
	for _, p := range q.plans {
		room -= lastClusterWeight(p.pool)
	}
	takeTurns(q.plans, func(p *poolPlan) int64 { return stockWeight(p.pool) }, func(p *poolPlan) turn {
		switch weight := p.pool.NewWeight(); {
		case p.stock.backsOff || creatable(p) == 0:
			return passes
		case weight <= q.Free()-q.kept:
			q.stockUp(p)
			return goesOn
		case p.pool.Stock() == 0 || stockWeight(p.pool) > room:
			return passes
		default:
			waiting = p
			return allDone
		}
	})
	return waiting
}

// lastClusterWeight is the room that a pool never gives up to another pool's stock. A frozen pool's is counted as held.
func lastClusterWeight(pool *view.Pool) int64 {
	if pool.Stock() == 0 || pool.Frozen() {
		return 0
	}
	return pool.NewWeight()
}
