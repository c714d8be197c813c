package forecast

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// focus picks out what concerns one object. The zero focus keeps everything.
type focus struct {
	object, owner fleet.Ref
	// name is the object as a reason's Subject names it.
	name string
	// guarded has the owners that the object guards, if it is a budget.
	guarded []fleet.Ref
}

func focusOn(s *fleet.Snapshot, object fleet.Ref) focus {
	f := focus{object: object, owner: object, name: object.String()}
	found := store.Find(s, object)
	if found != nil {
		f.owner = view.OwnerOf(found)
	}
	if budget, is := found.(*fleet.Budget); is {
		f.guarded = budget.Guards
	}
	return f
}

// covers reports whether an object is the one in focus, or belongs to it.
func (f focus) covers(object, owner fleet.Ref) bool {
	return f.object.IsZero() || object == f.object || owner == f.object || slices.Contains(f.guarded, owner)
}

func (f focus) keepsAction(a *fleet.Action, owner fleet.Ref) bool {
	return f.covers(a.Object, owner) || a.Reason.Subject == f.name ||
		slices.Contains([]fleet.Ref{a.Cluster, a.Claim, a.Replaces}, f.object)
}

func (f focus) keepsHold(h fleet.Hold, owner fleet.Ref) bool {
	return f.covers(h.Object, owner) || f.isHeldBy(h) || h.Reason.Subject == f.name
}

func (f focus) isHeldBy(h fleet.Hold) bool {
	return h.Object == f.object && h.Count == 0 || slices.Contains(h.Members, f.object)
}

// narrow turns a hold on several members into one on the member in focus.
func (f focus) narrow(h fleet.Hold) fleet.Hold {
	if slices.Contains(h.Members, f.object) {
		h.Object, h.Count, h.Members = f.object, 0, nil
	}
	return h
}

func (f focus) events(all []Event) []Event {
	kept := []Event{}
	for i := range all {
		if f.keepsAction(&all[i].Action, all[i].Owner) {
			kept = append(kept, all[i])
		}
	}
	return kept
}

func (f focus) holds(all []Hold) []Hold {
	kept := []Hold{}
	for _, h := range all {
		if f.keepsHold(h.Hold, h.Owner) {
			h.Hold = f.narrow(h.Hold)
			kept = append(kept, h)
		}
	}
	return kept
}

// problems keeps those of the object, and of whatever decides about it: the
// snapshot itself, its owner, and the objects that its holds name.
func (f focus) problems(s *fleet.Snapshot, plan fleet.Plan) []fleet.Problem {
	owners := view.OwnersIn(s, fleet.Plan{Holds: plan.Holds, Problems: plan.Problems})
	deciding := map[string]bool{"": true, f.owner.String(): true}
	for _, h := range plan.Holds {
		if f.keepsHold(h, owners[h.Object]) {
			deciding[h.Reason.Subject] = true
		}
	}
	kept := []fleet.Problem{}
	for _, p := range plan.Problems {
		if f.covers(p.Object, owners[p.Object]) || deciding[p.Object.String()] {
			kept = append(kept, p)
		}
	}
	return kept
}
