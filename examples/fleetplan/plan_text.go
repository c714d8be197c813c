package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
)

// planText writes a plan for people.
type planText struct {
	out *bufio.Writer
	now time.Time
	// all turns folding off.
	all bool
}

func writePlanText(w io.Writer, plan fleet.Plan, input manifest.Result, all bool) error {
	t := planText{out: bufio.NewWriter(w), now: plan.Now, all: all}
	groups := findOwners(input.Snapshot, plan.Actions).group(plan.Actions)
	for _, owner := range slices.SortedFunc(maps.Keys(groups), fleet.Ref.Compare) {
		t.actions(owner, groups[owner])
	}
	t.holds(plan.Holds)
	t.problems(plan.Problems)
	if len(input.Skipped) > 0 {
		t.line("Skipped: %s", describeSkipped(input.Skipped))
	}
	t.summary(plan)
	return t.out.Flush()
}

// line is the only way out, so that nothing from the input reaches the terminal unescaped.
func (t *planText) line(format string, args ...any) {
	_, _ = t.out.WriteString(safe(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n") // Flush reports the error.
}

func (t *planText) actions(owner fleet.Ref, actions []*fleet.Action) {
	t.line("%s", label(owner, fleet.Ref{}))
	class := func(a *fleet.Action) string {
		return strings.TrimSpace(fmt.Sprintf("%s %s (%s)", verbOf(a.Kind).words, noun(a.Object.Kind), a.Reason.Code))
	}
	fold(t, actions, class, func(a *fleet.Action) {
		v := verbOf(a.Kind)
		what := strings.TrimSpace(label(a.Object, owner) + " " + detail(a, owner))
		t.line("  %c %-9s %s", v.sign, v.words, what)
		for _, note := range notes(a) {
			t.line("%14s%s", "", note)
		}
	})
}

func (t *planText) holds(holds []fleet.Hold) {
	if len(holds) == 0 {
		return
	}
	t.line("Held back")
	class := func(h fleet.Hold) string { return fmt.Sprintf("%s (%s)", verbOf(h.Wanted).words, h.Reason.Code) }
	fold(t, holds, class, func(h fleet.Hold) {
		what := label(h.Object, fleet.Ref{})
		if h.Count > 0 {
			what = fmt.Sprintf("%d in %s", h.Count, what)
		}
		if !h.Until.IsZero() {
			what += ", until " + t.when(h.Until)
		}
		t.line("  # %-9s %s", verbOf(h.Wanted).words, what)
		t.line("%14s%s", "", h.Reason)
	})
}

// Of more than foldAbove entries of one class, only the first foldTo are shown.
const foldAbove, foldTo = 20, 5

// fold shows the entries of one section, and counts those that would only repeat the others.
func fold[T any](t *planText, entries []T, class func(T) string, show func(T)) {
	total, shown := map[string]int{}, map[string]int{}
	for _, entry := range entries {
		total[class(entry)]++
	}
	for _, entry := range entries {
		c := class(entry)
		switch shown[c]++; {
		case t.all || total[c] <= foldAbove || shown[c] <= foldTo:
			show(entry)
		case shown[c] == foldTo+1:
			t.line("    ... and %d more like it: %s; --all lists them", total[c]-foldTo, c)
		}
	}
	t.line("")
}

func (t *planText) problems(problems []fleet.Problem) {
	if len(problems) == 0 {
		return
	}
	t.line("Problems")
	for _, p := range problems {
		parts := slices.DeleteFunc([]string{label(p.Object, fleet.Ref{}), p.Field, p.Cause}, func(s string) bool { return s == "" })
		t.line("  ! %s", strings.Join(parts, ": "))
		if p.Remedy != "" {
			t.line("    %s", p.Remedy)
		}
	}
	t.line("")
}

func (t *planText) summary(plan fleet.Plan) {
	counts := map[fleet.ActionKind]int{}
	for _, a := range plan.Actions {
		counts[a.Kind]++
	}
	text := "no changes"
	if creates, deletes := counts[fleet.Create], counts[fleet.Delete]; len(plan.Actions) > 0 {
		text = fmt.Sprintf("%d to create, %d to delete, %s", creates, deletes, plural(len(plan.Actions)-creates-deletes, "update"))
	}
	if len(plan.Holds) > 0 {
		text += "; " + plural(len(plan.Holds), "hold")
	}
	if len(plan.Problems) > 0 {
		text += "; " + plural(len(plan.Problems), "problem")
	}
	t.line("Plan at %s: %s.", plan.Now.Format(time.RFC3339Nano), text)
	if plan.WakeAt.IsZero() {
		t.line("Ask again when an object changes.")
	} else {
		t.line("Ask again at %s, or when an object changes.", t.when(plan.WakeAt))
	}
}

func (t *planText) when(at time.Time) string {
	wait := strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(at.Sub(t.now).Round(time.Second).String())
	return fmt.Sprintf("%s (in %s)", at.UTC().Format(time.RFC3339Nano), wait)
}

// describeSkipped returns text such as "2 Secret, 1 Deployment.apps", the commonest first.
func describeSkipped(skipped map[string]int) string {
	kinds := slices.SortedFunc(maps.Keys(skipped), func(a, b string) int {
		return cmp.Or(cmp.Compare(skipped[b], skipped[a]), cmp.Compare(a, b))
	})
	for i, kind := range kinds {
		kinds[i] = fmt.Sprintf("%d %s", skipped[kind], kind)
	}
	return strings.Join(kinds, ", ")
}
