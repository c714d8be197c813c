package fleet_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
)

var now = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

func ref(kind fleet.Kind, name string) fleet.Ref {
	return fleet.Ref{Kind: kind, Key: fleet.Key{Name: name}}
}

var (
	poolA    = ref(fleet.KindPool, "a")
	clusterA = ref(fleet.KindCluster, "a")
	clusterB = ref(fleet.KindCluster, "b")
	nodeA    = ref(fleet.KindNode, "a")
	claimA   = ref(fleet.KindClaim, "a")
)

// world has one object of every kind, each named a and at revision 1.
func world() fleet.Snapshot {
	meta := func() fleet.Meta {
		return fleet.Meta{Name: "a", UID: "uid", Revision: "1", Conditions: fleet.Conditions{{Type: "Old", Status: fleet.True}}}
	}
	return fleet.Snapshot{
		Now:        now,
		Pools:      []fleet.Pool{{Meta: meta(), Finalizer: true}},
		Clusters:   []fleet.Cluster{{Meta: meta(), Sizing: &fleet.ClusterSizing{Settings: fleet.Settings{"kept": "1", "dropped": "2"}}}},
		Claims:     []fleet.Claim{{Meta: meta(), Cluster: clusterB.Key, Finalizer: true}},
		Slots:      []fleet.Slot{{Meta: meta()}},
		Quotas:     []fleet.Quota{{Meta: meta()}},
		NodePools:  []fleet.NodePool{{Meta: meta()}},
		Nodes:      []fleet.Node{{Meta: meta()}},
		Placements: []fleet.Placement{{Meta: meta()}},
		Bindings:   []fleet.Binding{{Meta: meta()}},
		Evictions:  []fleet.Eviction{{Meta: meta()}},
		Budgets:    []fleet.Budget{{Meta: meta()}},
		Sizing:     &fleet.Sizing{Meta: meta()},
	}
}

// writes has an action of every kind, with the two creates first, and what it does to the world.
var writes = []struct {
	action fleet.Action
	effect func(*fleet.Snapshot)
}{
	{
		fleet.Action{Kind: fleet.Create, Object: clusterB, Pool: poolA, Power: fleet.Running, Version: "v1", Slot: "s", Weight: 4},
		func(s *fleet.Snapshot) {
			s.Clusters = append(s.Clusters, fleet.Cluster{
				Meta: fleet.Meta{Name: "b", Created: now}, Pool: poolA.Key, Power: fleet.Running, Version: "v1", Slot: "s", Weight: 4,
			})
		},
	},
	{
		fleet.Action{
			Kind: fleet.Create, Object: ref(fleet.KindNode, "b"), Pool: ref(fleet.KindNodePool, "a"), Version: "v1", Zone: "east", Replaces: nodeA,
		},
		func(s *fleet.Snapshot) {
			s.Nodes = append(s.Nodes, fleet.Node{
				Meta: fleet.Meta{Name: "b", Created: now}, NodePool: poolA.Key, Version: "v1", Zone: "east", Replaces: nodeA.Key,
			})
		},
	},
	{fleet.Action{Kind: "Reboot", Object: nodeA, Disrupts: true}, func(s *fleet.Snapshot) { s.Nodes[0].Disrupting = true }},
	{fleet.Action{Kind: fleet.Delete, Object: clusterA}, func(s *fleet.Snapshot) { s.Clusters[0].Deleted = now }},
	{fleet.Action{Kind: fleet.Assign, Object: claimA, Cluster: clusterA}, func(s *fleet.Snapshot) { s.Claims[0].Cluster = clusterA.Key }},
	{fleet.Action{Kind: fleet.Unassign, Object: claimA}, func(s *fleet.Snapshot) { s.Claims[0].Cluster = fleet.Key{} }},
	{
		fleet.Action{Kind: fleet.Bind, Object: clusterA, Claim: claimA},
		func(s *fleet.Snapshot) { s.Clusters[0].Claim, s.Clusters[0].ClaimedAt = claimA.Key, now },
	},
	{fleet.Action{Kind: fleet.Release, Object: clusterA}, func(s *fleet.Snapshot) { s.Clusters[0].Released = true }},
	{fleet.Action{Kind: fleet.Finalize, Object: claimA}, func(s *fleet.Snapshot) { s.Claims[0].Finalizer = false }},
	{fleet.Action{Kind: fleet.Finalize, Object: poolA}, func(s *fleet.Snapshot) { s.Pools[0].Finalizer = false }},
	{
		fleet.Action{Kind: fleet.SetPower, Object: clusterA, Power: fleet.Hibernating},
		func(s *fleet.Snapshot) { s.Clusters[0].Power = fleet.Hibernating },
	},
	{fleet.Action{Kind: fleet.SetSize, Object: clusterA, Size: "large"}, func(s *fleet.Snapshot) { s.Clusters[0].Sizing.Published = "large" }},
	{
		fleet.Action{Kind: fleet.Configure, Object: clusterA, Set: fleet.Settings{"added": "3"}, Remove: []string{"dropped"}},
		func(s *fleet.Snapshot) {
			s.Clusters[0].Sizing.Settings, s.Clusters[0].Sizing.Scheduled = fleet.Settings{"kept": "1", "added": "3"}, true
		},
	},
	{
		fleet.Action{Kind: fleet.SetCounts, Object: poolA, Counts: fleet.Counts{Size: 3, Ready: 1}},
		func(s *fleet.Snapshot) { s.Pools[0].Counts = fleet.Counts{Size: 3, Ready: 1} },
	},
	{
		fleet.Action{Kind: fleet.SetCondition, Object: poolA, Condition: fleet.Condition{Type: "Old", Status: fleet.True, LastTransitionTime: now}},
		func(s *fleet.Snapshot) { s.Pools[0].Conditions[0].LastTransitionTime = now },
	},
	{fleet.Action{Kind: fleet.Remember, Object: poolA, Memory: "m"}, func(s *fleet.Snapshot) { s.Pools[0].Memory = "m" }},
	{fleet.Action{Kind: fleet.Remember, Object: ref(fleet.KindNodePool, "a"), Memory: "m"}, func(s *fleet.Snapshot) { s.NodePools[0].Memory = "m" }},
	{fleet.Action{Kind: fleet.Remember, Object: ref(fleet.KindPlacement, "a"), Memory: "m"}, func(s *fleet.Snapshot) { s.Placements[0].Memory = "m" }},
}

