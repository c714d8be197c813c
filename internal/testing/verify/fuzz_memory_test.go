package verify_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// FuzzMemory gives every owner the same text as its memory.
func FuzzMemory(f *testing.F) {
	f.Add("")
	for _, memory := range writtenMemories(f) {
		f.Add(memory)
	}
	f.Fuzz(func(t *testing.T, memory string) { require.NoError(t, survivesMemory(fleet.Memory(memory))) })
}

// Memories that the planners wrote get other numbers, which parse and so reach each feature's own checks.
func TestArbitraryMemories(t *testing.T) {
	written, number := writtenMemories(t), regexp.MustCompile(`[=,]-?\d+`)
	others := rapid.OneOf(
		rapid.SampledFrom([]int64{0, 1, -1, now.Unix(), now.Unix() + 3600, math.MaxInt32, math.MaxInt64, math.MinInt64}),
		rapid.Int64(),
	)
	rapid.Check(t, func(t *rapid.T) {
		memory := rapid.SampledFrom(written).Draw(t, "memory")
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			at := rapid.SampledFrom(number.FindAllStringIndex(memory, -1)).Draw(t, "at")
			memory = memory[:at[0]+1] + strconv.FormatInt(others.Draw(t, "number"), 10) + memory[at[1]:]
		}
		require.NoError(t, survivesMemory(fleet.Memory(memory)), memory)
	})
}

// survivesMemory requires a plan to be as sound as any, and to leave memories that the next can read.
func survivesMemory(memory fleet.Memory) error {
	s := fleetThatRemembers()
	s.Pools[0].Memory, s.NodePools[0].Memory, s.Placements[0].Memory = memory, memory, memory
	plan := fleetplan.Plan(s)
	for _, left := range fleetplan.Plan(fleet.Apply(s, plan.Actions)).Problems {
		// A readable memory may say that the node pool's nodes go unreplaced, and no plan can mend that.
		if left.Field != "replicas" {
			return fmt.Errorf("the plan leaves a problem: %s", left)
		}
	}
	for _, property := range []fleettest.Property{wellFormed, fleettest.Complete, fleettest.Punctual, fleettest.AtEnd(fleettest.Safety()...)} {
		if err := property(fleetplan.Plan, s); err != nil {
			return err
		}
	}
	return nil
}

// fleetThatRemembers gives every feature that uses a memory something to note.
func fleetThatRemembers() fleet.Snapshot {
	s := settled(fleet.Snapshot{Pools: []fleet.Pool{{
		Meta: meta("ci", 9*time.Hour), Size: 1, Version: "v2", Surge: 1, ServeAtOnce: 0.95, Backoff: &fleet.Backoff{After: 2}, MaxSize: ptr.To(9),
	}}})
	s.Clusters[0].InstallStopped = true
	s.Clusters = append(s.Clusters,
		cluster("a", "ci", 3*time.Hour, fleet.Running), cluster("b", "ci", 2*time.Hour, fleet.Running), cluster("c", "ci", time.Hour, fleet.Running))
	s.Claims = []fleet.Claim{newClaim("job", time.Minute)}
	nodes, bindings := expiry().Start, evictions().Start
	s.NodePools, s.Nodes = nodes.NodePools, nodes.Nodes
	s.Placements, s.Bindings, s.Evictions = bindings.Placements, bindings.Bindings, bindings.Evictions
	s.Budgets = []fleet.Budget{{
		Meta: meta("pace", time.Hour), Rate: &fleet.Rate{Count: 2, Per: time.Hour},
		Guards: []fleet.Ref{s.Pools[0].Ref(), s.NodePools[0].Ref(), s.Placements[0].Ref()},
	}}
	return s
}

func writtenMemories(tb testing.TB) (memories []string) {
	for _, a := range fleetplan.Plan(fleetThatRemembers()).Actions {
		if a.Memory != "" {
			memories = append(memories, string(a.Memory))
		}
	}
	for _, list := range []string{"mark=", "backoff=", "spent=", "demand="} {
		require.True(tb, slices.ContainsFunc(memories, regexp.MustCompile(list).MatchString), "no %s in %q", list, memories)
	}
	return memories
}
