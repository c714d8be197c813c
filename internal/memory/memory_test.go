package memory_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
)

func TestARecordSurvivesItsText(t *testing.T) {
	for text, record := range map[fleet.Memory]memory.Record{
		"":           {},
		"v1 mark=12": {Mark: []int64{12}},
		"v1 mark=1 backoff=2,3 spent=-4 demand=0,9223372036854775807": {
			Mark: []int64{1}, Backoff: []int64{2, 3}, Spent: []int64{-4}, Demand: []int64{0, 1<<63 - 1},
		},
	} {
		assert.Equal(t, text, record.Text())
		got, err := memory.Read(text)
		require.NoError(t, err)
		assert.Equal(t, record, got)
	}
}

func TestTheEpochIsNotStoredAsNoTime(t *testing.T) {
	assert.Zero(t, memory.TimeOrZero(memory.SecondOrZero(time.Time{})))
	assert.Equal(t, time.Unix(1, 0).UTC(), memory.TimeOrZero(memory.SecondOrZero(time.Unix(0, 0))))
}

func TestAListOfALaterReleaseIsDropped(t *testing.T) {
	got, err := memory.Read("v1 later=1,2 mark=3")
	require.NoError(t, err)
	assert.Equal(t, memory.Record{Mark: []int64{3}}, got)
}

func TestAnUnreadableMemoryStartsAfresh(t *testing.T) {
	longest := fleet.Memory("v1 mark=1" + strings.Repeat(" ", fleet.MaxMemory-len("v1 mark=1")))
	_, err := memory.Read(longest)
	require.NoError(t, err)

	for text, cause := range map[fleet.Memory]string{
		"v2 mark=1":          "version",
		"mark=1":             "version",
		"v1 mark=1 spent=x":  `"spent"`,
		"v1 mark=":           `"mark"`,
		"v1 mark=1 demand=,": `"demand"`,
		longest + " ":        "over the limit",
	} {
		got, err := memory.Read(text)
		require.ErrorContains(t, err, cause)
		assert.Zero(t, got)
	}
}
