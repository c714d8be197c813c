package fleettest_test

import (
	"slices"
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
		var err error
		for seed := 0; err == nil && seed < 500; seed++ {
			err = fleettest.AtEnd(c.invariant)(misled, snapshots.Example(seed))
		}
		require.ErrorContains(t, err, want)
	}
}
