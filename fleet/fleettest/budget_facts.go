package fleettest

import (
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file restates which budgets are valid, what they guard and when they apply.
// It is a second opinion: keep it apart from the planners' code.

// budgetsOn returns the budgets that name an owner, or close it because they may mean to.
func budgetsOn(s fleet.Snapshot, owner fleet.Ref) []*fleet.Budget {
	vague := func(guard fleet.Ref) bool { return !hasMembers(guard.Kind) || guard == fleet.Ref{Kind: owner.Kind} }
	var budgets []*fleet.Budget
	for b := range each(s.Budgets) {
		if slices.Contains(b.Guards, owner) || slices.ContainsFunc(b.Guards, vague) || len(b.Guards) == 0 || nearlyGuards(s, b, owner) {
			budgets = append(budgets, b)
		}
	}
	return budgets
}

// closes reports whether a budget of [budgetsOn] allows its owner nothing until it is mended.
func closes(s fleet.Snapshot, b *fleet.Budget, owner fleet.Ref) bool {
	return !validBudget(s, b) || nearlyGuards(s, b, owner)
}

// nearlyGuards reports whether a guard that matches no owner differs from this one only
// in kind, in letter case, or in a namespace that is empty or the budget's own.
func nearlyGuards(s fleet.Snapshot, b *fleet.Budget, owner fleet.Ref) bool {
	slip := func(namespace string) bool { return namespace == "" || namespace == b.Namespace }
	return slices.ContainsFunc(b.Guards, func(guard fleet.Ref) bool {
		return guard != owner && strings.EqualFold(guard.Name, owner.Name) && matchesNothing(s, guard) &&
			(strings.EqualFold(guard.Namespace, owner.Namespace) || slip(guard.Namespace) && slip(owner.Namespace))
	})
}

// matchesNothing reports whether a guard names no owner, although the scope does not explain that.
func matchesNothing(s fleet.Snapshot, guard fleet.Ref) bool {
	return hasMembers(guard.Kind) && objectNamed(s, guard) == nil && (s.Scope == nil || slices.Contains(s.Scope, guard))
}

func tooManyBudgets(s fleet.Snapshot, owner fleet.Ref) bool {
	return count(s.Budgets, func(b *fleet.Budget) bool { return slices.Contains(b.Guards, owner) }) > 100
}

func hasMembers(kind fleet.Kind) bool {
	return kind == fleet.KindPool || kind == fleet.KindNodePool || kind == fleet.KindPlacement
}

func validBudget(s fleet.Snapshot, b *fleet.Budget) bool {
	switch {
	case len(b.Guards) == 0,
		outOfRange(b.MinAvailable), outOfRange(b.MaxUnavailable),
		b.MinAvailable != nil && b.MaxUnavailable != nil,
		b.Rate != nil && (b.Rate.Count < 0 || b.Rate.Per <= 0 || s.Store.NoMemory),
		b.Soak < 0,
		slices.ContainsFunc(b.Reasons, misspelt),
		b.Unhealthy != "" && b.Unhealthy != fleet.IfHealthyBudget && b.Unhealthy != fleet.AlwaysAllow,
		slices.ContainsFunc(b.Guards, func(guard fleet.Ref) bool {
			return !hasMembers(guard.Kind) || guard.Name == "" || b.Together && guard.Kind != b.Guards[0].Kind
		}),
		slices.ContainsFunc(b.During, unreadableWindow), slices.ContainsFunc(b.Except, unreadableWindow):
		return false
	}
	return readable(s.Budgets, b)
}

func outOfRange(a *fleet.Amount) bool { return a != nil && (a.Value < 0 || a.Percent && a.Value > 100) }

// firstDisruptions are the reasons that no caller's own may resemble.
func firstDisruptions() []fleet.Disruption {
	return []fleet.Disruption{fleet.DisruptionExpired, fleet.DisruptionEmpty, fleet.DisruptionStale, fleet.DisruptionEvicted}
}

func disruptions() []fleet.Disruption {
	return append(firstDisruptions(), fleet.DisruptionDrifted, fleet.DisruptionUnhealthy)
}

func misspelt(why fleet.Disruption) bool {
	return why == "" || !slices.Contains(disruptions(), why) && slices.ContainsFunc(firstDisruptions(), func(known fleet.Disruption) bool {
		return withinEdits(strings.ToLower(string(why)), strings.ToLower(string(known)), 2)
	})
}

// withinEdits tries every way to turn a into b by inserting, deleting or replacing letters.
func withinEdits(a, b string, edits int) bool {
	switch {
	case edits < 0:
		return false
	case a == "" || b == "":
		return len(a)+len(b) <= edits
	case a[0] == b[0]:
		return withinEdits(a[1:], b[1:], edits)
	}
	return withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) || withinEdits(a[1:], b[1:], edits-1)
}

