package fleettest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file restates what a budget allows. It is a second opinion: keep it apart
// from the planners' arithmetic.

// guarded is an owner as its budgets see it.
type guarded struct {
	ref fleet.Ref
	// wanted is the size that a floor is a share of, and whole that of a ceiling. Each is -1 if there is none.
	wanted, whole int
	// away is the members that are unavailable or missing. Those that are deleting are among them.
	available, away, deleting int
}

// loss is a member that is deleted, or might be.
type loss struct {
	ref fleet.Ref
	// reasons is all that it could be deleted for.
	reasons            []fleet.Disruption
	available, counted bool
}

// budgetsOn returns the budgets that name an owner, or are invalid and might mean to.
func budgetsOn(s fleet.Snapshot, owner fleet.Ref) []*fleet.Budget {
	vague := func(guard fleet.Ref) bool { return !hasMembers(guard.Kind) || guard == fleet.Ref{Kind: owner.Kind} }
	var budgets []*fleet.Budget
	for b := range each(s.Budgets) {
		if slices.Contains(b.Guards, owner) || slices.ContainsFunc(b.Guards, vague) || len(b.Guards) == 0 && !validBudget(s, b) {
			budgets = append(budgets, b)
		}
	}
	return budgets
}

func tooManyBudgets(s fleet.Snapshot, owner fleet.Ref) bool {
	return count(s.Budgets, func(b *fleet.Budget) bool { return slices.Contains(b.Guards, owner) }) > 100
}

func hasMembers(kind fleet.Kind) bool {
	return kind == fleet.KindPool || kind == fleet.KindNodePool || kind == fleet.KindPlacement
}

func validBudget(s fleet.Snapshot, b *fleet.Budget) bool {
	outOfRange := func(a *fleet.Amount) bool { return a != nil && (a.Value < 0 || a.Percent && a.Value > 100) }
	switch {
	case outOfRange(b.MinAvailable), outOfRange(b.MaxUnavailable),
		b.MinAvailable != nil && b.MaxUnavailable != nil,
		b.Rate != nil && (b.Rate.Count < 0 || b.Rate.Per <= 0),
		slices.ContainsFunc(b.Reasons, misspelt),
		b.Unhealthy != "" && b.Unhealthy != fleet.IfHealthyBudget && b.Unhealthy != fleet.AlwaysAllow,
		slices.ContainsFunc(b.Guards, func(guard fleet.Ref) bool { return !hasMembers(guard.Kind) || guard.Name == "" }),
		slices.ContainsFunc(b.During, unreadableWindow), slices.ContainsFunc(b.Except, unreadableWindow):
		return false
	}
	return readable(s.Budgets, b)
}

func misspelt(why fleet.Disruption) bool {
	return why == "" || slices.ContainsFunc(disruptions(), func(known fleet.Disruption) bool {
		return why != known && strings.EqualFold(string(why), string(known))
	})
}

func disruptions() []fleet.Disruption {
	return []fleet.Disruption{fleet.DisruptionExpired, fleet.DisruptionEmpty, fleet.DisruptionStale, fleet.DisruptionEvicted}
}

func unreadableWindow(w fleet.Window) bool {
	if w.Duration <= 0 || strings.Contains(w.Cron, "TZ=") || strings.Contains(w.Cron, "@every") {
		return true
	}
	_, err := cron.ParseStandard(w.Cron)
	return err != nil
}

// applies reports whether a budget has a say in a disruption now.
func applies(s fleet.Snapshot, b *fleet.Budget, why fleet.Disruption) bool {
	if !validBudget(s, b) {
		return true
	}
	openOr := func(neverFires bool) func(fleet.Window) bool {
		return func(w fleet.Window) bool {
			opening := nextOpening(w, s.Now.Add(-w.Duration))
			return opening.IsZero() && neverFires || !opening.IsZero() && !opening.After(s.Now)
		}
	}
	return (len(b.Reasons) == 0 || slices.Contains(b.Reasons, why)) &&
		(len(b.During) == 0 || slices.ContainsFunc(b.During, openOr(true))) && !slices.ContainsFunc(b.Except, openOr(false))
}

// shareOf turns an amount into a number. ok is false for a share of no whole.
func shareOf(a *fleet.Amount, whole int) (n int, ok bool) {
	if !a.Percent {
		return a.Value, true
	}
	return int(math.Ceil(float64(whole) * float64(a.Value) / 100)), whole >= 0
}

