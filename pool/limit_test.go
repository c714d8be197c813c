package pool_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/pool"
)

func TestOnePlanCreatesAtMostTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it plans the largest pool")
	}
	plan := pool.Plan(fleet.Snapshot{
		Now: time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC),
		Pools: []fleet.Pool{
			{Meta: fleet.Meta{Name: "a"}, Size: fleet.MaxPoolSize - 1},
			{Meta: fleet.Meta{Name: "b"}, Size: 4},
		},
	})
	creates := make(map[string]int)
	for i := range plan.Actions {
		if a := &plan.Actions[i]; a.Kind == fleet.Create {
			creates[a.Pool.Name]++
		}
	}
	assert.Equal(t, map[string]int{"a": fleet.MaxPoolSize - 1, "b": 1}, creates)
	require.Len(t, plan.Holds, 1)
	assert.Equal(t, "Create 3 in Pool/b: one plan creates at most 100000 clusters; plan again", plan.Holds[0].String())
}

func TestRunningTargetAtItsExtremes(t *testing.T) {
	assert.Equal(t, math.MaxInt, pool.RunningTarget(fleet.Pool{RunningCount: math.MaxInt}, 2))
	assert.Equal(t, 1, pool.RunningTarget(fleet.Pool{RunningCount: -5}, 1))
}
