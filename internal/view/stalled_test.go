package view_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
)

func TestAStoredCountOfStalledWakesIsUsedOnlyWithinItsBounds(t *testing.T) {
	latest := born.Add(time.Hour).Unix()
	for name, c := range map[string]struct {
		stored []int64
		want   int
	}{
		"without a last wake":      {[]int64{1, 0}, 1},
		"the latest wake":          {[]int64{1, latest}, 1},
		"more than are on standby": {[]int64{1<<31 - 1, 0}, 1},
		"a wake in the future":     {[]int64{1, latest + 1}, 0},
		"a negative time":          {[]int64{1, -1}, 0},
		"too large a count":        {[]int64{1 << 31, 0}, 0},
		"too long a list":          {[]int64{1, 0, 0}, 0},
	} {
		record := memory.Record{Stalled: c.stored}
		pool := fleet.Pool{Meta: fleet.Meta{Name: "ci"}, Memory: record.Text()}
		stock := view.Of(fleet.Snapshot{
			Now: born, Pools: []fleet.Pool{pool},
			Clusters: []fleet.Cluster{{Meta: fleet.Meta{Name: "a"}, Pool: pool.Key(), Installed: true, Power: fleet.Running}},
			Claims:   []fleet.Claim{{Meta: fleet.Meta{Name: "job", Created: born}, Pool: pool.Key()}},
		}).Stock(view.UntilDeleted)
		assert.Equal(t, c.want, stock.Pools[0].Stalled, name)
		assert.Equal(t, c.want, stock.Pools[0].Stuck(), name)
	}
}
