package pool

import (
	"cmp"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/lifetime"
	"github.com/fleetplan/fleetplan/internal/stock"
)

// worn is the stock that a pool wants to replace: the stale and the aged.
type worn struct {
	// staleness has every stale cluster that was in stock, installed or not.
	staleness map[*stock.Cluster]stock.Staleness
	// stale, aged and overdue are the installed ones, in the order in which they go.
	stale, aged, overdue []*stock.Cluster
	// allAged is aged as it was before any went.
	allAged []*stock.Cluster
	// left has those of them that are not awaited and not yet deleted.
	left map[*stock.Cluster]bool
}

func (k *keeper) findWorn() {
	if k.pool.Version != "" {
		k.findStale()
	}
	if k.pool.Expiry.MaxAge != nil {
		k.findAged()
	}
	if k.pool.Surge > 0 {
		sleepersFirst(k.worn.stale)
		sleepersFirst(k.worn.aged)
	}
	for _, c := range slices.Concat(k.worn.stale, k.worn.aged) {
		if k.worn.left == nil {
			k.worn.left = make(map[*stock.Cluster]bool)
		}
		if !k.awaited[c] {
			k.worn.left[c] = true
		}
	}
}

func (k *keeper) findStale() {
	w, spec := &k.worn, stock.SpecOf(k.pool.Pool)
	for _, c := range k.pool.Members {
		if !c.Class.InStock() {
			continue
		}
		staleness := spec.StalenessOf(c.Cluster)
		if staleness == stock.Current {
			continue
		}
		if w.staleness == nil {
			w.staleness = make(map[*stock.Cluster]stock.Staleness)
		}
		w.staleness[c] = staleness
		if c.Class.Installed() {
			w.stale = append(w.stale, c)
		}
	}
	slices.SortFunc(w.stale, func(a, b *stock.Cluster) int {
		return cmp.Or(cmp.Compare(w.staleness[a], w.staleness[b]), stock.ByAge(a, b))
	})
}

// findAged passes over clusters that are still installing, or a maximum age below
// the install time would let none finish.
func (k *keeper) findAged() {
	for _, c := range k.pool.Members {
		if !c.Class.Installed() {
			continue
		}
		due, forced := lifetime.Deadlines(&c.Meta, k.pool.Expiry)
		if lifetime.Reached(due, k.Now) {
			k.worn.aged = append(k.worn.aged, c)
		}
		if lifetime.Reached(forced, k.Now) {
			k.worn.overdue = append(k.worn.overdue, c)
		}
		k.Wake(due)
		k.Wake(forced)
	}
	slices.SortFunc(k.worn.aged, stock.ByAge)
	slices.SortFunc(k.worn.overdue, stock.ByAge)
	k.worn.allAged = k.worn.aged
}

func (w *worn) anyInStock(staleness stock.Staleness) bool {
	for c, s := range w.staleness {
		if s == staleness && c.Class.InStock() {
			return true
		}
	}
	return false
}

func (w *worn) whyStale(c *stock.Cluster) fleet.Reason {
	if w.staleness[c] == stock.UnlistedSlot {
		return fleet.Reason{Code: fleet.ReasonUnlistedSlot, Subject: c.Slot}
	}
	return fleet.Reason{Code: fleet.ReasonStaleVersion, Subject: c.Version}
}
