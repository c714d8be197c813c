package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
)

// describeInput says what the plan rests on, as a list that is left out looks like an empty one.
func describeInput(input manifest.Result) []string {
	s := &input.Snapshot
	sizing := ""
	if s.Sizing != nil {
		sizing = "a sizing policy"
	}
	lines := []string{"Read " + cmp.Or(join(", ",
		some(len(s.Pools), "pool"), some(len(s.Clusters), "cluster"), some(len(s.Claims), "claim"),
		some(len(s.Slots), "slot"), some(len(s.Quotas), "quota"),
		some(len(s.NodePools), "node pool"), some(len(s.Nodes), "node"),
		some(len(s.Placements), "placement"), some(len(s.Bindings), "binding"), some(len(s.Evictions), "eviction"),
		some(len(s.Budgets), "budget"), sizing, some(len(s.Pending), "pending write"),
	), "nothing to plan") + "."}
	if len(input.Skipped) > 0 {
		lines = append(lines, describeSkipped(input.Skipped))
	}
	if len(s.Pools) > 0 && len(s.Clusters) == 0 {
		lines = append(lines, "The input has no cluster, so every pool is planned as empty.")
	}
	for _, notes := range [][]string{idleBudgets(s), idleScope(s)} {
		if len(notes) > 0 {
			lines = append(lines, join(" ", notes[0], andMore(len(notes)-1)))
		}
	}
	return lines
}

// idleBudgets notes those whose owners are all missing, as after a slip in a name or namespace.
func idleBudgets(s *fleet.Snapshot) (notes []string) {
	present := owners(s)
	for i := range s.Budgets {
		if b := &s.Budgets[i]; len(b.Guards) > 0 && !slices.ContainsFunc(b.Guards, func(owner fleet.Ref) bool { return present[owner] }) {
			notes = append(notes, fmt.Sprintf("Budget %s guards nothing: the input has no %s.", b.Key(), label(b.Guards[0], fleet.Ref{})))
		}
	}
	return notes
}

// idleScope notes the entries of the scope that match no owner.
func idleScope(s *fleet.Snapshot) (notes []string) {
	if len(s.Scope) == 0 {
		return nil
	}
	present := owners(s)
	for i := range s.Clusters {
		present[s.Clusters[i].Ref()] = true
	}
	for _, entry := range s.Scope {
		if !present[entry] {
			notes = append(notes, fmt.Sprintf("The scope's entry %s matches no owner in the input.", entry))
		}
	}
	return notes
}

// owners returns all that a budget can guard.
func owners(s *fleet.Snapshot) map[fleet.Ref]bool {
	present := map[fleet.Ref]bool{}
	for i := range s.Pools {
		present[s.Pools[i].Ref()] = true
	}
	for i := range s.NodePools {
		present[s.NodePools[i].Ref()] = true
	}
	for i := range s.Placements {
		present[s.Placements[i].Ref()] = true
	}
	return present
}

// describeSkipped returns text such as "Skipped 2 Secret, 1 Deployment.apps.", the commonest first.
func describeSkipped(skipped map[string]int) string {
	kinds := slices.SortedFunc(maps.Keys(skipped), func(a, b string) int {
		return cmp.Or(cmp.Compare(skipped[b], skipped[a]), cmp.Compare(a, b))
	})
	for i, kind := range kinds {
		kinds[i] = fmt.Sprintf("%d %s", skipped[kind], kind)
	}
	return "Skipped " + strings.Join(kinds, ", ") + "."
}

// summarize returns text such as "1 to create, 3 to change, 0 to delete; 1 hold".
func summarize(plan fleet.Plan) string {
	counts := map[sign]int{}
	for _, a := range plan.Actions {
		counts[verbOf(a.Kind).sign]++
	}
	changes := "no changes"
	if len(plan.Actions) > counts[signRecord] {
		changes = fmt.Sprintf("%d to create, %d to change, %d to delete", counts[signCreate], counts[signChange], counts[signDelete])
	}
	return join("; ", changes, some(counts[signRecord], "status update"), some(len(plan.Holds), "hold"), some(len(plan.Problems), "problem"))
}

// some is like plural, but empty for none.
func some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return plural(n, noun)
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("The same goes for %d more.", n)
}
