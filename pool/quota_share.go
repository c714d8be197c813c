package pool

import (
	"maps"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/stock"
)

// shareQuotas makes the creates of the pools that share a quota. Waiting claims
// come first, strictly in their order of service, so that a heavy one is not
// passed over for ever. Spare stock gets what is left.
func (p *planner) shareQuotas() {
	if len(p.quotas) == 0 {
		return
	}
	for i := range p.survey.Pools {
		if pool := &p.survey.Pools[i]; p.quotas[pool.Quota] != nil {
			p.quotas[pool.Quota].weigh(pool, p.InFlight(pool.Ref()))
		}
	}
	needs := p.uncoveredClaims()
	for _, key := range slices.SortedFunc(maps.Keys(p.quotas), fleet.Key.Compare) {
		q := p.quotas[key]
		if !q.broken.IsZero() {
			continue
		}
		if owed := q.buildForClaims(needs[q]); len(owed) > 0 {
			q.makeWayFor(owed)
		} else {
			q.buildSpare()
		}
	}
}

// uncoveredClaims lists, for each quota and in the order of service, the keeper
// of each waiting claim that its pool's stock will not serve.
func (p *planner) uncoveredClaims() map[*quota][]*keeper {
	keeperOf := make(map[*stock.Claim]*keeper)
	for _, q := range p.quotas {
		for _, k := range q.keepers {
			for _, c := range k.pool.Waiting[min(k.usable()+k.unreadable.stock, k.waiting()):] {
				keeperOf[c] = k
			}
		}
	}
	needs := make(map[*quota][]*keeper)
	for _, c := range p.survey.Waiting {
		if k := keeperOf[c]; k != nil {
			needs[k.quota] = append(needs[k.quota], k)
		}
	}
	return needs
}

func (k *keeper) usable() int { return k.pool.Stock() - k.pool.Count(stock.Broken) }

func (k *keeper) weight() int64 { return int64(max(k.pool.Weight, 1)) }

// spare is how many of its clusters no waiting claim needs.
func (k *keeper) spare() int { return max(0, k.usable()-k.waiting()-k.pool.UnreadableClaims) }

func (q *quota) build(k *keeper) {
	k.create()
	q.used += k.weight()
}

// buildForClaims creates until a claim does not fit, and returns the weights that
// it and those behind it are owed. A claim that its own pool's limits block, or
// that the whole quota could not hold, keeps nobody waiting.
func (q *quota) buildForClaims(needs []*keeper) (owed []int64) {
	promised := make(map[*keeper]int)
	for _, k := range needs {
		switch {
		case k.creatable() <= promised[k] || k.weight() > q.limit:
		case len(owed) == 0 && k.weight() <= q.free():
			q.build(k)
		default:
			promised[k]++
			owed = append(owed, k.weight())
		}
	}
	return owed
}

// makeWayFor deletes spare stock, from whichever pool has the most, for as many of
// the claims as that can make room for. What is on its way out already counts.
func (q *quota) makeWayFor(owed []int64) {
	if q.uncertain {
		return
	}
	reachable := q.free() + q.leaving
	for _, k := range q.keepers {
		reachable += k.spareWeight()
	}
	var needed int64
	for _, weight := range owed {
		if needed+weight > reachable {
			break
		}
		needed += weight
	}
	if needed == 0 {
		return
	}
	why := fleet.Reason{Code: fleet.ReasonGiveWay, Subject: q.key.String()}
	takeTurns(q.keepers, func(k *keeper) int64 { return -int64(k.spare()) * k.weight() }, func(k *keeper) turn {
		if q.free()+q.leaving >= needed {
			return allDone
		}
		c := k.leastUseful()
		if k.spare() == 0 || !k.mayChange() || !k.remove(c, why) {
			return passes
		}
		q.leaving += weightOf(c.Cluster, k.pool)
		return goesOn
	})
}

// spareWeight is what the pool could give up: its spare clusters, in the order in which they would go.
func (k *keeper) spareWeight() (sum int64) {
	left := k.spare()
	for _, class := range leastUsefulFirst() {
		for _, c := range k.inOrderOfLoss(class) {
			if left > 0 && !k.awaited[c] {
				sum += weightOf(c.Cluster, k.pool)
				left--
			}
		}
	}
	return sum
}

// buildSpare always builds for the pool with the least stock, by weight. If its next
// cluster does not fit, what is free is kept for it, so that light pools cannot starve
// a heavy one. That is pointless if it would not fit even with the others empty.
func (q *quota) buildSpare() {
	takeTurns(q.keepers, func(k *keeper) int64 { return int64(k.pool.Stock()) * k.weight() }, func(k *keeper) turn {
		switch {
		case k.creatable() == 0 || int64(k.pool.Stock()+1)*k.weight() > q.limit-q.held:
			return passes
		case k.weight() > q.free():
			return allDone
		default:
			q.build(k)
			return goesOn
		}
	})
}
