package fleettest

import (
	"strconv"
	"time"

	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
)

// Feature adds to a snapshot that is being generated, drawing every choice from
// t. It owns the snapshot and may edit it in place. Now is already set.
type Feature func(t *rapid.T, s *fleet.Snapshot)

// Snapshots generates small snapshots by applying the features in order. List a
// feature after those whose objects it builds on, as [Claims] builds on [Pools].
//
// Every object has a UID and a revision. Times fall on a coarse grid, so that
// deadlines are often met exactly and ages often tie.
func Snapshots(features ...Feature) *rapid.Generator[fleet.Snapshot] {
	monday := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	return rapid.Custom(func(t *rapid.T) fleet.Snapshot {
		s := fleet.Snapshot{Now: monday.Add(time.Duration(upTo(t, "halfHours", 365*48)) * 30 * time.Minute)}
		for _, feature := range features {
			feature(t, &s)
		}
		return s
	})
}

// Sometimes applies each of the features to about half of the snapshots.
func Sometimes(features ...Feature) Feature {
	return func(t *rapid.T, s *fleet.Snapshot) {
		for _, feature := range features {
			if half(t, "feature") {
				feature(t, s)
			}
		}
	}
}

// half, quarter and eighth are true that often, and shrink to false. They are
// made of coin flips because rapid's ranges lean towards small numbers.
func half(t *rapid.T, label string) bool    { return rapid.Bool().Draw(t, label) }
func quarter(t *rapid.T, label string) bool { return half(t, label) && half(t, label+" again") }
func eighth(t *rapid.T, label string) bool  { return half(t, label) && quarter(t, label) }

// upTo draws from 0 to most, both included.
func upTo(t *rapid.T, label string, most int) int { return rapid.IntRange(0, most).Draw(t, label) }

// oneOf draws one of the values, and shrinks to the first.
func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return values[upTo(t, label, len(values)-1)]
}

// several draws a list whose items shrinking can drop. Name them afterwards, with identify.
func several[T any](t *rapid.T, label string, least, most int, item func(*rapid.T) T) []T {
	return rapid.SliceOfN(rapid.Custom(item), least, most).Draw(t, label)
}

// period draws a duration above zero from the grid that all times lie on.
func period(t *rapid.T, label string) time.Duration {
	return oneOf(t, label, time.Hour, 10*time.Minute, 30*time.Minute, time.Minute, 2*time.Hour, 24*time.Hour)
}

// ago draws an instant that is not after now.
func ago(t *rapid.T, label string, now time.Time) time.Time {
	if eighth(t, label) {
		return now
	}
	return now.Add(-period(t, label))
}

// identify names the nth object of its sort, and gives it a UID and a revision.
func identify(meta *fleet.Meta, namespace, prefix string, n int) {
	meta.Namespace, meta.Name = namespace, prefix+strconv.Itoa(n)
	meta.UID, meta.Revision = fleet.UID("uid-"+meta.Name), "0"
}
