package fleet_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
)

// script is a planner that returns the plan that it is told to, and a clock that moves when it is told to.
type script struct {
	plan fleet.Plan
	seen fleet.Snapshot
	now  time.Time
}

func scriptedDriver(actions ...fleet.Action) (*fleet.Driver, *script) {
	s := &script{plan: fleet.Plan{Actions: actions}, now: now}
	return fleet.NewDriver(
		func(seen fleet.Snapshot) fleet.Plan { s.seen = seen; return s.plan },
		func() time.Time { return s.now },
	), s
}

func accept(a fleet.Action) (fleet.Revision, error) { return a.Revision + "'", nil }
func refuse(fleet.Action) (fleet.Revision, error)   { return "", fleet.ErrRefused }
func timeOut(fleet.Action) (fleet.Revision, error)  { return "", errors.New("timed out") }

func undated() fleet.Snapshot {
	s := world()
	s.Now = time.Time{}
	return s
}

func TestDriverDatesWritesFromTheEndOfSending(t *testing.T) {
	d, s := scriptedDriver(fleet.Action{Kind: fleet.Create, Object: clusterB})
	_, err := d.Reconcile(undated(), func(a fleet.Action) (fleet.Revision, error) {
		s.now = s.now.Add(time.Hour)
		return timeOut(a)
	})
	require.ErrorContains(t, err, "timed out")

	s.plan = fleet.Plan{}
	for _, pending := range []int{1, 0} {
		s.now = s.now.Add(fleet.PendingFor / 2)
		_, err = d.Reconcile(undated(), accept)
		require.NoError(t, err)
		assert.Len(t, s.seen.Pending, pending)
		assert.Len(t, d.Pending(), pending)
	}
}

func TestDriverKeepsWritesWhenItsClockIsBehindTheSnapshot(t *testing.T) {
	d, s := scriptedDriver(fleet.Action{Kind: fleet.Create, Object: clusterB})
	s.now, d.PendingFor = now.AddDate(-1, 0, 0), time.Hour
	_, err := d.Reconcile(world(), accept)
	require.NoError(t, err)
	assert.Equal(t, now.Add(time.Hour), d.Pending()[0].Expires)
}

func TestDriverPlansWithTheCallersPendingWritesButDoesNotKeepThem(t *testing.T) {
	d, s := scriptedDriver()
	given := world()
	given.Pending = []fleet.Pending{{Action: fleet.Action{Kind: fleet.Create, Object: clusterB}, Expires: soon}}
	_, err := d.Reconcile(given, accept)
	require.NoError(t, err)
	assert.Equal(t, given.Pending, s.seen.Pending)
	assert.Empty(t, d.Pending())
}

func TestDriverReportsOnlyWhatIsNew(t *testing.T) {
	d, s := scriptedDriver()
	held := func(budget string, count int) fleet.Hold {
		return fleet.Hold{
			Object: poolA, Wanted: fleet.Delete, Count: count, Until: now.Add(time.Duration(count) * time.Hour),
			Reason: fleet.Reason{Code: "Budget", Have: count, Subject: budget},
		}
	}
	problem := []fleet.Problem{{Object: poolA, Fault: fleet.Fault{Field: "size", Cause: "is negative"}}}
	for i, step := range []struct {
		holds, newHolds       []fleet.Hold
		problems, newProblems []fleet.Problem
	}{
		{[]fleet.Hold{held("a", 1)}, []fleet.Hold{held("a", 1)}, problem, problem},
		{[]fleet.Hold{held("a", 2), held("b", 2)}, []fleet.Hold{held("b", 2)}, problem, nil},
		{},
		{[]fleet.Hold{held("a", 2)}, []fleet.Hold{held("a", 2)}, problem, problem},
	} {
		s.plan = fleet.Plan{Holds: step.holds, Problems: step.problems}
		result, err := d.Reconcile(world(), accept)
		require.NoError(t, err)
		assert.Equal(t, step.newHolds, result.NewHolds, i)
		assert.Equal(t, step.newProblems, result.NewProblems, i)
		assert.Equal(t, step.holds, result.Plan.Holds, i)
	}
}

func TestDriverSlowsDownWhileWritesFail(t *testing.T) {
	d, s := scriptedDriver(fleet.Action{Kind: fleet.Release, Object: clusterB})
	waitAfter := func(write func(fleet.Action) (fleet.Revision, error)) time.Duration {
		result, _ := d.Reconcile(world(), write)
		return result.Wait
	}
	for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 30, 30} {
		assert.Equal(t, seconds*time.Second, waitAfter(refuse))
	}
	s.plan.WakeAt = now.Add(5 * time.Second)
	assert.Equal(t, 5*time.Second, waitAfter(refuse), "a failure does not lose the plan's wake")
	waitAfter(accept)
	assert.Equal(t, time.Second, waitAfter(refuse))
}