func TestApplyDoesWhatEachKindSaysAndNoMore(t *testing.T) {
	for _, w := range writes {
		t.Run(w.action.String(), func(t *testing.T) {
			before, want := world(), world()
			w.effect(&want)
			after := fleet.Apply(before, []fleet.Action{w.action})
			assert.Equal(t, want, after)
			assert.Equal(t, world(), before, "the snapshot was changed in place")

			after.Now, want.Now = now.Add(time.Hour), now.Add(time.Hour)
			assert.Equal(t, want, fleet.Apply(after, []fleet.Action{w.action}), "a repeat changes nothing")
		})
	}
}

func TestApplyToEditsTheObjectAndNothingThatItShares(t *testing.T) {
	for _, w := range writes[2:] {
		t.Run(w.action.String(), func(t *testing.T) {
			got, want := world(), world()
			w.effect(&want)
			conditions, sizing := got.Pools[0].Conditions, got.Clusters[0].Sizing
			for object := range got.Objects() {
				assert.Equal(t, object.Ref() == w.action.Object, fleet.ApplyTo(object, w.action, now), object.Ref())
				assert.False(t, fleet.ApplyTo(object, w.action, now.Add(time.Hour)), "a repeat changes nothing")
			}
			assert.Equal(t, want, got)
			assert.Equal(t, world().Pools[0].Conditions, conditions)
			assert.Equal(t, world().Clusters[0].Sizing, sizing)
		})
	}
}

func TestApplyToCountsANewEmptyPartAsAChange(t *testing.T) {
	for _, kind := range []fleet.ActionKind{fleet.SetCondition, fleet.SetSize} {
		cluster := fleet.Cluster{Meta: fleet.Meta{Name: "a"}}
		assert.True(t, fleet.ApplyTo(&cluster, fleet.Action{Kind: kind, Object: clusterA}, now), kind)
	}
}

func TestApplyReachesEveryKindOfObject(t *testing.T) {
	before := world()
	var actions []fleet.Action
	for object := range before.Objects() {
		a := fleet.NewAction(fleet.SetCondition, object, fleet.Reason{})
		a.Condition = fleet.Condition{Type: "New", Status: fleet.False}
		actions = append(actions, a)
	}
	after := fleet.Apply(before, actions)
	for object := range after.Objects() {
		assert.Equal(t, fleet.Conditions{{Type: "Old", Status: fleet.True}, {Type: "New", Status: fleet.False}},
			object.Metadata().Conditions, object.Ref())
	}
	assert.Equal(t, world(), before)
}

