package fleettest_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	"github.com/fleetplan/fleetplan/sizing"
)

func TestSizingAndProgressInvariantsCatchAMisledPlanner(t *testing.T) {
	snapshots := fleettest.Snapshots(fleettest.Sizes, fleettest.Machines, fleettest.Stalls)
	thresholds := func(d time.Duration) func(*fleet.Snapshot) {
		return func(s *fleet.Snapshot) {
			for i := range s.NodePools {
				s.NodePools[i].Progress.Thresholds = fleet.Thresholds{Missing: d, Quota: d, Capacity: d, Controller: d, Other: d, Unexplained: d}
			}
		}
	}
	for want, c := range map[string]struct {
		invariant fleettest.Invariant
		mislead   func(*fleet.Snapshot)
	}{
		"over the limit":              {fleettest.ResizeLimit, func(s *fleet.Snapshot) { s.Sizing.Rate = nil }},
		"before the end of its delay": {fleettest.ResizeDue, func(s *fleet.Snapshot) { s.Sizing.IncreaseDelay, s.Sizing.DecreaseDelay = 0, 0 }},
		"nothing that can be trusted": {fleettest.ResizeDue, func(s *fleet.Snapshot) { s.NodePools = nil }},
		"though it is paused":         {fleettest.SizingStopped, func(s *fleet.Snapshot) { s.Now = s.Now.AddDate(1, 0, 0) }},
		"has the settings":            {fleettest.SizesInForce, func(s *fleet.Snapshot) { s.Sizing.Exclusive = nil }},
		"should have":                 {fleettest.RightSize, func(s *fleet.Snapshot) { s.Sizing = nil }},
		"after only":                  {fleettest.TrueProgress, thresholds(1)},
		"is not stalled":              {fleettest.TrueProgress, thresholds(1000 * time.Hour)},
		"EnoughReady is False":        {fleettest.TrueProgress, func(s *fleet.Snapshot) { s.Nodes = nil }},
	} {
		misled := func(s fleet.Snapshot) fleet.Plan {
			policy := *s.Sizing
			s.Sizing, s.NodePools = &policy, slices.Clone(s.NodePools)
			c.mislead(&s)
			return fleet.Chain(sizing.Plan, conditions.Plan)(s)
		}
		// One wrong fact can break an invariant in several ways, so the first violation may be another.
		caught := false
		for seed := 0; !caught && seed < 500; seed++ {
			err := fleettest.AtEnd(c.invariant)(misled, snapshots.Example(seed))
			caught = err != nil && strings.Contains(strings.SplitN(err.Error(), "\n", 2)[0], want)
		}
		require.True(t, caught, "no violation says %q", want)
	}
}
