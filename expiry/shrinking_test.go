package expiry_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/expiry"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// The histories of the harm tests are too short for a loss to lapse, so this one runs for weeks.
func TestAPoolThatGetsNoNewNodeLosesAtMostTwiceItsCeiling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const size = 12
		ceiling := rapid.IntRange(1, 4).Draw(t, "ceiling")
		pool := fleet.NodePool{Meta: fleet.Meta{Name: "general"}, Expiry: fleet.Expiry{MaxAge: ptr.To(72 * time.Hour)}}
		if rapid.Bool().Draw(t, "autoscaled") {
			pool.Autoscaling = &fleet.Autoscaling{Max: size}
		}
		s := fleet.Snapshot{
			Now:       time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC),
			NodePools: []fleet.NodePool{pool},
			Budgets:   []fleet.Budget{{Meta: fleet.Meta{Name: "few"}, Guards: []fleet.Ref{pool.Ref()}, MaxUnavailable: &fleet.Amount{Value: ceiling}}},
		}
		for i := range size {
			meta := fleet.Meta{Name: fmt.Sprint("n", i), Created: s.Now.Add(-time.Duration(rapid.IntRange(1, 96).Draw(t, "age")) * time.Hour)}
			s.Nodes = append(s.Nodes, fleet.Node{Meta: meta, NodePool: pool.Key(), Joined: true, Ready: true, Workload: fleet.Busy})
		}
		for end := s.Now.AddDate(0, 0, 21); s.Now.Before(end); s.Now = s.Now.Add(time.Duration(rapid.IntRange(1, 30).Draw(t, "pause")) * time.Hour) {
			actions := expiry.Plan(s).Actions
			if rapid.IntRange(0, 4).Draw(t, "crash") == 4 {
				actions = actions[:rapid.IntRange(0, len(actions)).Draw(t, "sent")]
			}
			s = fleet.Apply(s, actions)
			s.Nodes = slices.DeleteFunc(slices.Clone(s.Nodes), func(n fleet.Node) bool { return n.Deleting() })
			require.GreaterOrEqual(t, len(s.Nodes), size-2*ceiling)
		}
		last := expiry.Plan(s)
		require.True(t, len(last.Actions) > 0 || len(last.Problems) > 0 || !last.WakeAt.IsZero(), "the pool is stuck, and nobody is told")
	})
}
