package fleetplan_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// These are memories as the first release writes them. Never edit them: every later
// release must read the same from them. internal/demand keeps one with what a pool has learnt.
const (
	version1Mark    = "v1 mark=41"
	version1Backoff = "v1 mark=2 backoff=4,1894017600,2,1768082613"
	version1Spent   = "v1 spent=1894014000,1,0"
)

func TestAMemoryOfVersion1KeepsItsMeaning(t *testing.T) {
	now := time.Unix(1894017600, 0).UTC()
	plan := func(pool fleet.Pool, clusters ...fleet.Cluster) fleet.Plan {
		pool.Name, pool.Size = "ci", 1
		plan := fleetplan.Plan(fleet.Snapshot{
			Now: now, Pools: []fleet.Pool{pool}, Clusters: clusters,
			Budgets: []fleet.Budget{{Meta: pool.Meta, Guards: []fleet.Ref{pool.Ref()}, Rate: &fleet.Rate{Count: 1, Per: 6 * time.Hour}}},
		})
		require.Empty(t, plan.Problems)
		return plan
	}

	assert.Regexp(t, "-0*42$", plan(fleet.Pool{Memory: version1Mark}).Actions[1].Object.Name, "the next cluster's number")

	assert.Equal(t, []fleet.Hold{{
		Object: fleet.Ref{Kind: fleet.KindPool, Key: fleet.Key{Name: "ci"}}, Wanted: fleet.Create, Count: 1,
		Reason: fleet.Reason{Code: fleet.ReasonBackoff, Have: 4, Subject: "Quota"}, Until: now.Add(10 * time.Minute),
	}}, plan(fleet.Pool{Memory: version1Backoff, Version: "v1", Backoff: &fleet.Backoff{}}).Holds)

	aged := fleet.Cluster{Meta: fleet.Meta{Name: "a", Created: now.Add(-2 * time.Hour)}, Pool: fleet.Key{Name: "ci"}, Installed: true}
	holds := plan(fleet.Pool{Memory: version1Spent, Expiry: fleet.Expiry{MaxAge: ptr.To(time.Hour)}}, aged).Holds
	require.Len(t, holds, 1)
	assert.WithinDuration(t, now.Add(5*time.Hour), holds[0].Until, 0, "when the rate has room again")
}
