package disruption

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Counts is the gate for a caller that has only numbers, and no snapshot.
type Counts struct {
	// Problems is what is wrong with the budgets and the memory.
	Problems []fleet.Problem

	now    time.Time
	rules  []*rule
	tally  tally
	record memory.Record
	spent  history
}

// ForCounts measures members against all the given budgets, whatever those guard. With no
// wanted number, a ceiling is measured against the total.
func ForCounts(budgets []fleet.Budget, total, available int, wanted *int, stored fleet.Memory, now time.Time) *Counts {
	c := &Counts{now: now, tally: tally{available: available, unavailable: total - available, ceilingBase: total, noFloorBase: true}}
	if wanted != nil {
		c.tally = tallyOf(*wanted, total, available)
	}
	for i := range budgets {
		c.rules = append(c.rules, newRule(&budgets[i], slices.Clip(budgets[i].Invalid), now))
	}
	slices.SortStableFunc(c.rules, compareRules)
	for _, r := range c.rules {
		c.report(r.Ref(), r.faults...)
	}
	c.report(fleet.Ref{}, newPauseEnds(now).neverTogether(c.rules)...)
	var err error
	if c.record, c.spent, err = readSpent(stored, c.rules, now); err != nil {
		c.report(fleet.Ref{}, memory.Fault(err))
	}
	return c
}

func (c *Counts) report(object fleet.Ref, faults ...fleet.Fault) {
	c.Problems = append(c.Problems, view.ProblemsOf(object, faults...)...)
}

// Verdict says how much room there is for a reason.
func (c *Counts) Verdict(why fleet.Disruption) Verdict {
	return limitsOf(c.rules, why, c.tally, c.spent, c.now).lookAhead()
}

// Spend counts one disruption against the rates that cover it.
func (c *Counts) Spend(why fleet.Disruption) {
	c.spent = c.spent.withOneMore(c.rules, why, c.now)
}

// Memory returns the memory to store.
func (c *Counts) Memory() fleet.Memory {
	c.record.Spent = c.spent.numbers()
	return c.record.Text()
}

// limitsOf measures one tally against each rule that covers a reason.
func limitsOf(rules []*rule, why fleet.Disruption, t tally, spent history, now time.Time) *limits {
	l := newLimits(now)
	for _, r := range rules {
		if r.covers(why) {
			l.add(r, r.atOnce(question{why: why}, t), spent)
		}
	}
	return l
}
