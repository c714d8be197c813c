package sizing

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// window is the clusters that changed size lately. It holds each once, by its
// latest change, whether or not the cluster is paused, being deleted or in scope.
type window struct {
	// rate is nil for no limit.
	rate *fleet.Rate
	now  time.Time
	// changes has each cluster's by position, and zero for one that is not in the window.
	changes []time.Time
	size    int
}

func newWindow(rate *fleet.Rate, clusters []fleet.Cluster, now time.Time) *window {
	w := &window{rate: rate, now: now, changes: make([]time.Time, len(clusters))}
	for i := range clusters {
		if changed := stampOf(&clusters[i], fleet.ConditionSizeComputed, now).since; !changed.IsZero() {
			w.record(i, changed)
		}
	}
	return w
}

// record counts a change, unless it is a whole period old or older.
func (w *window) record(position int, changed time.Time) {
	if w.rate == nil || !changed.Add(w.rate.Per).After(w.now) {
		return
	}
	if w.changes[position].IsZero() {
		w.size++
	}
	w.changes[position] = changed
}

func (w *window) full() bool { return w.rate != nil && w.size >= w.rate.Count }

// hold describes a full window, for the clusters that it holds back. It can be
// over its limit, so the first change to leave it need not make any room.
func (w *window) hold() fleet.Hold {
	if !w.full() {
		return fleet.Hold{}
	}
	changes := slices.DeleteFunc(slices.Clone(w.changes), time.Time.IsZero)
	slices.SortFunc(changes, time.Time.Compare)
	return fleet.Hold{
		Wanted: fleet.SetSize, Until: changes[w.size-w.rate.Count].Add(w.rate.Per).UTC(),
		Reason: fleet.Reason{Code: fleet.ReasonSizeRateLimited, Have: w.size, Want: w.rate.Count, Duration: w.rate.Per},
	}
}