func TestApplyPassesOverWhatAStoreWouldRefuse(t *testing.T) {
	for name, a := range map[string]fleet.Action{
		"missing object":  {Kind: fleet.Delete, Object: clusterB},
		"another UID":     {Kind: fleet.Delete, Object: clusterA, UID: "earlier"},
		"taken name":      {Kind: fleet.Create, Object: clusterA, Version: "v2"},
		"unknown kind":    {Kind: fleet.Create, Object: ref("Gadget", "b")},
		"unknown object":  {Kind: fleet.Delete, Object: ref("Gadget", "a")},
		"unknown action":  {Kind: "Polish", Object: clusterA},
		"wrong for claim": {Kind: fleet.Release, Object: claimA},
		"wrong for node":  {Kind: fleet.Remember, Object: ref(fleet.KindNode, "a"), Memory: "m"},
	} {
		s := world()
		assert.Equal(t, s, fleet.Apply(world(), []fleet.Action{a}), name)
		for object := range s.Objects() {
			assert.False(t, fleet.ApplyTo(object, a, now), name)
		}
		assert.Equal(t, world(), s, name)
	}
}

func TestApplyWritesToAClusterThatItHasJustCreated(t *testing.T) {
	after := fleet.Apply(fleet.Snapshot{Now: now}, []fleet.Action{
		{Kind: fleet.Create, Object: clusterA},
		{Kind: fleet.Create, Object: clusterB},
		{Kind: fleet.Create, Object: clusterA},
		{Kind: fleet.SetSize, Object: clusterB, Size: "small"},
	})
	require.Len(t, after.Clusters, 2)
	assert.Equal(t, "small", after.Clusters[1].Sizing.Published)
}

func TestALongPlanIsAppliedAsItsActionsAreOneByOne(t *testing.T) {
	before := world()
	before.Clusters = append(before.Clusters, before.Clusters[0])
	var actions []fleet.Action
	for i := range 40 {
		created, earlier := ref(fleet.KindCluster, fmt.Sprint(i/2)), ref(fleet.KindCluster, fmt.Sprint(i/3))
		actions = append(actions,
			fleet.Action{Kind: fleet.Create, Object: created, Weight: i},
			fleet.Action{Kind: fleet.SetSize, Object: earlier, Size: fmt.Sprint(i)},
			fleet.Action{Kind: fleet.Release, Object: clusterA},
		)
	}
	want := before
	for _, a := range actions {
		want = fleet.Apply(want, []fleet.Action{a})
	}
	require.Len(t, want.Clusters, 22)
	assert.Equal(t, want, fleet.Apply(before, actions))
}

func TestApplyCopiesOnlyTheListsThatItWritesTo(t *testing.T) {
	before := world()
	before.Clusters = append(make([]fleet.Cluster, 0, 8), before.Clusters...)
	after := fleet.Apply(before, []fleet.Action{{Kind: fleet.Create, Object: clusterB}})
	assert.Same(t, &before.Claims[0], &after.Claims[0])
	assert.Empty(t, before.Clusters[:2][1].Name, "the caller's spare capacity was written to")
}

func TestACreateOfAnotherKindIsNeverIgnored(t *testing.T) {
	for _, kind := range fleet.Kinds() {
		after := fleet.Apply(fleet.Snapshot{Now: now}, []fleet.Action{{Kind: fleet.Create, Object: ref(kind, "b")}})
		require.Equal(t, 1, after.List(kind).Len(), kind)
		created := after.List(kind).At(0)
		assert.Equal(t, ref(kind, "b"), created.Ref())
		assert.Equal(t, kind == fleet.KindCluster || kind == fleet.KindNode, created.Metadata().Invalid == nil, kind)
	}
}

func TestABindDatesALinkThatHasNoTimeAndKeepsOneThatHas(t *testing.T) {
	cluster := fleet.Cluster{Meta: fleet.Meta{Name: "a"}, Claim: claimA.Key}
	bind := fleet.Action{Kind: fleet.Bind, Object: clusterA, Claim: claimA}
	assert.True(t, fleet.ApplyTo(&cluster, bind, now))
	assert.False(t, fleet.ApplyTo(&cluster, bind, soon))
	assert.Equal(t, now, cluster.ClaimedAt)
}
