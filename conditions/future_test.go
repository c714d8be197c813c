package conditions_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
)

func TestPromisesHoldForTimesInTheFuture(t *testing.T) {
	noon := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	times := [4]time.Time{noon.Add(-time.Hour), noon, noon.Add(30 * time.Second), noon.Add(2 * time.Minute)}
	for i := range 1 << 10 {
		stored, cameUp, created, failed, claimed := times[i%4], times[i>>2%4], times[i>>4%4], times[i>>6%4], times[i>>8]
		pool := fleet.Pool{Size: 2, Meta: fleet.Meta{Name: "ci", Conditions: fleet.Conditions{
			{Type: fleet.ConditionEnoughReady, Status: fleet.False, LastTransitionTime: stored},
			{Type: fleet.ConditionProgressing, Status: fleet.False, Reason: "CloudQuotaExceeded", LastTransitionTime: stored},
		}}}
		s := fleet.Snapshot{Now: noon, Pools: []fleet.Pool{pool}, Clusters: []fleet.Cluster{
			{Meta: fleet.Meta{Name: "a", Created: created}, Pool: pool.Key(), Claim: fleet.Key{Name: "job"}, ClaimedAt: claimed, Installed: true, InstalledAt: cameUp},
			{Meta: fleet.Meta{Name: "b"}, Pool: pool.Key(), Failure: &fleet.Failure{Class: fleet.FailureMissing, At: failed}},
		}}
		require.NoError(t, fleettest.Complete(conditions.Plan, s), i)
		require.NoError(t, fleettest.Punctual(conditions.Plan, s), i)
	}
}
