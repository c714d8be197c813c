package fleettest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file restates how a budget counts members. It is a second opinion: keep it
// apart from the planners' arithmetic.

// reading settles what two states leave open, such as which node replaces which.
type reading bool

const (
	// lenient decides each doubt in favour of a deletion, so what it forbids is surely wrong.
	lenient reading = false
	// strict decides each against, so what it allows is surely allowed.
	strict reading = true
)

// tally is the members of one owner, or of several that are measured together.
type tally struct {
	// wanted is the number that a floor is a share of, and whole that of a ceiling. Each is -1 if there is none.
	wanted, whole int
	// unavailable includes the members that are missing, and those that are leaving.
	available, unavailable, leaving int
	// ofNodes says that the members are nodes, for which a ceiling of 100% is no limit.
	ofNodes bool
}

func (t tally) plus(other tally) tally {
	size := func(a, b int) int {
		if a < 0 || b < 0 {
			return -1
		}
		return cappedSum(a, b)
	}
	return tally{
		wanted: size(t.wanted, other.wanted), whole: size(t.whole, other.whole),
		available: t.available + other.available, unavailable: cappedSum(t.unavailable, other.unavailable), leaving: t.leaving + other.leaving,
		ofNodes: other.ofNodes,
	}
}

// counting says how to take a tally.
type counting struct {
	reading reading
	// busy says that a node with work is to go, for which nodes that are missing or joining count.
	busy bool
	soak time.Duration
}

// tallyOf counts the members of some owners. A missing owner has none.
func tallyOf(s fleet.Snapshot, owners []fleet.Ref, how counting) (sum tally) {
	for _, owner := range owners {
		switch o := objectNamed(s, owner).(type) {
		case *fleet.NodePool:
			sum = sum.plus(nodeTally(s, o, how))
		case *fleet.Placement:
			sum = sum.plus(bindingTally(s, o))
		case *fleet.Pool:
			sum = sum.plus(stockTally(s, o))
		}
	}
	return sum
}

// stockTally is lenient about a pool whose size follows demand, and about clusters that a claim is about to get.
func stockTally(s fleet.Snapshot, p *fleet.Pool) tally {
	least := leastSizeOf(s, p)
	available := count(s.Clusters, func(c *fleet.Cluster) bool { return c.Pool == p.Key() && unclaimed(c) && usable(s, p, c) })
	return tally{wanted: least, whole: sizeOf(s, p), available: available, unavailable: least - available}
}

func bindingTally(s fleet.Snapshot, p *fleet.Placement) tally {
	t := tally{wanted: -1, whole: -1}
	for b := range each(s.Bindings) {
		switch {
		case b.Placement != p.Key() && (b.Placement.Name != "" || len(b.Invalid) == 0):
		case b.Available && !b.Deleting() && readable(s.Bindings, b):
			t.available++
		default:
			t.unavailable++
		}
	}
	if p.Policy == fleet.PickN && p.Desired != nil {
		t.wanted, t.whole, t.unavailable = *p.Desired, *p.Desired, max(t.unavailable, *p.Desired-t.available)
	}
	return t
}

// nodeCounts is the nodes of a pool by state. Each node is in one of the first seven.
type nodeCounts struct {
	available, soaking, down, leaving, joining, unreadable int
	// uncounted are being shut down, or are being deleted without having joined.
	uncounted int
	// arriving is those of soaking and joining that are not known to be replacements.
	arriving int
	// covered is those of down that may have a replacement which is ready, and so count once with that.
	covered int
}

func (c nodeCounts) joined() int { return c.available + c.soaking + c.down + c.leaving }

func (c nodeCounts) all() int { return c.joined() + c.joining + c.unreadable + c.uncounted }

func countNodes(s fleet.Snapshot, p *fleet.NodePool, soak time.Duration) (c nodeCounts) {
	for n := range each(s.Nodes) {
		if n.NodePool != p.Key() && (n.NodePool.Name != "" || len(n.Invalid) == 0) {
			continue
		}
		state := c.stateOf(s, n, soak)
		*state++
		if (state == &c.soaking || state == &c.joining) && !mayBeExtra(s, n) {
			c.arriving++
		}
		if state == &c.down && (mayHaveUnlinkedReplacements(p) || slices.ContainsFunc(replacementsOf(s, p, n), working)) {
			c.covered++
		}
	}
	return c
}

func (c *nodeCounts) stateOf(s fleet.Snapshot, n *fleet.Node, soak time.Duration) *int {
	switch {
	case !readable(s.Nodes, n):
		return &c.unreadable
	case n.Terminating || goingAway(n) && !n.Joined:
		return &c.uncounted
	case goingAway(n):
		return &c.leaving
	case !n.Joined:
		return &c.joining
	case !n.Ready:
		return &c.down
	case !soaked(s, n, soak):
		return &c.soaking
	}
	return &c.available
}

