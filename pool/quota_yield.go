package pool

import "github.com/fleetplan/fleetplan/fleet"

// makeWayFor deletes spare stock, from whichever pool has the most, for as many of
// the owed weights as that can make room for. What is on its way out already
// counts. Each pool keeps a number of its spare clusters.
func (q *quota) makeWayFor(owed []int64, keep int, code fleet.ReasonCode) {
	if q.uncertain {
		return
	}
	needed := q.withinReach(owed, keep)
	if needed == 0 {
		return
	}
	why := fleet.Reason{Code: code, Subject: q.ref.String()}
	takeTurns(q.keepers, func(k *keeper) int64 { return -int64(k.spare()) * k.weight() }, func(k *keeper) turn {
		if q.free()+q.leaving >= needed {
			return allDone
		}
		c := k.leastUseful()
		if k.spare() <= keep || !k.mayChange() || !k.remove(c, why) {
			return passes
		}
		q.leaving += weightOf(c.Cluster, k.pool)
		return goesOn
	})
}

// withinReach sums the owed weights, in order, as far as there could be room for them.
func (q *quota) withinReach(owed []int64, keep int) (sum int64) {
	room := q.free() + q.leaving
	for _, k := range q.keepers {
		if !k.pool.Frozen() {
			room += k.weightOfFirstToGo(k.spare() - keep)
		}
	}
	for _, weight := range owed {
		if sum+weight > room {
			break
		}
		sum += weight
	}
	return sum
}

// spare is how many of the pool's clusters no waiting claim needs.
func (k *keeper) spare() int { return max(0, k.usable()-k.waiting()-k.pool.UnreadableClaims) }

func (k *keeper) weightOfFirstToGo(n int) (sum int64) {
	for _, class := range leastUsefulFirst() {
		for _, c := range k.inOrderOfLoss(class) {
			if n > 0 && !k.awaited[c] {
				sum += weightOf(c.Cluster, k.pool)
				n--
			}
		}
	}
	return sum
}
