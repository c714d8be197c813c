package view_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
)

var lastFailure = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

// poolWith returns the view of a pool that has a number of failed installs.
func poolWith(pool fleet.Pool, failed int) *view.Pool {
	pool.Name = "ci"
	s := fleet.Snapshot{Now: lastFailure, Pools: []fleet.Pool{pool}}
	for i := range failed {
		s.Clusters = append(s.Clusters, fleet.Cluster{
			Meta: fleet.Meta{Name: fmt.Sprint("failed-", i), Created: lastFailure.Add(-time.Hour)}, Pool: pool.Key(),
			InstallStopped: true, Failure: &fleet.Failure{Class: fleet.FailureCapacity},
		})
	}
	return &view.Of(s).Stock(view.UntilDeleted).Pools[0]
}

func TestARunOfFailuresIsRememberedUntilItIsOver(t *testing.T) {
	var record memory.Record
	run, err := view.CountFailures(poolWith(fleet.Pool{Version: "v1"}, 2), &record, lastFailure)
	require.NoError(t, err)
	assert.Equal(t, view.Failures{Count: 2, Last: lastFailure, Class: fleet.FailureCapacity}, run)

	failure, failing := view.FailingInstalls(&fleet.Pool{Version: "v1", Memory: record.Text()})
	assert.True(t, failing)
	assert.Equal(t, fleet.Failure{Class: fleet.FailureCapacity, At: lastFailure}, failure)

	for _, over := range []fleet.Pool{{Version: "v1", Backoff: &fleet.Backoff{Off: true}}, {Version: "v2"}} {
		over.Memory = record.Text()
		_, failing = view.FailingInstalls(&over)
		assert.False(t, failing)
	}
}

func TestEachFailureCountsOnceHoweverManyThereAre(t *testing.T) {
	for _, failed := range []int{1, 10, 11, 500} {
		pool, record := poolWith(fleet.Pool{Backoff: &fleet.Backoff{After: 1000}}, failed), memory.Record{}
		for minute := range time.Duration(3) {
			run, err := view.CountFailures(pool, &record, lastFailure.Add(minute*time.Minute))
			require.NoError(t, err)
			assert.Equal(t, view.Failures{Count: failed, Last: lastFailure, Class: fleet.FailureCapacity}, run)
		}
		record.Asked = view.Creates{First: view.LastNumber, Last: view.LastNumber, Since: lastFailure, Refusals: 3, Skips: 10}.Numbers()
		assert.LessOrEqual(t, len(record.Text()), 160, "the share of these lists in a memory")
	}
}

func TestNumbersThatNoPlanWroteAreUnreadable(t *testing.T) {
	for _, record := range []memory.Record{
		{Backoff: []int64{1, 0, 0}}, {Backoff: []int64{0, 0, 0, 0}}, {Backoff: []int64{view.MaxFailures + 1, 0, 0, 0}},
		{Backoff: []int64{1, 0, -1, 0}}, {Backoff: []int64{1, 0, 4, 0}},
		{Failed: []int64{0, 0}}, {Failed: []int64{0, 2, 7}}, {Failed: make([]int64, 13)},
	} {
		unread := record
		_, err := view.CountFailures(poolWith(fleet.Pool{}, 0), &record, lastFailure)
		require.Error(t, err, unread)
		assert.Empty(t, record.Text(), "they start afresh")
		_, err = view.CountFailures(poolWith(fleet.Pool{Backoff: &fleet.Backoff{Off: true}}, 0), &unread, lastFailure)
		require.NoError(t, err, "a pool without a back-off does not read them")
	}
	for _, asked := range [][]int64{
		{1, 1, 0, 0}, {0, 1, 0, 0, 0}, {2, 1, 0, 0, 0}, {1, view.LastNumber + 1, 0, 0, 0},
		{1, 1, 0, -1, 0}, {1, 1, 0, 4, 0}, {1, 1, 0, 0, -1}, {1, 1, 0, 0, 11},
	} {
		_, err := view.ReadCreates(poolWith(fleet.Pool{}, 0), &memory.Record{Asked: asked})
		require.Error(t, err, asked)
	}
}

func TestRefusalsAreForgottenOnlyWhenOneOfThoseCreatesShows(t *testing.T) {
	own := poolWith(fleet.Pool{}, 0).NameStem()
	for name, refusals := range map[string]int{view.JoinName(own, 5): 0, view.JoinName(own, 4): 3, view.JoinName("other", 5): 3} {
		pool := poolWith(fleet.Pool{}, 1)
		pool.Members[0].Name = name
		creates, err := view.ReadCreates(pool, &memory.Record{Asked: []int64{5, 5, 0, 3, 10}})
		require.NoError(t, err)
		assert.Equal(t, refusals, creates.Refusals, name)
	}
}
