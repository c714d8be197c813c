package conditions_test

import (
	"testing"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	_ "github.com/fleetplan/fleetplan/internal/seeded"
)

func TestPromises(t *testing.T) {
	for name, features := range map[string][]fleettest.Feature{
		"node pools": {fleettest.Machines, fleettest.Stalls},
		"pools": {
			fleettest.Pools, fleettest.Claims,
			fleettest.Sometimes(fleettest.Limits, fleettest.Broken, fleettest.Versions, fleettest.Inventory, fleettest.Schedules, fleettest.Deletions),
			fleettest.Stalls,
		},
		"troubled": {
			fleettest.Pools, fleettest.Machines, fleettest.Stalls,
			fleettest.Sometimes(fleettest.BadInput, fleettest.Scope, fleettest.Pending),
		},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Check(t, conditions.Plan, fleettest.Snapshots(features...),
				fleettest.Pure, fleettest.Deterministic, fleettest.Complete, fleettest.Punctual,
				fleettest.AtEnd(fleettest.TrueProgress, fleettest.ScopeKept),
				fleettest.Explained(), fleettest.ClosedOnBadInput(),
			)
		})
	}
}