func nodeTally(s fleet.Snapshot, p *fleet.NodePool, how counting) tally {
	c := countNodes(s, p, how.soak)
	wanted := wantedNodes(p, c, how.reading)
	if how.reading == strict {
		// The room of each node that is being replaced is kept for it.
		replaced := nodesBeingReplaced(s, p)
		available := c.available - replaced
		return tally{
			wanted: cmp.Or(wanted, -1), whole: min(c.joined()-replaced, cmp.Or(wantedNodes(p, c, lenient), c.joined())), ofNodes: true,
			available: available, unavailable: max(wanted, c.all()) - available, leaving: c.leaving + c.uncounted + c.unreadable + replaced,
		}
	}
	t := tally{
		wanted: cmp.Or(wanted, -1), whole: max(wanted, c.all()-c.unreadable), ofNodes: true,
		available: c.available, unavailable: c.down - c.covered + c.leaving + c.unreadable, leaving: c.leaving,
	}
	if how.busy {
		// A node that is arriving may be the replacement of one that is down or leaving, and the two count once.
		t.unavailable = max(t.unavailable, c.unreadable+c.arriving, wanted-c.available)
	}
	return t
}

// wantedNodes returns how many nodes a pool wants now, or 0 if it does not say.
func wantedNodes(p *fleet.NodePool, c nodeCounts, r reading) int {
	a := p.Autoscaling
	switch {
	case a == nil:
		return p.Replicas
	case r == strict:
		return max(a.Min, min(max(p.ObservedReplicas, c.all()), a.Max))
	}
	return max(a.Min, min(cmp.Or(p.ObservedReplicas, c.joined()-c.leaving), a.Max))
}

// shareOf turns an amount into a number. ok is false for a share of no whole.
func shareOf(a *fleet.Amount, whole int) (n int, ok bool) {
	if !a.Percent {
		return a.Value, true
	}
	share := math.Ceil(float64(whole) * float64(a.Value) / 100)
	if share >= math.MaxInt {
		// As a float, the greatest int is rounded up to one that does not convert back.
		return math.MaxInt, true
	}
	return int(share), whole >= 0
}

// departures counts the members that go, by what each needs.
type departures struct {
	// available members lower the number that is available.
	available int
	// briefly are nodes that are not available, yet not known to be dead. They need room, and take none.
	briefly int
	// dead nodes have been down for long. Only nodes that are leaving count against them.
	dead int
}

// refuses says why a budget's floor or ceiling has no room for the departures, or returns nil.
func (t tally) refuses(b *fleet.Budget, d departures) error {
	needed := max(d.available, min(d.briefly, 1))
	switch {
	case b.MinAvailable != nil:
		if floor, ok := shareOf(b.MinAvailable, t.wanted); needed > 0 && (!ok || t.available-needed < floor) {
			return fmt.Errorf("that leaves %d available, for a MinAvailable of %s", t.available-d.available, b.MinAvailable)
		}
	case b.MaxUnavailable == nil || t.ofNodes && b.MaxUnavailable.Percent && b.MaxUnavailable.Value == 100:
	case needed > 0 && t.whole < 0:
		return errors.New("its owner has no wanted number, for a MaxUnavailable of " + b.MaxUnavailable.String())
	default:
		ceiling, _ := shareOf(b.MaxUnavailable, max(t.whole, min(d.dead, 1)))
		if needed > 0 && t.unavailable > ceiling-needed {
			return fmt.Errorf("that makes %d unavailable, for a MaxUnavailable of %s", t.unavailable+needed, b.MaxUnavailable)
		}
		if d.dead > 0 && t.leaving+d.dead > ceiling {
			return fmt.Errorf("%d were being deleted already, for a MaxUnavailable of %s", t.leaving, b.MaxUnavailable)
		}
	}
	return nil
}

// defaultCeiling is the budget of a busy node that has no other floor or ceiling.
func defaultCeiling() *fleet.Budget {
	return &fleet.Budget{MaxUnavailable: &fleet.Amount{Value: 10, Percent: true}}
}

// surelyHasRoom reports whether one more member of an owner could go, as d describes it.
// Under a rate that cannot be told from one state.
func surelyHasRoom(s fleet.Snapshot, owner fleet.Ref, why fleet.Disruption, d departures) bool {
	budgets, how := applying(s, owner, why), counting{reading: strict, busy: true}
	for _, b := range budgetsOn(s, owner) {
		how.soak = max(how.soak, b.Soak)
	}
	// No floor holds a dead node, so only a ceiling takes the place of the default for that.
	limits := func(b *fleet.Budget) bool { return b.MaxUnavailable != nil || b.MinAvailable != nil && d.dead == 0 }
	if owner.Kind == fleet.KindNodePool && !slices.ContainsFunc(budgets, limits) {
		if tallyOf(s, []fleet.Ref{owner}, how).refuses(defaultCeiling(), d) != nil {
			return false
		}
	}
	return !tooManyBudgets(s, owner) && !slices.ContainsFunc(budgets, func(b *fleet.Budget) bool {
		owners := measuredWith(b, owner)
		t := tallyOf(s, owners, how)
		unmeasurable := b.MinAvailable != nil && b.MinAvailable.Percent && t.wanted < 0
		return closes(s, b, owner) || pauses(b) || b.Rate != nil || unmeasurable || t.refuses(b, d) != nil ||
			b.OneZoneAtATime && t.unavailable > 0 ||
			slices.ContainsFunc(owners, func(other fleet.Ref) bool { return other != owner && !plainOwner(s, other) })
	})
}

// plainOwner reports whether an owner exists, is valid, and remembers nothing that a tally would miss.
func plainOwner(s fleet.Snapshot, owner fleet.Ref) bool {
	return isValid(s, owner) && memoryOf(s, owner) == ""
}
