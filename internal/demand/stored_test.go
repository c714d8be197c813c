package demand

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/internal/memory"
)

func stored(h *History) *memory.Record {
	var r memory.Record
	h.Store(&r)
	return &r
}

func TestNothingIsStoredBeforeTheFirstClaim(t *testing.T) {
	h, err := Read(&memory.Record{}, monday)
	require.NoError(t, err)
	assert.Empty(t, stored(&h).Text())
}

func TestUnusedPoolBeginsAtTheEpochToo(t *testing.T) {
	var h History
	epoch := time.Unix(0, 0)
	require.True(t, h.Begin(epoch))
	read, err := Read(stored(&h), epoch)
	require.NoError(t, err)
	assert.False(t, read.Begin(epoch.Add(time.Minute)))
}

func TestUnusedPoolRemembersWhenItBegan(t *testing.T) {
	var h History
	require.True(t, h.Begin(monday))
	read, err := Read(stored(&h), monday)
	require.NoError(t, err)
	assert.Equal(t, h, read)
	assert.False(t, read.Begin(monday.Add(time.Hour)))

	later := monday.AddDate(0, 0, 30)
	assert.Equal(t, Choice{Numbers: Numbers{Build: 12, Keep: 12}, RunningBasis: Usual}, h.Choose(standard, later))
	see(&h, later, Missed)
	assert.Equal(t, 6, h.Choose(standard, later).Running, "the first claim starts the week again")
	assert.Nil(t, stored(&h).Unused)

	_, err = Read(&memory.Record{Unused: []int64{later.Unix()}}, monday)
	assert.ErrorContains(t, err, "ahead of the clock")
}

// version1 is a memory as the first release stores it. Never rewrite it: every later release must open it.
const version1 = "v1 demand=1893974400,1898613000,2,89104730,2541494,2000553,-15273,-1250000,1898612940," +
	"1,2,3,4,5,6,7,8,9,5200,5210,5220,5230,5240,5250,5260,5270,1300,19,20,21,22,23,24," +
	"1700,6600,1710,6610,850,31,32,33,860,6620,1720,6630,1730,6640"

func TestOpensVersion1(t *testing.T) {
	record, err := memory.Read(version1)
	require.NoError(t, err)
	h, err := Read(&record, time.Unix(1898613000, 0))
	require.NoError(t, err)
	assert.Equal(t, History{
		began: 1893974400, last: 1898613000, atLast: 2,
		average: 89104730, recent: 2541494, waking: 2000553, clumping: -15273,
		building: 2000553, burst: initialClumping,
		debt: -1250000, exhaustedSince: 1898612940,
		rhythm: rhythm{
			hours:    [...]int64{1, 2, 3, 4, 5, 6, 7, 8, 9, 5200, 5210, 5220, 5230, 5240, 5250, 5260, 5270, 1300, 19, 20, 21, 22, 23, 24},
			halfDays: [...]int64{1700, 6600, 1710, 6610, 850, 31, 32, 33, 860, 6620, 1720, 6630, 1730, 6640},
		},
	}, h)

	// The numbers keep their meaning too: they tell of weekday office hours.
	tuesday := time.Date(2030, 3, 5, 0, 0, 0, 0, time.UTC)
	assert.Zero(t, h.Choose(standard, tuesday.Add(3*time.Hour)).Running)
	assert.Positive(t, h.Choose(standard, tuesday.Add(12*time.Hour)).Running)
	assert.Zero(t, h.Choose(standard, tuesday.AddDate(0, 0, 4).Add(12*time.Hour)).Running)
}

