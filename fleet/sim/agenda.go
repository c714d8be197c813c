package sim

import (
	"container/heap"
	"time"
)

// timer is something that will happen.
type timer struct {
	at time.Time
	// order keeps timers of one instant in the order in which they were set.
	order int
	// fire is nil once the timer has fired or is stopped.
	fire func()
}

// fireNow fires the timer, unless it has fired or is stopped.
func (t *timer) fireNow() {
	if fire := t.fire; fire != nil {
		t.fire = nil
		fire()
	}
}

// stop may be called on nil, and on a timer that has fired.
func (t *timer) stop() {
	if t != nil {
		t.fire = nil
	}
}

// agenda is the timers that have not fired.
type agenda struct {
	timers timerHeap
	count  int
}

func (a *agenda) add(at time.Time, fire func()) *timer {
	a.count++
	t := &timer{at: at, order: a.count, fire: fire}
	heap.Push(&a.timers, t)
	return t
}

// first returns the next timer to fire, or nil.
func (a *agenda) first() *timer {
	for len(a.timers) > 0 {
		if a.timers[0].fire != nil {
			return a.timers[0]
		}
		heap.Pop(&a.timers)
	}
	return nil
}

// fireDue fires the next timer if its time has come, and reports whether it did.
func (a *agenda) fireDue(now time.Time) bool {
	t := a.first()
	if t == nil || t.at.After(now) {
		return false
	}
	heap.Pop(&a.timers)
	t.fireNow()
	return true
}

type timerHeap []*timer

func (h timerHeap) Len() int      { return len(h) }
func (h timerHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *timerHeap) Push(t any)   { *h = append(*h, t.(*timer)) }

func (h timerHeap) Less(i, j int) bool {
	order := h[i].at.Compare(h[j].at)
	return order < 0 || order == 0 && h[i].order < h[j].order
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
