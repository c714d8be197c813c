package window

import "time"

const (
	week = 7 * 24 * time.Hour
	// longestCycle is the longest wait for a 29 February, and so for any firing.
	longestCycle = 8 * 366 * 24 * time.Hour
	// maxSteps bounds the cost of a search. It covers a week minute by minute.
	maxSteps = 10_100
)

// Period returns how far from t to look before concluding that the window will do nothing new.
func (w *Window) Period(t time.Time) time.Duration {
	if _, end := w.offsetAt(t.Add(-w.duration).Unix()); end == forever && w.calendar.weekly() {
		return week
	}
	return longestCycle
}

// Search walks from t to the first instant at which probe finds what it looks
// for. Otherwise probe names the next instant worth trying, or zero for none.
//
// The result is zero if nothing is found up to the horizon. After about ten
// thousand steps it is the instant reached, before which nothing is to be found:
// a caller that wakes then carries the search on.
func Search(t, horizon time.Time, probe func(time.Time) (found bool, next time.Time)) time.Time {
	for range maxSteps {
		if t.IsZero() {
			break
		}
		found, next := probe(t)
		if found {
			break
		}
		if t.After(horizon) {
			return time.Time{}
		}
		t = next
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
