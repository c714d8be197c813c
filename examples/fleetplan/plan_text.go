package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/internal/span"
)

// planText writes a plan for people.
type planText struct {
	out *tabwriter.Writer
	now time.Time
	// all turns folding off.
	all bool
}

func writePlanText(w io.Writer, plan fleet.Plan, input manifest.Result, all bool) error {
	buffer := bufio.NewWriter(w)
	t := planText{out: tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0), now: plan.Now, all: all}
	t.section(describeInput(input)...)
	groups := byOwner(&input.Snapshot, plan.Actions)
	for _, owner := range slices.SortedFunc(maps.Keys(groups), fleet.Ref.Compare) {
		t.actions(owner, groups[owner])
	}
	t.holds(plan.Holds)
	t.problems(plan.Problems)
	t.row("Plan at " + plan.Now.Format(time.RFC3339Nano) + ": " + summarize(plan) + ".")
	if plan.WakeAt.IsZero() {
		t.row("Ask again when an object changes.")
	} else {
		t.row("Ask again at " + t.when(plan.WakeAt) + ", or when an object changes.")
	}
	return cmp.Or(t.out.Flush(), buffer.Flush())
}

// row writes cells that line up with those of the rows next to it. It is the only
// way out, so that nothing from the input reaches the terminal unescaped.
func (t *planText) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = safe(cell)
	}
	_, _ = fmt.Fprintln(t.out, strings.TrimRight(strings.Join(cells, "\t"), " \t")) // Flush reports the error.
}

func (t *planText) section(lines ...string) {
	for _, line := range append(lines, "") {
		t.row(line)
	}
}

// actions shows what changes the fleet, in the plan's order, and then what only records it.
func (t *planText) actions(owner fleet.Ref, actions []*fleet.Action) {
	t.row(label(owner, fleet.Ref{}))
	changes := slices.DeleteFunc(slices.Clone(actions), isRecord)
	fold(t, changes, classOf, func(a *fleet.Action) {
		what := cmp.Or(join(" ", label(a.Object, owner), detail(a, owner)), label(owner, fleet.Ref{}))
		t.row("  "+verbOf(a.Kind).String(), what, a.Reason.String())
		for _, setting := range settings(a) {
			t.row("      " + setting)
		}
	})
	records := slices.DeleteFunc(actions, func(a *fleet.Action) bool { return !isRecord(a) })
	fold(t, records, classOf, func(a *fleet.Action) { t.row("  = " + join(": ", label(a.Object, owner), record(a))) })
	t.row()
}

func (t *planText) holds(holds []fleet.Hold) {
	if len(holds) == 0 {
		return
	}
	t.row("Held back")
	class := func(h fleet.Hold) string {
		return fmt.Sprintf("%s %s (%s)", verbOf(h.Wanted).word, h.Object.Kind, h.Reason.Code)
	}
	fold(t, holds, class, func(h fleet.Hold) {
		what := label(h.Object, fleet.Ref{})
		if h.Count > 0 {
			what = fmt.Sprintf("%d in %s", h.Count, what)
		}
		if !h.Until.IsZero() {
			what += ", until " + t.when(h.Until)
		}
		t.row("  # " + verbOf(h.Wanted).word + " " + what)
		t.row("    " + h.Reason.String())
	})
	t.row()
}

func (t *planText) problems(problems []fleet.Problem) {
	if len(problems) == 0 {
		return
	}
	t.row("Problems")
	class := func(p fleet.Problem) string { return join(" ", string(p.Object.Kind), p.Field) }
	fold(t, problems, class, func(p fleet.Problem) {
		t.row("  ! " + join(": ", label(p.Object, fleet.Ref{}), p.Field, p.Cause))
		if p.Remedy != "" {
			t.row("    " + p.Remedy)
		}
	})
	t.row()
}

// Of more than foldAbove entries of one class, only the first foldTo are shown.
const foldAbove, foldTo = 20, 5

// fold shows the entries of one section, and then counts those that would only have repeated the others.
func fold[T any](t *planText, entries []T, class func(T) string, show func(T)) {
	classes, total, seen := make([]string, len(entries)), map[string]int{}, map[string]int{}
	for i, entry := range entries {
		classes[i] = class(entry)
		total[classes[i]]++
	}
	var folded []string
	for i, entry := range entries {
		c := classes[i]
		switch seen[c]++; {
		case t.all || total[c] <= foldAbove || seen[c] <= foldTo:
			show(entry)
		case seen[c] == foldTo+1:
			folded = append(folded, c)
		}
	}
	for _, c := range folded {
		t.row(fmt.Sprintf("    ... and %d more: %s; --all lists them", total[c]-foldTo, c))
	}
}

func (t *planText) when(at time.Time) string {
	return fmt.Sprintf("%s (in %s)", at.UTC().Format(time.RFC3339Nano), span.Of(at.Sub(t.now).Round(time.Second)))
}
