package window

import (
	"slices"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// clockCycle has every change of a zone's clocks, and the weeks between them.
	clockCycle = 400 * day
	// longestCycle is the longest wait for a 29 February, and so for any firing.
	longestCycle = 8 * 366 * day
	// maxSteps bounds the cost of a search. It covers a week minute by minute.
	maxSteps = 10_100
)

// Period returns how far to look before concluding that the window will do nothing new.
func (w *Window) Period() time.Duration {
	if w.Once() || w.calendar.weekly() {
		return clockCycle
	}
	return longestCycle
}

// Cycle returns after how long the window repeats itself, while it is [Window.Steady].
func (w *Window) Cycle() time.Duration {
	switch {
	case w.Once():
		return 0
	case w.calendar.weekly():
		return w.calendar.cycle()
	default:
		return week
	}
}

// Settled returns the first instant from t on at which the window only repeats itself.
func (w *Window) Settled(t time.Time) time.Time {
	if w.until.After(t) {
		return w.until
	}
	return t
}

// Steady returns an instant before which each of the window's cycles, from t on, is
// like the last. It is zero if they always are, and may be before t.
func (w *Window) Steady(t time.Time) time.Time {
	if w.Once() || !w.calendar.weekly() {
		_, edge := w.Step(t)
		return edge
	}
	if _, end := w.offsetAt(t.Add(-w.duration).Unix()); end != forever {
		return time.Unix(end, 0).UTC()
	}
	return time.Time{}
}

// Goal is what a [Search] looks for.
type Goal interface {
	// Probe reports whether it is found at t, and otherwise names the next instant
	// worth trying, or zero for none. Each call has a later t than the last.
	Probe(t time.Time) (found bool, next time.Time)
	// Steady is [Window.Steady] for all that Probe depends on.
	Steady(t time.Time) time.Time
}

// Search walks from t to the first instant at which the goal is found. After one
// cycle without it, the longest of any window's, it leaps over the cycles that are the same.
//
// The result is zero if nothing is found up to the horizon. After about ten
// thousand steps it is the instant reached, before which nothing is to be found:
// a caller that wakes then carries the search on.
func Search(t, horizon time.Time, cycle time.Duration, goal Goal) time.Time {
	since := t
	for steps := 0; steps < maxSteps && !t.IsZero(); steps++ {
		found, next := goal.Probe(t)
		if found {
			break
		}
		if t.After(horizon) {
			return time.Time{}
		}
		if t = next; t.Sub(since) >= cycle {
			t = Later(t, goal.Steady(since))
			since = t
		}
	}
	return t
}

// Earlier returns the earlier of two instants, of which zero is never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Later returns the later of two instants, of which zero is never.
func Later(a, b time.Time) time.Time {
	if b.IsZero() || !a.IsZero() && b.After(a) {
		return b
	}
	return a
}

// MostRecent returns the last of the instants at which things happened. Unlike in
// [Later], zero is unknown here, so any other instant comes after it.
func MostRecent(instants ...time.Time) time.Time { return slices.MaxFunc(instants, time.Time.Compare) }

// Reached reports whether a deadline has come. The instant itself counts, and zero never comes.
func Reached(deadline, now time.Time) bool { return !deadline.IsZero() && !now.Before(deadline) }
