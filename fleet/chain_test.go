package fleet_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
)

func always(plan fleet.Plan) fleet.Planner { return func(fleet.Snapshot) fleet.Plan { return plan } }

func TestChainShowsEachPlannerTheEarlierDecisions(t *testing.T) {
	var seen fleet.Snapshot
	fleet.Chain(
		always(fleet.Plan{Actions: []fleet.Action{{Kind: fleet.Release, Object: clusterA}}}),
		always(fleet.Plan{Actions: []fleet.Action{{Kind: fleet.Create, Object: clusterB}}}),
		func(s fleet.Snapshot) fleet.Plan { seen = s; return fleet.Plan{} },
	)(world())
	assert.True(t, seen.Clusters[0].Released)
	assert.Len(t, seen.Clusters, 2)
}

func TestChainKeepsAfterPointingAtTheSameActions(t *testing.T) {
	first, second := handover(), handover()
	first.Actions = append(make([]fleet.Action, 0, 20), first.Actions...)
	plan := fleet.Chain(always(first), always(second))(world())

	var after [][]int
	for _, a := range plan.Actions {
		after = append(after, a.After)
	}
	assert.Equal(t, [][]int{nil, {0}, nil, {1}, nil, nil, {5}, nil, {6}, nil}, after)
	assert.Equal(t, handover(), second, "a planner's own plan was changed")
	assert.Empty(t, first.Actions[:6][5].Kind, "a planner's spare capacity was written to")
}

func TestChainSaysEachThingOnceAndWakesAtTheEarliest(t *testing.T) {
	hold := func(kind fleet.ActionKind) fleet.Hold { return fleet.Hold{Object: poolA, Wanted: kind} }
	problem := func(field string) fleet.Problem {
		return fleet.Problem{Object: poolA, Fault: fleet.Fault{Field: field}}
	}
	plan := fleet.Chain(
		always(fleet.Plan{Holds: []fleet.Hold{hold(fleet.Create)}, Problems: []fleet.Problem{problem("size")}, WakeAt: now.Add(time.Hour)}),
		always(fleet.Plan{Holds: []fleet.Hold{hold(fleet.Create), hold(fleet.Delete)}, WakeAt: soon}),
		always(fleet.Plan{Problems: []fleet.Problem{problem("surge"), problem("size")}, WakeAt: now}),
		always(fleet.Plan{WakeAt: now.Add(2 * time.Hour)}),
	)(world())
	assert.Equal(t, fleet.Plan{
		Now: now, Holds: []fleet.Hold{hold(fleet.Create), hold(fleet.Delete)},
		Problems: []fleet.Problem{problem("size"), problem("surge")}, WakeAt: soon,
	}, plan)
	assert.Equal(t, time.Minute, plan.Wait())
}

func TestAnEmptyChainDoesNothing(t *testing.T) {
	plan := fleet.Chain()(world())
	assert.Equal(t, fleet.Plan{Now: now}, plan)
	assert.Zero(t, plan.Wait())
}
