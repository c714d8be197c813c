package disruption

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
)

func TestUnreadableListsOfMissingNodes(t *testing.T) {
	for _, numbers := range [][]int64{
		{1}, {1, 1, 0}, {1, 1, 0, 0, 1}, {1, -1, 0, 0}, {1e12, 1, 0, 0}, {1, 1, 1e12, 0}, {1, 1, 0, 1e12},
		{1, 1, 0, 0, 1, -1}, {1, 1, 0, 0, 1, 1e9}, slices.Repeat([]int64{1}, 6+2*maxLosses),
	} {
		_, err := readLosses(numbers)
		assert.Error(t, err, numbers)
	}
}

func TestAFullListOfMissingNodesForgetsNone(t *testing.T) {
	var m losses
	for i := range 200 {
		m = m.with(noon.Add(time.Duration(i) * time.Second))
	}
	assert.Len(t, m, maxLosses)
	assert.Equal(t, 200, m.count())
}

func TestAllThatANodePoolRemembersFitsItsMemory(t *testing.T) {
	const latest = 1e12 - 1
	record := memory.Record{
		Spent:   slices.Repeat([]int64{latest, -maxCount, tags - 1}, maxEntries),
		Missing: append([]int64{latest, maxCount, latest, latest}, slices.Repeat([]int64{latest, maxCount}, maxLosses)...),
		Joins:   []int64{1e6, 1e6, latest, 1<<32 - 1},
	}
	_, err := readLosses(record.Missing)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(record.Text()), fleet.MaxMemory)
}

func TestTheOldestMissingNodesAreMadeUpForFirst(t *testing.T) {
	later := noon.Add(time.Minute)
	for n, want := range map[int]losses{
		-1: {{noon, 2}, {later, 3}},
		1:  {{noon, 1}, {later, 3}},
		2:  {{later, 3}},
		3:  {{later, 2}},
		6:  {},
	} {
		assert.Equal(t, want, losses{{noon, 2}, {later, 3}}.without(n), n)
	}
	assert.Equal(t, []time.Time{noon, noon, later}, losses{{noon, 2}, {later, 3}}.times(3))
}
