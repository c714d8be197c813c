package pool

import (
	"cmp"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ledger"
	"github.com/fleetplan/fleetplan/internal/stock"
)

// replaceWorn deletes a stale cluster or, failing that, an aged one, if the pool
// can do without it and its budgets have room. The ordinary refill replaces it.
func (k *keeper) replaceWorn() bool {
	if len(k.worn.left) == 0 || !k.countsAreCertain() || !k.canSpareOne() {
		return false
	}
	if c := k.firstDeletable(&k.worn.stale); c != nil && k.mayLose(c) && k.fits(c, fleet.DisruptionStale) {
		return k.disrupt(c, fleet.DisruptionStale, k.worn.whyStale(c))
	}
	if c := k.firstDeletable(&k.worn.aged); c != nil && k.mayLose(c) && k.fits(c, fleet.DisruptionExpired) {
		return k.disrupt(c, fleet.DisruptionExpired, fleet.Reason{Code: fleet.ReasonExpired, Duration: *k.pool.Expiry.MaxAge})
	}
	return false
}

// canSpareOne lets a pool without surge replace one cluster at a time: it must be
// exactly full, with nothing installing, and free to build again.
func (k *keeper) canSpareOne() bool {
	if k.pool.Surge > 0 {
		return k.replacementIsInstalled()
	}
	exactlyFull := k.shortfall() == 0 && k.surplus() == 0
	return exactlyFull && k.pool.Count(stock.Installing) == 0 && k.backoffLimit().left > 0
}

// deleteOverdue is the hard deadline. It waits for no budget and no replacement.
func (k *keeper) deleteOverdue() bool {
	c := k.firstDeletable(&k.worn.overdue)
	return c != nil &&
		k.disrupt(c, fleet.DisruptionExpired, fleet.Reason{Code: fleet.ReasonForced, Duration: k.pool.Expiry.ForceAfter})
}

func (k *keeper) disrupt(c *stock.Cluster, kind fleet.Disruption, why fleet.Reason) bool {
	k.account.Spend(&c.Meta, kind)
	if spent, added := k.account.Spent(); added > 0 {
		k.record.Spent = spent
		k.note(fleet.Reason{Code: fleet.ReasonKeepRecord, Subject: "what was spent of a budget's rate"})
	}
	return k.remove(c, why)
}

func (k *keeper) openAccount() {
	k.account = k.budgets.Account(k.pool.Key())
	if !k.account.Guarded() {
		return
	}
	if err := k.account.Load(k.record.Spent); err != nil {
		k.record.Spent, k.garbled = nil, cmp.Or(k.garbled, err)
	}
	k.claimed = ledger.Claimed(k.pool)
}

func (k *keeper) fits(c *stock.Cluster, kind fleet.Disruption) bool {
	return k.account.Fits(k.account.For(&c.Meta, ledger.Request{Why: kind}), k.tally())
}

func (k *keeper) tally() ledger.Tally { return ledger.ForPool(k.pool, k.target.Size, k.claimed) }

// budgetHold says when a budget next has room for a cluster that only budgets hold back.
func (k *keeper) budgetHold(c *stock.Cluster, kind fleet.Disruption) fleet.Hold {
	verdict := k.account.Verdict(k.account.For(&c.Meta, ledger.Request{Why: kind}), k.tally())
	return fleet.Hold{Reason: verdict.Reason, Until: verdict.Until}
}