// allows says why a budget that applies does not allow the losses, or returns nil.
// Of a rate it knows only that they cannot be more than its count.
func (g guarded) allows(s fleet.Snapshot, b *fleet.Budget, losses []loss) error {
	if len(losses) == 0 {
		return nil
	}
	if !validBudget(s, b) {
		return errors.New("it is invalid")
	}
	if b.Rate != nil && len(losses) > b.Rate.Count {
		return fmt.Errorf("it allows %d every %s", b.Rate.Count, b.Rate.Per)
	}
	healthy := count(losses, func(l *loss) bool { return l.available })
	switch {
	case b.MinAvailable != nil:
		if floor, ok := shareOf(b.MinAvailable, g.wanted); healthy > 0 && (!ok || g.available-healthy < floor) {
			return fmt.Errorf("that leaves %d available, for a MinAvailable of %s", g.available-healthy, b.MinAvailable)
		}
	case b.MaxUnavailable != nil:
		return g.underCeiling(b, healthy, count(losses, func(l *loss) bool { return l.counted }))
	case b.Rate == nil && healthy > 0:
		return errors.New("it sets no limit, and so leaves no room")
	}
	return nil
}

func (g guarded) underCeiling(b *fleet.Budget, healthy, counted int) error {
	if ceiling, _ := shareOf(b.MaxUnavailable, g.whole); healthy > 0 && (g.whole < 0 || g.away+healthy > ceiling) {
		return fmt.Errorf("that makes %d unavailable, for a MaxUnavailable of %s", g.away+healthy, b.MaxUnavailable)
	}
	// Unhealthy bindings cost no availability, and their policy may let any number go.
	if g.ref.Kind != fleet.KindNodePool {
		return nil
	}
	if ceiling, _ := shareOf(b.MaxUnavailable, max(g.whole, 1)); g.deleting+max(counted, 1) > ceiling {
		return fmt.Errorf("%d were being deleted already, for a MaxUnavailable of %s", g.deleting, b.MaxUnavailable)
	}
	return nil
}

// within requires each loss to have a reason for which every budget allows it, and
// each budget to allow all the losses that it has a say in whatever their reason.
func (g guarded) within(s fleet.Snapshot, losses []loss) error {
	budgets := budgetsOn(s, g.ref)
	for _, b := range budgets {
		bound := slices.DeleteFunc(slices.Clone(losses), func(l loss) bool {
			return slices.ContainsFunc(l.reasons, func(why fleet.Disruption) bool { return !applies(s, b, why) })
		})
		if err := g.allows(s, b, bound); err != nil {
			return fmt.Errorf("%s lost %d, %s among them, in spite of %s: %w", g.ref, len(bound), bound[0].ref, b.Ref(), err)
		}
	}
	for _, l := range losses {
		if !slices.ContainsFunc(l.reasons, func(why fleet.Disruption) bool {
			return !slices.ContainsFunc(budgets, func(b *fleet.Budget) bool { return applies(s, b, why) && g.allows(s, b, []loss{l}) != nil })
		}) {
			return fmt.Errorf("%s was deleted, though for each of its reasons %v a budget has no room", l.ref, l.reasons)
		}
	}
	return nil
}

// surelyHasRoom reports whether an available member could go. Under a rate that cannot be told from one state.
func (g guarded) surelyHasRoom(s fleet.Snapshot, why fleet.Disruption) bool {
	return !tooManyBudgets(s, g.ref) && !slices.ContainsFunc(budgetsOn(s, g.ref), func(b *fleet.Budget) bool {
		return applies(s, b, why) && (b.Rate != nil || g.allows(s, b, []loss{{available: true, counted: true}}) != nil)
	})
}

func (g *guarded) add(meta *fleet.Meta, serves bool) {
	switch {
	case meta.Deleting():
		g.away++
		g.deleting++
	case serves:
		g.available++
	default:
		g.away++
	}
}

func guardedNodePool(s fleet.Snapshot, p *fleet.NodePool) guarded {
	g := guarded{ref: p.Ref(), wanted: p.Replicas}
	if p.Autoscaling != nil {
		g.wanted = p.Autoscaling.Min
	}
	g.wanted = cmp.Or(g.wanted, -1)
	for n := range each(s.Nodes) {
		if known := readable(s.Nodes, n); n.NodePool == p.Key() && (!known || n.Joined && !n.Terminating) {
			if g.add(&n.Meta, known && n.Ready); known {
				g.whole++
			}
		}
	}
	return g
}

func guardedPlacement(s fleet.Snapshot, p *fleet.Placement) guarded {
	g := guarded{ref: p.Ref(), wanted: -1, whole: -1}
	for b := range each(s.Bindings) {
		if b.Placement == p.Key() {
			g.add(&b.Meta, b.Available && readable(s.Bindings, b))
		}
	}
	if p.Policy == fleet.PickN && p.Desired != nil {
		g.wanted, g.whole, g.away = *p.Desired, *p.Desired, max(g.away, *p.Desired-g.available)
	}
	return g
}
