package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/internal/view"
)

// basis is what JSON says of the input, after the answer itself.
type basis struct {
	Object  fleet.Ref         `json:"object,omitzero"`
	Change  *manifest.Changed `json:"change,omitzero"`
	Caveat  string            `json:"caveat,omitzero"`
	Skipped map[string]int    `json:"skipped,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
}

func newBasis(q *question) basis {
	input := q.input()
	b := basis{Object: q.focus, Change: q.changed, Caveat: caveat(input.Peers), Skipped: q.live.Skipped, Notes: idleScope(&input.Snapshot)}
	if why := whyNothingToPlan(q.live); why != "" {
		b.Notes = append(b.Notes, why)
	}
	return b
}

// describe says what the answer rests on, as a list that is left out looks like an empty one.
func (q *question) describe() []string {
	input := q.input()
	lines := []string{"Read " + cmp.Or(countObjects(&q.live.Snapshot), "no object that fleetplan plans") + ".", describeSkipped(q.live.Skipped), whyNothingToPlan(q.live)}
	if s := &input.Snapshot; len(s.Pools) > 0 && len(s.Clusters) == 0 {
		lines = append(lines, "The input has no cluster, so every pool is planned as empty.")
	}
	if notes := idleScope(&input.Snapshot); len(notes) > 0 {
		lines = append(lines, join(" ", notes[0], andMore(len(notes)-1)))
	}
	lines = append(lines, caveat(input.Peers))
	if q.changed != nil {
		lines = append(lines, describeChange(q.changed)...)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// countObjects returns text such as "1 pool, 3 clusters".
func countObjects(s *fleet.Snapshot) string {
	var counts []string
	for _, kind := range fleet.Kinds() {
		counts = append(counts, some(s.List(kind).Len(), noun(kind)))
	}
	return join(", ", append(counts, some(len(s.Pending), "pending write"))...)
}

// caveat says whose plan it is, or is empty for an input without a peer's manifests.
func caveat(peers []manifest.Peer) string {
	if len(peers) == 0 {
		return ""
	}
	names := make([]string, len(peers))
	for i, peer := range peers {
		names[i] = string(peer)
	}
	line := "This is what fleetplan would do, not what " + strings.Join(names, " or ") + " will do."
	if slices.Contains(peers, manifest.Karpenter) {
		line += " Karpenter's own expiry obeys neither budgets nor opt-outs."
	}
	return line
}

func describeChange(c *manifest.Changed) []string {
	does := join("; it ", naming("replaces the settings of", c.Replaced), naming("adds", c.Added), naming("removes", c.Removed))
	lines := []string{"The change " + cmp.Or(does, "has no object that fleetplan plans") + "."}
	if len(c.Ignored) > 0 {
		lines = append(lines, "These objects of the change have no effect here: "+countKinds(c.Ignored)+".")
	}
	return lines
}

// naming returns text such as "adds Budget a, Budget b, Budget c and 2 more", or nothing for no objects.
func naming(verb string, objects []fleet.Ref) string {
	if len(objects) == 0 {
		return ""
	}
	const named = 3
	var labels []string
	for _, ref := range objects[:min(len(objects), named)] {
		labels = append(labels, label(ref, fleet.Ref{}))
	}
	text := verb + " " + strings.Join(labels, ", ")
	if len(objects) > named {
		text += fmt.Sprintf(" and %d more", len(objects)-named)
	}
	return text
}

// idleScope notes the entries of the scope that match no owner.
func idleScope(s *fleet.Snapshot) (notes []string) {
	if len(s.Scope) == 0 {
		return nil
	}
	present := view.RefsIn(s)
	for _, entry := range s.Scope {
		if !present[entry] {
			notes = append(notes, fmt.Sprintf("The scope's entry %s matches no owner in the input.", entry))
		}
	}
	return notes
}

// describeSkipped returns text such as "Skipped 2 Secret, 1 Deployment.apps.", or nothing.
func describeSkipped(skipped map[string]int) string {
	if len(skipped) == 0 {
		return ""
	}
	return "Skipped " + countKinds(skipped) + "."
}

// countKinds lists the commonest kind first.
func countKinds(counts map[string]int) string {
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for i, kind := range kinds {
		kinds[i] = fmt.Sprintf("%d %s", counts[kind], kind)
	}
	return strings.Join(kinds, ", ")
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("The same goes for %d more.", n)
}

// gainedAndLost returns the two sentences that sum up what a change does.
func gainedAndLost(gained, lost string) []string {
	return []string{"Gained by the change: " + cmp.Or(gained, "nothing") + ".", "Lost by the change: " + cmp.Or(lost, "nothing") + "."}
}