func happensOnce(w fleet.Window) bool { return !w.From.IsZero() || !w.Until.IsZero() }

func unreadableWindow(w fleet.Window) bool {
	if happensOnce(w) {
		return w.Cron != "" || w.Duration != 0 || w.From.IsZero() || !w.Until.After(w.From)
	}
	return w.Duration <= 0 || firingsOf(w) == nil
}

// windowOpen reports whether a readable window is open, and gives ifNeverFires for a cron that never does.
func windowOpen(w fleet.Window, now time.Time, ifNeverFires bool) bool {
	if happensOnce(w) {
		return !now.Before(w.From) && now.Before(w.Until)
	}
	if opening := nextOpening(w, now.Add(-w.Duration)); !opening.IsZero() {
		return !opening.After(now)
	}
	return ifNeverFires
}

// inForce reports whether a valid budget's windows make it apply now.
func inForce(s fleet.Snapshot, b *fleet.Budget) bool {
	return (len(b.During) == 0 || slices.ContainsFunc(b.During, func(w fleet.Window) bool { return windowOpen(w, s.Now, true) })) &&
		!slices.ContainsFunc(b.Except, func(w fleet.Window) bool { return windowOpen(w, s.Now, false) })
}

// applying returns the budgets that have a say now in a disruption of an owner's member, for any of the reasons.
func applying(s fleet.Snapshot, owner fleet.Ref, reasons ...fleet.Disruption) []*fleet.Budget {
	return slices.DeleteFunc(budgetsOn(s, owner), func(b *fleet.Budget) bool {
		covers := len(b.Reasons) == 0 || slices.ContainsFunc(reasons, func(why fleet.Disruption) bool { return slices.Contains(b.Reasons, why) })
		return !closes(s, b, owner) && (!covers || !inForce(s, b))
	})
}

func hasFloorOrCeiling(b *fleet.Budget) bool { return b.MinAvailable != nil || b.MaxUnavailable != nil }

// pauses reports whether a budget allows nothing, whatever the counts.
func pauses(b *fleet.Budget) bool {
	return b.MaxUnavailable != nil && b.MaxUnavailable.Value == 0 || b.Rate != nil && b.Rate.Count == 0 ||
		!hasFloorOrCeiling(b) && b.Rate == nil && b.Soak == 0 && !b.OneZoneAtATime
}

// measuredWith returns the owners whose members a budget counts along with this one's.
func measuredWith(b *fleet.Budget, owner fleet.Ref) []fleet.Ref {
	if !b.Together || !slices.Contains(b.Guards, owner) {
		return []fleet.Ref{owner}
	}
	return slices.Compact(slices.SortedFunc(slices.Values(b.Guards), fleet.Ref.Compare))
}

// memoryOf returns what an owner remembers. It is empty for a missing one.
func memoryOf(s fleet.Snapshot, owner fleet.Ref) fleet.Memory {
	switch o := objectNamed(s, owner).(type) {
	case *fleet.Pool:
		return o.Memory
	case *fleet.NodePool:
		return o.Memory
	case *fleet.Placement:
		return o.Memory
	}
	return ""
}

// plainlyUnreadable reports whether a memory does not even begin with a version.
func plainlyUnreadable(m fleet.Memory) bool { return m != "" && m[0] != 'v' }
