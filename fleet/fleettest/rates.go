package fleettest

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// spending has the times at which nodes and bindings were deleted under each rate.
// It is the part of [WithinBudgets] that takes a whole history to see.
type spending map[account][]time.Time

// account goes by the owner's UID, as one that is made anew has lost its memory.
type account struct {
	budget fleet.Key
	owner  fleet.UID
}

// add records a write that landed and was decided on seen. The planner's clock may
// have been wrong by up to skew, either way.
func (sp spending) add(seen fleet.Snapshot, a fleet.Action, skew time.Duration) error {
	if a.Kind != fleet.Delete || len(seen.Budgets) == 0 {
		return nil
	}
	owner, l := lossTo(seen, fleet.Apply(seen, []fleet.Action{a}))
	if owner == nil {
		return nil
	}
	for _, b := range budgetsOn(seen, owner.Ref()) {
		if b.Rate == nil || slices.ContainsFunc(l.reasons, func(why fleet.Disruption) bool { return !applies(seen, b, why) }) {
			continue
		}
		key := account{b.Key(), owner.Metadata().UID}
		sp[key] = append(sp[key], seen.Now)
		recent := count(sp[key], func(at *time.Time) bool { return !at.After(seen.Now) && seen.Now.Sub(*at) < b.Rate.Per-2*skew })
		if recent > b.Rate.Count {
			return fmt.Errorf("%s is the last of %d to go within %s, and %s allows %d", l.ref, recent, b.Rate.Per, b.Ref(), b.Rate.Count)
		}
	}
	return nil
}

// lossTo returns the first node or binding whose deletion needed room, and its owner. That is nil if there is none.
func lossTo(before, after fleet.Snapshot) (fleet.Object, loss) {
	for p := range each(before.NodePools) {
		if losses := lostNodes(before, after, p); len(losses) > 0 {
			return p, losses[0]
		}
	}
	for p := range each(before.Placements) {
		if losses := lostBindings(before, after, p); len(losses) > 0 {
			return p, losses[0]
		}
	}
	return nil, loss{}
}
