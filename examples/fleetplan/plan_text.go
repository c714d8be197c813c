package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/internal/view"
)

func (a *planAnswer) writeText(w io.Writer) error {
	t := newText(w, a.question)
	t.section(a.describe()...)
	if a.changed != nil {
		t.plan("Gained: ", a.input(), a.gained)
		t.plan("Lost: ", a.live, a.lost)
		for _, line := range gainedAndLost(t.countAll(a.gained), t.countAll(a.lost)) {
			t.row(line)
		}
	} else {
		t.plan("", a.live, &a.Plan)
	}
	counts := join("; ", cmp.Or(countChanges(countSigns(a.Plan.Actions)), "no changes"), t.countRest(&a.Plan))
	t.row(join(" ", "Plan", a.subject(), "at", a.Plan.Now.Format(time.RFC3339Nano)) + ": " + counts + ".")
	switch {
	case !a.Due.IsZero():
		t.row(t.due(a.Due, a.DueFor))
	case !a.focus.IsZero():
		// When to ask again is a question about the whole fleet.
	case a.Plan.WakeAt.IsZero():
		t.row("Ask again when an object changes.")
	default:
		t.row("Ask again at " + t.when(a.Plan.WakeAt) + ", or when an object changes.")
	}
	return t.flush()
}

// subject returns words such as "for Node a with the change", or nothing for a plain question.
func (q *question) subject() string {
	var object, change string
	if !q.focus.IsZero() {
		object = "for " + label(q.focus, fleet.Ref{})
	}
	if q.changed != nil {
		change = "with the change"
	}
	return join(" ", object, change)
}

// plan shows the sections of a plan for an input, with a prefix before each heading.
func (t *text) plan(prefix string, input manifest.Result, plan *fleet.Plan) {
	owners, groups := view.OwnersIn(&input.Snapshot, fleet.Plan{Actions: plan.Actions}), map[fleet.Ref][]*fleet.Action{}
	for i := range plan.Actions {
		if a := &plan.Actions[i]; t.shows(a) {
			groups[owners[a.Object]] = append(groups[owners[a.Object]], a)
		}
	}
	for _, owner := range slices.SortedFunc(maps.Keys(groups), fleet.Ref.Compare) {
		t.row(prefix + label(owner, fleet.Ref{}))
		t.actions(owner, groups[owner])
		t.row()
	}
	t.holds(prefix+"Held back", plan.Holds)
	t.problems(prefix+"Problems", plan.Problems)
}

// shows leaves out the status updates that nobody asked for. Those of the object
// in focus are often the answer, as for a claim that waits.
func (t *text) shows(a *fleet.Action) bool { return t.all || !isStatus(a) || a.Object == t.focus }

// actions shows what changes the fleet, in the plan's order, and then the status updates.
func (t *text) actions(owner fleet.Ref, actions []*fleet.Action) {
	changes := slices.DeleteFunc(slices.Clone(actions), isStatus)
	fold(t, changes, classOf, func(a *fleet.Action) { t.action("  ", a, owner) })
	statuses := slices.DeleteFunc(actions, func(a *fleet.Action) bool { return !isStatus(a) })
	fold(t, statuses, classOf, func(a *fleet.Action) { t.row("  = " + join(": ", label(a.Object, owner), status(a))) })
}

// due says when the object in focus next becomes due.
func (t *text) due(at time.Time, why fleet.ReasonCode) string {
	return fmt.Sprintf("It next becomes due at %s, for the reason %s.", t.when(at), why)
}

// countChanges returns text such as "1 to create, 3 to change, 0 to delete", or nothing.
func countChanges(counts map[sign]int) string {
	if counts[signCreate]+counts[signChange]+counts[signDelete] == 0 {
		return ""
	}
	return fmt.Sprintf("%d to create, %d to change, %d to delete", counts[signCreate], counts[signChange], counts[signDelete])
}

// countRest returns text such as "2 status updates; 1 hold", or nothing.
func (t *text) countRest(plan *fleet.Plan) string {
	statuses := some(countSigns(plan.Actions)[signStatus], "status update")
	if slices.ContainsFunc(plan.Actions, func(a fleet.Action) bool { return !t.shows(&a) }) {
		statuses += " (see --all)"
	}
	return join("; ", statuses, some(len(plan.Holds), "hold"), some(len(plan.Problems), "problem"))
}

func countSigns(actions []fleet.Action) map[sign]int {
	counts := map[sign]int{}
	for i := range actions {
		counts[verbOf(actions[i].Kind).sign]++
	}
	return counts
}

// countAll returns the numbers of a plan in words, or "" if it is empty.
func (t *text) countAll(plan *fleet.Plan) string {
	return join("; ", countChanges(countSigns(plan.Actions)), t.countRest(plan))
}
