package sizing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	"github.com/fleetplan/fleetplan/sizing"
)

// history is a fleet whose node counts change while its controller crashes now and then.
type history struct {
	fleet.Snapshot
	// resized is the test's own record of when each cluster last changed size.
	resized map[fleet.Ref]time.Time
}

func TestHistoriesKeepTheLimitAndReachEverySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := history{growingFleet(rapid.IntRange(1, 6).Draw(t, "clusters"), rapid.IntRange(1, 3).Draw(t, "limit")), map[fleet.Ref]time.Time{}}
		h.Sizing.IncreaseDelay, h.Sizing.DecreaseDelay = minutes(t, "increase"), minutes(t, "decrease")
		t.Repeat(map[string]func(*rapid.T){
			"scale": func(t *rapid.T) {
				h.NodePools[rapid.IntRange(0, len(h.NodePools)-1).Draw(t, "pool")].Replicas = rapid.IntRange(9, 12).Draw(t, "nodes")
			},
			"wait": func(t *rapid.T) { h.Now = h.Now.Add(minutes(t, "wait")) },
			"plan": func(t *rapid.T) { h.carryOut(t, sizing.Plan(h.Snapshot).Actions) },
			"crash": func(t *rapid.T) {
				actions := sizing.Plan(h.Snapshot).Actions
				h.carryOut(t, actions[:rapid.IntRange(0, len(actions)).Draw(t, "done")])
			},
		})
		h.settle(t)
	})
}

func minutes(t *rapid.T, label string) time.Duration {
	return time.Duration(rapid.IntRange(0, 10).Draw(t, label)) * time.Minute
}

func (h *history) carryOut(t *rapid.T, actions []fleet.Action) {
	for _, a := range actions {
		if a.Condition.Type != fleet.ConditionSizeComputed {
			continue
		}
		recent := 0
		for _, at := range h.resized {
			if h.Now.Sub(at) < h.Sizing.Rate.Per {
				recent++
			}
		}
		require.Less(t, recent, h.Sizing.Rate.Count, "the window is full at %s", a)
		h.resized[a.Object] = h.Now
	}
	h.Snapshot = fleet.Apply(h.Snapshot, actions)
}

// settle plans only when asked to. Each cluster can need two rounds: one for its delay, one for its turn.
func (h *history) settle(t *rapid.T) {
	for round := 0; ; round++ {
		require.LessOrEqual(t, round, 2*len(h.Clusters), "it does not settle")
		plan := sizing.Plan(h.Snapshot)
		h.carryOut(t, plan.Actions)
		if plan.WakeAt.IsZero() {
			break
		}
		h.Now = plan.WakeAt
	}
	for _, pool := range h.NodePools {
		want := h.Sizing.Sizes[0]
		if pool.Replicas > 10 {
			want = h.Sizing.Sizes[1]
		}
		got := h.Clusters[slices.IndexFunc(h.Clusters, func(c fleet.Cluster) bool { return c.Key() == pool.Cluster })].Sizing
		require.Equal(t, want.Name, got.Published)
		require.Equal(t, want.Settings, got.Settings)
	}
	h.Now = h.Now.AddDate(1, 0, 0)
	require.Equal(t, fleet.Plan{Now: h.Now}, sizing.Plan(h.Snapshot), "an unchanged world")
}

func TestHistoriesWithAFaultyServer(t *testing.T) {
	h := fleettest.NewHistory()
	h.Length = time.Hour
	h.Inviolable = []fleettest.Invariant{fleettest.ResizeLimit}
	h.Safety = []fleettest.Invariant{fleettest.ResizeDue, fleettest.SizingStopped}
	h.Goals, h.Wants = []fleettest.Invariant{fleettest.SizesInForce}, []fleettest.Invariant{fleettest.RightSize}
	fleettest.Check(t, sizing.Plan, fleettest.Snapshots(fleettest.Sizes), fleettest.Survives(h))
}
