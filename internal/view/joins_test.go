package view_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

func TestARecordOfReplacementsIsReadOnlyWithinItsBounds(t *testing.T) {
	pool := &fleet.NodePool{}
	for _, stored := range [][]int64{{1, 0, 0}, {-1, 0, 0, 0}, {1, -1, 0, 0}, {1e6 + 1, 0, 0, 0}, {1, 0, 1e12, 0}} {
		_, err := view.ReadJoins(pool, stored)
		assert.Error(t, err, stored)
	}
	joins, err := view.ReadJoins(pool, view.Joins{Attempts: 2e6, Last: born}.Numbers(pool))
	assert.NoError(t, err)
	assert.Equal(t, view.Joins{Attempts: 1e6, Last: born}, joins)
}

func TestThreeAttemptsMayLeaveNoTrace(t *testing.T) {
	assert.False(t, view.Joins{Attempts: 3}.Failing())
	assert.True(t, view.Joins{Attempts: 4}.Failing())
	assert.True(t, view.Joins{Attempts: 1, Timeouts: 1}.Failing())
}
