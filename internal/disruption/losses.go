package disruption

import (
	"errors"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/internal/memory"
)

// maxLosses keeps the list within its 1,400 bytes of the memory, at 23 a loss.
const maxLosses = 58

// losses is when nodes were deleted, oldest first.
type losses []loss

// loss is the nodes that were deleted in one second.
type loss struct {
	at    time.Time
	nodes int
}

func (ls losses) count() (nodes int) {
	for _, l := range ls {
		nodes += l.nodes
	}
	return nodes
}

// times returns when the first n of the nodes were deleted.
func (ls losses) times(n int) (times []time.Time) {
	for _, l := range ls {
		times = append(times, slices.Repeat([]time.Time{l.at}, min(l.nodes, n-len(times)))...)
	}
	return times
}

// with counts one more node. A list that is full counts its oldest loss from a later time.
func (ls losses) with(at time.Time) losses {
	if last := len(ls) - 1; last >= 0 && !ls[last].at.Before(at) {
		ls[last].nodes++
		return ls
	}
	if ls = append(ls, loss{at, 1}); len(ls) > maxLosses {
		ls[1].nodes += ls[0].nodes
		return ls[1:]
	}
	return ls
}

// without drops up to n nodes, the oldest first.
func (ls losses) without(n int) losses {
	for len(ls) > 0 && n >= ls[0].nodes {
		n, ls = n-ls[0].nodes, ls[1:]
	}
	if len(ls) > 0 && n > 0 {
		ls[0].nodes -= n
	}
	return ls
}

// storedLosses is the form in the memory: when it was written, how many nodes were then
// left, unknownUntil or 0, lapsedAt or 0, and then the time and the count of each loss.
type storedLosses struct {
	losses
	written      time.Time
	left         int
	unknownUntil time.Time
	lapsedAt     time.Time
}

const lossesHeader = 4

var errLosses = errors.New(`"missing" is not a list of times and counts`)

func readLosses(numbers []int64) (s storedLosses, err error) {
	if len(numbers) == 0 {
		return s, nil
	}
	isLoss := func(pair []int64) bool {
		return len(pair) == 2 && memory.IsTime(pair[0]) && pair[1] >= 0 && pair[1] <= maxCount
	}
	if len(numbers) < lossesHeader || len(numbers) > lossesHeader+2*maxLosses || !isLoss(numbers[:2]) ||
		!memory.IsTime(numbers[2]) || !memory.IsTime(numbers[3]) {
		return s, errLosses
	}
	s.written, s.left = time.Unix(numbers[0], 0).UTC(), int(numbers[1])
	s.unknownUntil, s.lapsedAt = memory.TimeOrZero(numbers[2]), memory.TimeOrZero(numbers[3])
	for pair := range slices.Chunk(numbers[lossesHeader:], 2) {
		if !isLoss(pair) {
			return storedLosses{}, errLosses
		}
		s.losses = append(s.losses, loss{time.Unix(pair[0], 0).UTC(), int(pair[1])})
	}
	return s, nil
}

func (s storedLosses) numbers() []int64 {
	numbers := []int64{memory.RoundUp(s.written).Unix(), int64(s.left), memory.SecondOrZero(s.unknownUntil), memory.SecondOrZero(s.lapsedAt)}
	for _, l := range s.losses {
		numbers = append(numbers, l.at.Unix(), int64(min(l.nodes, maxCount)))
	}
	return numbers
}
