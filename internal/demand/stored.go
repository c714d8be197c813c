package demand

import (
	"errors"
	"fmt"
	"time"
)

const (
	// maxCount and maxTime keep every sum within an int64, and the stored text short.
	maxCount = 1e14
	maxTime  = 1 << 40
	// maxClockStep is how far the clock may go back. Until it has caught up no
	// claim is counted, so after a greater step it is better to start afresh.
	maxClockStep = day

	storedLength = 9 + len(rhythm{}.hours) + len(rhythm{}.halfDays)
)

func isTime(t int64) bool { return -maxTime <= t && t <= maxTime }

// Numbers returns the history as a list to store. It is nil for the zero History.
//
// Released versions have stored such lists, so the order and meaning of the
// numbers stay as they are, and their ranges may only widen.
func (h *History) Numbers() []int64 {
	if h.isEmpty() {
		return nil
	}
	numbers := append(make([]int64, 0, storedLength),
		h.began, h.last, h.atLast, int64(h.average), int64(h.recent), int64(h.waking),
		int64(h.clumping), int64(h.debt), h.exhaustedSince)
	return append(append(numbers, h.rhythm.hours[:]...), h.rhythm.halfDays[:]...)
}

// Read is the reverse of [History.Numbers]. With an error it returns the zero History.
func Read(n []int64, now time.Time) (History, error) {
	if len(n) == 0 {
		return History{}, nil
	}
	if len(n) != storedLength {
		return History{}, fmt.Errorf("the record of demand has %d numbers instead of %d", len(n), storedLength)
	}
	h := History{
		began: n[0], last: n[1], atLast: n[2], average: micros(n[3]), recent: micros(n[4]), waking: micros(n[5]),
		clumping: micros(n[6]), debt: micros(n[7]), exhaustedSince: n[8],
	}
	points := n[9:]
	copy(h.rhythm.halfDays[:], points[copy(h.rhythm.hours[:], points):])
	if !h.isInRange() || !allWithin(0, maxCount, points...) {
		return History{}, errors.New("the record of demand has a number out of range")
	}
	if max(h.began, h.last)-maxClockStep > now.Unix() {
		return History{}, errors.New("the record of demand is dated more than a day ahead of the clock")
	}
	return h, nil
}

func (h *History) isInRange() bool {
	return allWithin(-maxTime, maxTime, h.began, h.last, h.exhaustedSince) &&
		allWithin(1, maxCount, h.atLast) &&
		allWithin(one, maxCount, h.average, h.recent, h.waking) &&
		allWithin(-maxClump*one, maxClump*one, h.clumping) &&
		allWithin(minDebt, maxDebt, h.debt)
}

func allWithin[T ~int64](least, most T, numbers ...T) bool {
	for _, n := range numbers {
		if n < least || n > most {
			return false
		}
	}
	return true
}