func TestReadRefuses(t *testing.T) {
	for name, spoil := range map[string]func(*History){
		"no claim in the last second": func(h *History) { h.atLast = -1 },
		"a time out of range":         func(h *History) { h.began = -maxTime - 1 },
		"a negative count":            func(h *History) { h.average = -1 },
		"a review of a later claim":   func(h *History) { h.unreviewed = h.last + 1 },
		"a run too long":              func(h *History) { h.batches.run.claims = maxBatchSize + 1 },
		"a run of the future":         func(h *History) { h.batches.run = run{start: h.last + 1, claims: 1} },
		"a batch of the future":       func(h *History) { h.batches.known = []batch{{h.last + 1, 5, 1}} },
		"a batch that never came":     func(h *History) { h.batches.known = []batch{{h.last, 5, 0}} },
		"a count too great":           func(h *History) { h.recent = maxCount + 1 },
		"too much clumping":           func(h *History) { h.clumping = maxClump*one + 1 },
		"too much debt":               func(h *History) { h.debt = maxCount + 1 },
		"too much credit":             func(h *History) { h.debt = minDebt - 1 },
		"a negative point":            func(h *History) { h.rhythm.halfDays[13] = -1 },
	} {
		t.Run(name, func(t *testing.T) {
			h := started()
			spoil(h)
			got, err := Read(stored(h), monday)
			assert.EqualError(t, err, "the record of demand has a number out of range")
			assert.Zero(t, got)
		})
	}
	_, err := Read(&memory.Record{Demand: []int64{1, 2, 3}}, monday)
	assert.EqualError(t, err, "the record of demand has 3 numbers instead of 47")
	_, err = Read(&memory.Record{Demand: stored(started()).Demand, Bursts: make([]int64, 7)}, monday)
	assert.EqualError(t, err, "the record of bursts cannot have 7 numbers")
}

func TestClockMayGoBackADay(t *testing.T) {
	numbers, dayBefore := stored(started()), monday.Add(-24*time.Hour)
	h, err := Read(numbers, dayBefore)
	require.NoError(t, err)
	assert.Equal(t, h.Choose(standard, monday), h.Choose(standard, dayBefore))

	_, err = Read(numbers, dayBefore.Add(-time.Second))
	assert.ErrorContains(t, err, "ahead of the clock")
}

func TestLongestRecordFitsItsShareOfMemory(t *testing.T) {
	const early = -maxTime
	h := History{
		began: early, last: early, atLast: maxCount, average: maxCount, recent: maxCount, waking: maxCount, building: maxCount,
		clumping: -maxClump * one, burst: -maxCount, debt: maxCount, exhaustedSince: early, unreviewed: early,
		rhythm:  rhythm{[24]int64(slices.Repeat([]int64{maxCount}, 24)), [14]int64(slices.Repeat([]int64{maxCount}, 14))},
		batches: batches{slices.Repeat([]batch{{early, maxBatchSize, 1<<keptDays - 1}}, maxBatches), run{early, maxBatchSize, maxBatchSize}},
	}
	require.True(t, h.isInRange())
	assert.LessOrEqual(t, len(stored(&h).Text()), 1570)
}

// Whatever Read accepts must give a choice within bounds, and be readable again after a claim.
func FuzzStored(f *testing.F) {
	full := started()
	full.average, full.recent, full.waking, full.atLast = maxCount, maxCount, maxCount, maxCount
	full.rhythm.hours[0], full.rhythm.halfDays[8], full.clumping = maxCount, maxCount, -maxClump*one
	for _, h := range []*History{{}, started(), officeHours(2), nightly(5, 10), full} {
		var data []byte
		for _, n := range slices.Concat(stored(h).Demand, stored(h).Bursts) {
			data = binary.AppendVarint(data, n)
		}
		f.Add(data, h.last+1, uint16(12), uint8(242))
		f.Add(data, int64(maxTime), uint16(65535), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, seconds int64, size uint16, goal uint8) {
		var numbers []int64
		for n, width := binary.Varint(data); width > 0; n, width = binary.Varint(data) {
			numbers, data = append(numbers, n), data[width:]
		}
		now, p := time.Unix(seconds%(2*maxTime), 0), Policy{Goal: (float64(goal) + 1) / 256, Size: int(size), MinSize: new(int)}
		cut := min(len(numbers), demandLength)
		h, err := Read(&memory.Record{Demand: numbers[:cut], Bursts: numbers[cut:]}, now)
		if err != nil {
			require.Zero(t, h)
		}
		choice := h.Choose(p, now)
		require.True(t, 0 <= choice.Running && choice.Running <= choice.Build && choice.Build <= choice.Keep && choice.Keep <= p.Size, choice)
		require.True(t, choice.Until.IsZero() || choice.Until.After(now), choice)

		h.Learn(p, []Claim{{now, Missed}, {now, Served}}, true, now)
		again, err := Read(stored(&h), now)
		require.NoError(t, err)
		require.Equal(t, stored(&h), stored(&again))
	})
}
