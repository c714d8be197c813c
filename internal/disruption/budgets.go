package disruption

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// maxBudgets bounds the cost of an owner, each of whose members is held against all its budgets.
const maxBudgets = 100

// budgets is the budgets of one kind of owner.
type budgets struct {
	byOwner map[fleet.Key][]*rule
	// aimless is the first of the budgets of which it is not known what they guard. It closes every owner.
	aimless *rule
	pauses  *pauseEnds
}

// of returns an owner's rules: the invalid ones first, and otherwise in the order of their keys.
func (all *budgets) of(owner fleet.Key) []*rule {
	if all.aimless != nil {
		return append([]*rule{all.aimless}, all.byOwner[owner]...)
	}
	return all.byOwner[owner]
}

// Concerns reports whether any of the budgets names an owner of one kind, or may be meant to.
func Concerns(budgets []fleet.Budget, kind fleet.Kind) bool {
	for i := range budgets {
		if b := &budgets[i]; isAimless(b, kind) || slices.ContainsFunc(b.Guards, func(guard fleet.Ref) bool { return guard.Kind == kind }) {
			return true
		}
	}
	return false
}

// isAimless reports whether the budget may be meant for an owner of this kind that it does not name.
func isAimless(b *fleet.Budget, kind fleet.Kind) bool {
	return len(b.Guards) == 0 ||
		slices.ContainsFunc(b.Guards, func(guard fleet.Ref) bool {
			return !view.OwnsMembers(guard.Kind) || guard.Kind == kind && guard.Name == ""
		}) ||
		slices.ContainsFunc(b.Invalid, func(f fleet.Fault) bool { return strings.HasPrefix(f.Field, "guards") })
}

// readBudgets reads the budgets that bear on the owners of one kind, and reports their
// problems whether or not anything is due.
func readBudgets(v *view.View, kind fleet.Kind) budgets {
	all := budgets{pauses: newPauseEnds(v.Now)}
	if len(v.Budgets) == 0 {
		return all
	}
	all.byOwner = make(map[fleet.Key][]*rule)
	index, owners := view.IndexOf(v.Budgets), ownersOf(v, kind)
	for i := range v.Budgets {
		b := &v.Budgets[i]
		all.add(v, kind, b, index.Faults(i))
		for _, closed := range owners.matchGuards(b) {
			all.byOwner[closed] = append(all.byOwner[closed], closingRule(b))
		}
	}
	for key, rules := range all.byOwner {
		owner := fleet.Ref{Kind: kind, Key: key}
		slices.SortFunc(rules, compareRules)
		all.byOwner[key] = withinLimit(v, owner, rules)
		if v.InScope(owner) {
			v.Report(owner, all.pauses.neverTogether(all.byOwner[key])...)
		}
	}
	return all
}

// add gives a budget to the owners that it names. common is the faults that any kind of object can have.
func (all *budgets) add(v *view.View, kind fleet.Kind, b *fleet.Budget, common []fleet.Fault) {
	measured := func(guard fleet.Ref) bool { return guard.Kind == kind && v.Measured(guard) }
	aimless := isAimless(b, kind)
	if !aimless && !slices.ContainsFunc(b.Guards, measured) {
		return
	}
	if len(b.Guards) == 0 && common == nil {
		common = []fleet.Fault{{
			Field: "guards", Cause: "is empty", Remedy: "name a pool, node pool or placement; until then the budget closes them all",
		}}
	}
	r := newRule(b, common, v.Now)
	if aimless || slices.ContainsFunc(b.Guards, v.InScope) {
		v.Report(b.Ref(), r.faults...)
	}
	if aimless && (all.aimless == nil || compareRules(r, all.aimless) < 0) {
		all.aimless = closingRule(b)
	}
	for _, guard := range r.guards {
		if measured(guard) {
			all.byOwner[guard.Key] = append(all.byOwner[guard.Key], r)
		}
	}
}

// withinLimit closes an owner that has too many budgets, in the name of the first that is over.
func withinLimit(v *view.View, owner fleet.Ref, rules []*rule) []*rule {
	if len(rules) <= maxBudgets {
		return rules
	}
	over := rules[maxBudgets].Budget
	v.Report(over.Ref(), fleet.Fault{
		Field: "guards", Cause: fmt.Sprintf("%s has %d budgets, which is over the limit", owner, len(rules)),
		Remedy: fmt.Sprintf("give one owner at most %d", maxBudgets),
	})
	return []*rule{closingRule(over)}
}

// compareRules puts the invalid rules first, as they are what a person must hear of.
func compareRules(a, b *rule) int {
	switch {
	case a.invalid == b.invalid:
		return a.Key().Compare(b.Key())
	case a.invalid:
		return -1
	default:
		return 1
	}
}