func TestDriverSaysWhenToComeBack(t *testing.T) {
	release := fleet.Action{Kind: fleet.Release, Object: clusterA, Revision: "1"}
	for name, c := range map[string]struct {
		plan    fleet.Plan
		sending time.Duration
		want    time.Duration
	}{
		"settled":                       {},
		"at the plan's wake":            {plan: fleet.Plan{WakeAt: now.Add(time.Hour)}, want: time.Hour},
		"while a write has yet to show": {plan: fleet.Plan{Actions: []fleet.Action{release}}, want: fleet.PendingFor},
		"an action was left over":       {plan: fleet.Plan{Actions: []fleet.Action{release, release}}, want: time.Second},
		"less the time spent sending":   {fleet.Plan{Actions: []fleet.Action{release}, WakeAt: soon}, 45 * time.Second, 15 * time.Second},
		"the wake has passed meanwhile": {fleet.Plan{Actions: []fleet.Action{release}, WakeAt: soon}, time.Hour, time.Millisecond},
	} {
		d, s := scriptedDriver()
		s.plan = c.plan
		result, err := d.Reconcile(world(), func(fleet.Action) (fleet.Revision, error) {
			s.now = s.now.Add(c.sending)
			return "", nil
		})
		require.NoError(t, err)
		assert.Equal(t, c.want, result.Wait, name)
	}
}

func TestDriverSettlesACreateByTheMemberThatTheStoreNamed(t *testing.T) {
	create := func(n int, slot string) fleet.Action {
		return fleet.Action{Kind: fleet.Create, Object: ref(fleet.KindCluster, fmt.Sprint("placeholder", n)), Pool: poolA, Slot: slot}
	}
	member := func(name string, pool fleet.Key, slot string) fleet.Cluster {
		return fleet.Cluster{Meta: fleet.Meta{Name: name}, Pool: pool, Slot: slot}
	}
	d, s := scriptedDriver(create(1, "east"), create(2, "west"), fleet.Action{Kind: fleet.Release, Object: create(1, "").Object})
	lists := fleet.Snapshot{Store: fleet.Store{AssignsNames: true}, Clusters: []fleet.Cluster{member("old", poolA.Key, "east")}}
	var log []string
	_, err := d.Reconcile(lists, failing("", nil, &log))
	require.NoError(t, err)
	assert.Equal(t, []string{"Create@", "Create@"}, log, "nothing is written to a placeholder")

	s.plan = fleet.Plan{}
	for _, step := range []struct {
		arrives fleet.Cluster
		pending []string
	}{
		{member("of another pool", fleet.Key{Name: "b"}, "east"), []string{"east", "west"}},
		{member("17", poolA.Key, "west"), []string{"east"}},
		{member("18", poolA.Key, "east"), nil},
	} {
		lists.Clusters = append(lists.Clusters, step.arrives)
		_, err = d.Reconcile(lists, accept)
		require.NoError(t, err)
		var slots []string
		for _, p := range s.seen.Pending {
			slots = append(slots, p.Action.Slot)
		}
		assert.Equal(t, step.pending, slots, step.arrives.Name)
	}
}

// oneClusterAfter sends a create with each write, a second apart, to a store that assigns names.
// It returns the script once it has seen lists in which one cluster has appeared.
func oneClusterAfter(t *testing.T, writes ...func(fleet.Action) (fleet.Revision, error)) *script {
	t.Helper()
	d, s := scriptedDriver()
	lists := fleet.Snapshot{Store: fleet.Store{AssignsNames: true}}
	for i, write := range writes {
		s.now = s.now.Add(time.Second)
		s.plan.Actions = []fleet.Action{{Kind: fleet.Create, Object: ref(fleet.KindCluster, fmt.Sprint("placeholder", i)), Pool: poolA}}
		_, _ = d.Reconcile(lists, write)
	}

	s.plan, lists.Clusters = fleet.Plan{}, []fleet.Cluster{{Meta: fleet.Meta{Name: "17"}, Pool: poolA.Key}}
	_, err := d.Reconcile(lists, accept)
	require.NoError(t, err)
	return s
}

func TestDriverDoesNotCountALostCreateAsBuiltWhenTheStoreNamesAnother(t *testing.T) {
	s := oneClusterAfter(t, timeOut, accept)
	require.Len(t, s.seen.Pending, 1)
	assert.False(t, s.seen.Pending[0].Acknowledged, "the create that is left may be the lost one")
	assert.Equal(t, s.now.Add(fleet.PendingFor), s.seen.Pending[0].Expires, "or it may be the later one")
}

func TestDriverDoubtsOneAcknowledgedCreateForEachThatGotNoAnswer(t *testing.T) {
	var acknowledged []bool
	for _, p := range oneClusterAfter(t, timeOut, timeOut, accept, accept).seen.Pending {
		acknowledged = append(acknowledged, p.Acknowledged)
	}
	assert.Equal(t, []bool{false, false, true}, acknowledged)
}
