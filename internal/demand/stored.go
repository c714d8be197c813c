package demand

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/internal/memory"
)

const (
	// maxCount and maxTime keep every sum within an int64, and the stored text short.
	maxCount = 1e14
	maxTime  = 1 << 40
	// maxClockStep is how far the clock may go back. Until it has caught up no
	// claim is counted, so after a greater step it is better to start afresh.
	maxClockStep = day

	demandLength = 9 + len(rhythm{}.hours) + len(rhythm{}.halfDays)
	// The list of bursts has burstsHead numbers, and then batchLength for each batch.
	burstsHead  = 6
	batchLength = 3
)

func isTime(t int64) bool { return -maxTime <= t && t <= maxTime }

// Store writes the history into its lists of a record. The zero History empties them.
//
// Released versions have stored such lists, so the order and meaning of the
// numbers stay as they are, and their ranges may only widen.
func (h *History) Store(r *memory.Record) {
	r.Demand, r.Bursts, r.Unused = nil, nil, nil
	if h.isEmpty() {
		if h.hasBegun() {
			r.Unused = []int64{h.began}
		}
		return
	}
	r.Demand = slices.Concat([]int64{
		h.began, h.last, h.atLast, int64(h.average), int64(h.recent), int64(h.waking),
		int64(h.clumping), int64(h.debt), h.exhaustedSince,
	}, h.rhythm.hours[:], h.rhythm.halfDays[:])

	run := h.batches.run
	r.Bursts = []int64{int64(h.building), int64(h.burst), h.unreviewed, run.start, run.claims, run.expected}
	for _, b := range h.batches.known {
		r.Bursts = append(r.Bursts, b.start, b.size, b.days)
	}
}

// Read is the reverse of [History.Store]. With an error it returns the zero History.
func Read(r *memory.Record, now time.Time) (History, error) {
	var h History
	switch {
	case len(r.Demand) > 0:
		if err := cmp.Or(h.readDemand(r.Demand), h.readBursts(r.Bursts)); err != nil {
			return History{}, err
		}
	case len(r.Unused) > 0:
		h.began, h.last = r.Unused[0], r.Unused[0]
	default:
		return History{}, nil
	}
	if !h.isInRange() || len(r.Demand) > 0 && h.isEmpty() {
		return History{}, errors.New("the record of demand has a number out of range")
	}
	if max(h.began, h.last)-maxClockStep > now.Unix() {
		return History{}, errors.New("the record of demand is dated more than a day ahead of the clock")
	}
	return h, nil
}

func (h *History) readDemand(n []int64) error {
	if len(n) != demandLength {
		return fmt.Errorf("the record of demand has %d numbers instead of %d", len(n), demandLength)
	}
	h.began, h.last, h.atLast = n[0], n[1], n[2]
	h.average, h.recent, h.waking = micros(n[3]), micros(n[4]), micros(n[5])
	h.clumping, h.debt, h.exhaustedSince = micros(n[6]), micros(n[7]), n[8]
	points := n[9:]
	copy(h.rhythm.halfDays[:], points[copy(h.rhythm.hours[:], points):])
	return nil
}

func (h *History) readBursts(n []int64) error {
	if len(n) == 0 {
		// The first release stored no such list. Whatever came within one wake came within one install too.
		h.building, h.burst = h.waking, max(h.clumping, initialClumping)
		return nil
	}
	if rest := len(n) - burstsHead; rest < 0 || rest%batchLength != 0 || rest > maxBatches*batchLength {
		return fmt.Errorf("the record of bursts cannot have %d numbers", len(n))
	}
	h.building, h.burst, h.unreviewed = micros(n[0]), micros(n[1]), n[2]
	h.batches.run = run{start: n[3], claims: n[4], expected: n[5]}
	for b := range slices.Chunk(n[burstsHead:], batchLength) {
		h.batches.known = append(h.batches.known, batch{start: b[0], size: b[1], days: b[2]})
	}
	return nil
}

func (h *History) isInRange() bool {
	run := h.batches.run
	return allWithin(-maxTime, maxTime, h.began, h.last, h.exhaustedSince, h.unreviewed, run.start) &&
		(h.unreviewed == 0 || h.unreviewed <= h.last) && (run.claims == 0 || run.start <= h.last) &&
		allWithin(0, maxCount, h.atLast) &&
		allWithin(0, maxCount, h.average, h.recent, h.waking, h.building) &&
		allWithin(0, maxCount, h.rhythm.hours[:]...) && allWithin(0, maxCount, h.rhythm.halfDays[:]...) &&
		allWithin(-maxClump*one, maxClump*one, h.clumping) &&
		allWithin(-maxCount, maxCount, h.burst) &&
		allWithin(minDebt, maxCount, h.debt) &&
		allWithin(0, maxBatchSize, run.claims, run.expected) &&
		!slices.ContainsFunc(h.batches.known, func(b batch) bool {
			return !allWithin(-maxTime, h.last, b.start) || !allWithin(1, maxBatchSize, b.size) || !allWithin(1, 1<<keptDays-1, b.days)
		})
}

func allWithin[T ~int64](least, most T, numbers ...T) bool {
	for _, n := range numbers {
		if n < least || n > most {
			return false
		}
	}
	return true
}
