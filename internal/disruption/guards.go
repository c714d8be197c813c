package disruption

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// ownerIndex is the owners that the guards of a budget may name, for the gate of one kind.
type ownerIndex struct {
	view   *view.View
	kind   fleet.Kind
	listed map[fleet.Ref]bool
	// byName has the owners by their names in lower case. It is built for the first guard that matches none.
	byName map[string][]fleet.Ref
}

func ownersOf(v *view.View, kind fleet.Kind) *ownerIndex {
	x := &ownerIndex{view: v, kind: kind, listed: make(map[fleet.Ref]bool, len(v.Pools)+len(v.NodePools)+len(v.Placements))}
	for i := range v.Pools {
		x.listed[v.Pools[i].Ref()] = true
	}
	for i := range v.NodePools {
		x.listed[v.NodePools[i].Ref()] = true
	}
	for i := range v.Placements {
		x.listed[v.Placements[i].Ref()] = true
	}
	return x
}

// matchGuards reports each guard that matches no owner, and returns the owners that
// such a guard was probably meant for. The budget closes those, so that a slip does not
// lift it. A guard that lies outside the scope may name an owner that is only not listed.
func (x *ownerIndex) matchGuards(b *fleet.Budget) (closed []fleet.Key) {
	for i, guard := range b.Guards {
		if x.listed[guard] || !namesOwner(guard) {
			continue
		}
		meant, before := x.nearMisses(b, guard), len(closed)
		for _, owner := range meant {
			if owner.Kind == x.kind && x.view.InScope(owner) {
				closed = append(closed, owner.Key)
			}
		}
		if len(closed) > before || guard.Kind == x.kind && x.view.InScope(guard) {
			x.view.Report(b.Ref(), unmatchedGuard(i, guard, meant))
		}
	}
	return closed
}

// nearMisses returns the owners that differ from a guard only in kind, in letter case or
// in a namespace that is easily forgotten, and that the budget does not guard anyway.
func (x *ownerIndex) nearMisses(b *fleet.Budget, guard fleet.Ref) (meant []fleet.Ref) {
	if x.byName == nil {
		x.byName = make(map[string][]fleet.Ref)
		for owner := range x.listed {
			name := strings.ToLower(owner.Name)
			x.byName[name] = append(x.byName[name], owner)
		}
	}
	for _, owner := range x.byName[strings.ToLower(guard.Name)] {
		// A budget in one tenant's namespace never closes another tenant's owner.
		near := strings.EqualFold(owner.Namespace, guard.Namespace) || owner.Namespace == "" || owner.Namespace == b.Namespace ||
			guard.Namespace == "" && b.Namespace == ""
		if near && !slices.Contains(b.Guards, owner) {
			meant = append(meant, owner)
		}
	}
	return meant
}

func unmatchedGuard(i int, guard fleet.Ref, meant []fleet.Ref) fleet.Fault {
	fault := fleet.Fault{
		Field: fmt.Sprintf("guards[%d]", i), Cause: fmt.Sprintf("%.200q matches no owner", guard), Remedy: "correct the name, or remove it",
	}
	if len(meant) > 0 {
		fault.Remedy = fmt.Sprintf("did you mean %s? The budget closes it until then", slices.MinFunc(meant, fleet.Ref.Compare))
	}
	return fault
}

// namesOwner reports whether a guard could match an owner, if that were in the snapshot.
func namesOwner(guard fleet.Ref) bool { return view.OwnsMembers(guard.Kind) && guard.Name != "" }
