package fleettest

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// ownWrites is the planner's writes that landed and that its lists do not show
// yet. It is kept from the true state, so it does not rely on [fleet.Pending].
type ownWrites []ownWrite

// ownWrite took an object from one revision to another. An empty one is a missing object.
type ownWrite struct {
	action   fleet.Action
	from, to fleet.Revision
}

func (o *ownWrites) record(e sim.Event) {
	if from, to := revisionOf(&e.Before, e.Object), revisionOf(&e.After, e.Object); from != to {
		*o = append(*o, ownWrite{e.Action, from, to})
	}
}

// noteSeen keeps the writes that follow on from the revisions in the lists.
func (o *ownWrites) noteSeen(seen, truth fleet.Snapshot) {
	if len(*o) == 0 {
		return
	}
	reached := make(map[fleet.Ref]fleet.Revision)
	*o = slices.DeleteFunc(*o, func(w ownWrite) bool {
		ref := w.action.Object
		revision, followed := reached[ref]
		if !followed {
			revision = revisionOf(&seen, ref)
		}
		if revision != w.from || w.from == "" && revisionOf(&truth, ref) == "" {
			return true
		}
		reached[ref] = w.to
		return false
	})
}

// addTo returns the lists with the writes carried out.
func (o ownWrites) addTo(seen fleet.Snapshot) fleet.Snapshot {
	actions := make([]fleet.Action, len(o))
	for i := range o {
		actions[i] = o[i].action
	}
	return fleet.Apply(seen, actions)
}
