package pool

import (
	"cmp"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// quota is one shared limit while its pools are planned. All sums are weights.
type quota struct {
	*view.Quota
	// plans has its valid pools, oldest first.
	plans []*poolPlan
	// unbuilt is the part of Used that is only set aside, for the spare stock of pools that are out of scope.
	unbuilt int64
	round
}

// round is what one round of sharing a quota has found and decided.
type round struct {
	// leaving has the released and deleting clusters, claimed those that claims have,
	// and held those that no pool can free because theirs is invalid or frozen.
	leaving, claimed, held int64
	// kept is the room that is set aside for claims and probes that have to wait. Of
	// that, promised is for claims that could have used a fallback instead.
	kept, promised int64
	// uncertain is set when one of its pools' objects is unreadable or has a write outstanding.
	uncertain bool
	// owed is set when a claim waits for room. Otherwise next is the pool whose spare stock does, or nil.
	owed bool
	next *poolPlan
}

// findQuotas returns the quotas that the pools in scope draw on. A missing or invalid one allows no create.
func findQuotas(v *view.View, pools []view.Pool) map[fleet.Key]*quota {
	if !slices.ContainsFunc(pools, func(p view.Pool) bool { return p.Quota.Name != "" }) {
		return nil
	}
	all, quotas := v.QuotasOf(pools), make(map[fleet.Key]*quota)
	for i := range pools {
		pool := &pools[i]
		if pool.Quota.Name == "" || !pool.Valid || !v.InScope(pool.Ref()) {
			continue
		}
		quotas[pool.Quota] = &quota{Quota: all[pool.Quota]}
		if all[pool.Quota].Missing {
			v.Report(pool.Ref(), fleet.Fault{
				Field: "quota", Cause: "quota " + pool.Quota.String() + " is missing", Remedy: "add it, or clear the link",
			})
		}
	}
	return quotas
}

// startRound sums the pools' clusters as the decisions so far leave them. An invalid pool's count too.
func startRound(v *view.View, pools []*view.Pool) (r round) {
	for _, pool := range pools {
		unreadable := pool.Count(view.Unreadable)+len(pool.Strays) > 0
		r.uncertain = r.uncertain || unreadable || v.InFlight(pool.Ref()) || !pool.InFlightUntil.IsZero()
		frees := pool.Valid && !pool.Frozen()
		for _, c := range pool.Members {
			switch weight := pool.WeightOf(c); {
			case c.Class == view.Deleting:
				r.leaving += weight
			case !frees || c.Protected || c.Class == view.Unreadable:
				r.held += weight
			case c.Class == view.Released || c.Class == view.Broken:
				r.leaving += weight
			case !c.Class.InStock():
				r.claimed += weight
			}
		}
	}
	return r
}

// regains reports whether a pool would get the room to replace one of its clusters, once that is gone.
func (q *quota) regains(s *stock, c *view.Cluster) bool {
	weight := s.pool.NewWeight()
	if !q.Invalid.IsZero() || q.owed || weight > q.Free()-q.kept+s.pool.WeightOf(c) {
		return false
	}
	if q.next == nil || q.next.pool == s.pool {
		return true
	}
	return cmp.Or(cmp.Compare(stockWeight(s.pool)-weight, stockWeight(q.next.pool)), poolsByAge(s.pool, q.next.pool)) < 0
}

// stockUp builds one spare cluster for a pool.
func (q *quota) stockUp(p *poolPlan) {
	if p.create(whyCreate(p.stock, p.builder)); !p.inScope {
		q.unbuilt += p.pool.NewWeight()
	}
}

// lend frees room that is only set aside, for a pool that has just deleted a cluster to replace it. The
// next plan would find that room free, and the old cluster pays it back.
func (q *quota) lend(weight int64) {
	lent := min(q.unbuilt, weight)
	q.unbuilt, q.Used = q.unbuilt-lent, q.Used-lent
}

func stockWeight(pool *view.Pool) int64 { return int64(pool.Stock()) * pool.NewWeight() }

// blocker says why a pool whose own limits allow a create gets none.
func (q *quota) blocker() blocker {
	if !q.Invalid.IsZero() {
		return blockedByInvalid(q.Invalid.String())
	}
	return blocker{why: fleet.Reason{Code: fleet.ReasonQuota, Subject: q.Ref.String(), Have: int(q.Used), Want: int(q.Limit)}}
}
