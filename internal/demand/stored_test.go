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

func TestNothingIsStoredBeforeTheFirstClaim(t *testing.T) {
	h, err := Read(nil, monday)
	require.NoError(t, err)
	assert.Nil(t, h.Numbers())
}

func TestReadRefuses(t *testing.T) {
	for name, spoil := range map[string]func(*History){
		"no claim in the last second": func(h *History) { h.atLast = -1 },
		"a time out of range":         func(h *History) { h.began = -maxTime - 1 },
		"a count below one claim":     func(h *History) { h.average = one - 1 },
		"a count too great":           func(h *History) { h.recent = maxCount + 1 },
		"too much clumping":           func(h *History) { h.clumping = maxClump*one + 1 },
		"too much debt":               func(h *History) { h.debt = maxDebt + 1 },
		"too much credit":             func(h *History) { h.debt = minDebt - 1 },
		"a negative point":            func(h *History) { h.rhythm.halfDays[13] = -1 },
	} {
		t.Run(name, func(t *testing.T) {
			h := started()
			spoil(h)
			got, err := Read(h.Numbers(), monday)
			assert.EqualError(t, err, "the record of demand has a number out of range")
			assert.Zero(t, got)
		})
	}
	_, err := Read([]int64{1, 2, 3}, monday)
	assert.EqualError(t, err, "the record of demand has 3 numbers instead of 47")
}

func TestClockMayGoBackADay(t *testing.T) {
	numbers, dayBefore := started().Numbers(), monday.Add(-24*time.Hour)
	h, err := Read(numbers, dayBefore)
	require.NoError(t, err)
	assert.Equal(t, h.Choose(standard, monday), h.Choose(standard, dayBefore))

	_, err = Read(numbers, dayBefore.Add(-time.Second))
	assert.ErrorContains(t, err, "ahead of the clock")
}

func TestLongestRecordFitsItsShareOfMemory(t *testing.T) {
	longest := slices.Repeat([]int64{-maxCount}, storedLength)
	assert.LessOrEqual(t, len(memory.Record{Demand: longest}.Text()), 1600)
}

// Whatever Read accepts must give a choice within bounds, and be readable again after a claim.
func FuzzStored(f *testing.F) {
	full := started()
	full.average, full.recent, full.waking, full.atLast = maxCount, maxCount, maxCount, maxCount
	full.rhythm.hours[0], full.rhythm.halfDays[8], full.clumping = maxCount, maxCount, -maxClump*one
	for _, h := range []*History{{}, started(), officeHours(2), full} {
		var data []byte
		for _, n := range h.Numbers() {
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
		now, p := time.Unix(seconds%(2*maxTime), 0), Policy{Goal: (float64(goal) + 1) / 256, Most: int(size)}
		h, err := Read(numbers, now)
		if err != nil {
			require.Zero(t, h)
		}
		choice := h.Choose(p, now)
		require.True(t, 0 <= choice.Running && choice.Running <= p.Most, choice)
		require.True(t, choice.Until.IsZero() || choice.Until.After(now), choice)

		h.Learn(p, []Claim{{now, Missed}, {now, Served}}, 0, now)
		again, err := Read(h.Numbers(), now)
		require.NoError(t, err)
		require.Equal(t, h, again)
	})
}
