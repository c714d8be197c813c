package sim_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

func TestThePlannerIsAskedOnlyOnAChangeOrAtItsWake(t *testing.T) {
	var asked []time.Time
	simulator := begin(t, onePool(fleet.Pool{}), sim.Config{Planner: func(s fleet.Snapshot) fleet.Plan {
		asked = append(asked, s.Now)
		plan := fleet.Plan{Now: s.Now}
		plan.Wake(at(3 * hour))
		return plan
	}})
	stateAt(t, simulator, hour)
	simulator.Put(&fleet.Pool{Meta: named("ci"), Size: 1})
	stateAt(t, simulator, 100*day)
	assert.Equal(t, []time.Time{start, at(hour), at(3 * hour)}, asked)

	_, moving := simulator.Next()
	assert.False(t, moving)
	require.NoError(t, simulator.Step())
	assert.Equal(t, at(100*day), simulator.Now())
}

func TestSteppingByHandIsTheSameAsRunning(t *testing.T) {
	s, c := onePool(fleet.Pool{Size: 2, RunningCount: 1}), realistic(t, 1, 1)
	c.SampleEvery = hour
	simulator := begin(t, s, c)
	for next, ok := simulator.Next(); ok; next, ok = simulator.Next() {
		require.NoError(t, simulator.Step())
		require.Equal(t, next, simulator.Now())
		simulator.Result()
	}
	stateAt(t, simulator, 2*day)
	assert.Equal(t, run(t, s, c).Totals, simulator.Result().Totals)
}

func TestSnapshotsStayAsTheyWere(t *testing.T) {
	simulator := begin(t, onePool(fleet.Pool{Size: 2}), exact(day, 2*hour))
	early := stateAt(t, simulator, minute)
	before := fmt.Sprint(early)
	assert.NotEqual(t, before, fmt.Sprint(stateAt(t, simulator, day)))
	assert.Equal(t, before, fmt.Sprint(early))
}

func TestDeletedObjectsVanish(t *testing.T) {
	simulator := begin(t, onePool(fleet.Pool{Size: 2, Finalizer: true}), exact(day, hour))
	s := stateAt(t, simulator, 4*hour)
	assert.Empty(t, s.Claims)
	require.Len(t, s.Clusters, 2)

	simulator.Delete(s.Pools[0].Ref())
	s = stateAt(t, simulator, 4*hour+14*minute)
	assert.Equal(t, []int{1, 2}, []int{len(s.Pools), len(s.Clusters)})
	s = stateAt(t, simulator, 4*hour+15*minute)
	assert.Equal(t, []int{0, 0}, []int{len(s.Pools), len(s.Clusters)})
}

func TestAnObserverSeesEveryChange(t *testing.T) {
	c, kinds := exact(day, 2*hour), map[sim.EventKind]int{}
	var last fleet.Snapshot
	c.Observe = func(e sim.Event) error {
		if kinds[e.Kind]++; e.Kind != sim.Executed && last.Pools != nil {
			last.Now = e.Before.Now
			assert.Equal(t, last, e.Before, "before %s %s", e.Kind, e.Object)
		}
		last = e.After
		return nil
	}
	got := run(t, onePool(fleet.Pool{Size: 1}), c)
	assert.Len(t, kinds, 4)
	assert.Equal(t, []int{got.Plans, got.Plans}, []int{kinds[sim.Planned], kinds[sim.Executed]})
}

func TestAnObserversErrorStopsAtTheWrite(t *testing.T) {
	c, tooMany := exact(day), errors.New("too many")
	c.Observe = func(e sim.Event) error {
		if len(e.After.Clusters) > 2 {
			return tooMany
		}
		return nil
	}
	simulator := begin(t, onePool(fleet.Pool{Size: 5}), c)
	require.ErrorIs(t, simulator.RunUntil(t.Context(), at(day)), tooMany)
	require.ErrorIs(t, simulator.Step(), tooMany)
	assert.Len(t, simulator.Snapshot().Clusters, 3)
}

func TestAPlannerThatNeverSettlesIsStopped(t *testing.T) {
	restless := func(s fleet.Snapshot) fleet.Plan {
		a := fleet.NewAction(fleet.SetCounts, &s.Pools[0], fleet.Reason{})
		a.Counts.Size = s.Pools[0].Counts.Size + 1
		return fleet.Plan{Actions: []fleet.Action{a}}
	}
	_, err := sim.Run(t.Context(), onePool(fleet.Pool{}), sim.Config{Planner: restless, End: at(hour)})
	assert.ErrorIs(t, err, sim.ErrRestless)
}
