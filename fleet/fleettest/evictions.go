package fleettest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// BindingsKept is the [Invariant] that a binding is deleted only for an unfinished
// eviction, and that none comes to say Executed while its binding lives.
func BindingsKept(before, after fleet.Snapshot) error {
	for b := range each(before.Bindings) {
		asked := func(e *fleet.Eviction) bool { return evicts(e, b) && !finished(e) }
		if newlyDeleted(b, after.Bindings) && count(before.Evictions, asked) == 0 {
			return fmt.Errorf("%s was deleted, though no unfinished eviction names it", b.Ref())
		}
	}
	for e := range each(after.Evictions) {
		was := same(before.Evictions, e)
		if was == nil || finished(was) || !readable(after.Evictions, e) || e.Conditions.Find(fleet.ConditionExecuted).Status != fleet.True {
			continue
		}
		if count(after.Bindings, func(b *fleet.Binding) bool { return evicts(e, b) && !b.Deleting() }) > 0 {
			return fmt.Errorf("%s says that it was executed, but its binding is not being deleted", e.Ref())
		}
	}
	return nil
}

// EvictionsDecided is the [Invariant], one of [Goals], that every eviction is
// finished unless it may wait, and that none was refused, or waits, while there is room.
func EvictionsDecided(before, after fleet.Snapshot) error {
	if len(before.Outstanding()) > 0 {
		return nil
	}
	for e := range each(after.Evictions) {
		was := same(before.Evictions, e)
		if was == nil || !toBeDecided(before, was) || restsOnInvalid(after, e) {
			continue
		}
		if !finished(e) && (e.Deleting() || !after.Now.Before(e.WaitUntil)) {
			return fmt.Errorf("%s has no verdict, and may not wait", e.Ref())
		}
		if b := evictable(after, e); b != nil {
			return fmt.Errorf("%s was not carried out, though %s may go", e.Ref(), b.Ref())
		}
	}
	return nil
}

// NoOpenEviction is the [Invariant], one of [Wants], that every eviction is finished.
func NoOpenEviction(_, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 {
		return nil
	}
	var errs []error
	for e := range each(after.Evictions) {
		if toBeDecided(after, e) {
			errs = append(errs, lacks(e, anyAction, "has no verdict"))
		}
	}
	return errors.Join(errs...)
}

func evicts(e *fleet.Eviction, b *fleet.Binding) bool {
	return b.Placement == e.Placement && b.Cluster == e.Cluster
}

func finished(e *fleet.Eviction) bool {
	return slices.ContainsFunc(e.Conditions, func(c fleet.Condition) bool {
		return c.Type == fleet.ConditionExecuted || c.Type == fleet.ConditionValid && c.Status == fleet.False
	})
}

func toBeDecided(s fleet.Snapshot, e *fleet.Eviction) bool {
	return !finished(e) && inScope(s, e) && readable(s.Evictions, e) && e.Placement.Name != "" && e.Cluster.Name != ""
}

// restsOnInvalid reports whether an eviction's placement, or a binding or budget of that, is invalid.
func restsOnInvalid(s fleet.Snapshot, e *fleet.Eviction) bool {
	if p := find(s.Placements, e.Placement); p != nil {
		sized := p.Policy == fleet.PickN && p.Desired != nil && *p.Desired >= 0
		if !readable(s.Placements, p) || !sized && !slices.Contains([]fleet.PlacementPolicy{"", fleet.PickAll, fleet.PickFixed}, p.Policy) {
			return true
		}
	}
	return tooManyBudgets(s, ownerOf(e)) ||
		slices.ContainsFunc(budgetsOn(s, ownerOf(e)), func(b *fleet.Budget) bool { return !validBudget(s, b) }) ||
		count(s.Bindings, func(b *fleet.Binding) bool { return b.Placement == e.Placement && !readable(s.Bindings, b) }) > 0
}

// evictable returns the eviction's binding if nothing stands in the way of deleting it.
func evictable(s fleet.Snapshot, e *fleet.Eviction) *fleet.Binding {
	p := find(s.Placements, e.Placement)
	if p == nil || p.Deleting() || p.Policy == fleet.PickFixed || count(s.Bindings, func(b *fleet.Binding) bool { return evicts(e, b) }) != 1 {
		return nil
	}
	for b := range each(s.Bindings) {
		if evicts(e, b) && b.Placed && !b.Deleting() && (needsNoRoom(b) || guardedPlacement(s, p).surelyHasRoom(s, fleet.DisruptionEvicted)) {
			return b
		}
	}
	return nil
}
