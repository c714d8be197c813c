package forecast

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// ComparePlans returns what only the plan after a change has, and what only the
// plan before it has. Both are for reading only: their actions have no After.
//
// Two actions are the same if they write the same to the same object, whatever
// their reasons. The names of objects that are yet to be created do not count.
func ComparePlans(before, after fleet.Plan) (gained, lost fleet.Plan) {
	gained.Actions, lost.Actions, _ = match(before.Actions, after.Actions, func(a fleet.Action) write { return writeOf(&a) })
	for _, actions := range [][]fleet.Action{gained.Actions, lost.Actions} {
		for i := range actions {
			actions[i].After = nil
		}
	}
	gained.Holds, lost.Holds, _ = match(before.Holds, after.Holds, extentOf)
	gained.Problems, lost.Problems, _ = match(before.Problems, after.Problems, fleet.Problem.String)
	return gained, lost
}

// Difference is what a change does to a forecast. [Compare] leaves no list nil.
type Difference struct {
	_ extensible
	// Gained is what happens only with the change, and Lost only without it.
	Gained Outcome `json:"gained"`
	Lost   Outcome `json:"lost"`
	// Moved has the events that happen either way, but at different times.
	Moved []Move `json:"moved"`
}

// Outcome is a part of a [Forecast].
type Outcome struct {
	_        extensible
	Events   []Event         `json:"events"`
	Holds    []Hold          `json:"holds"`
	Problems []fleet.Problem `json:"problems"`
}

// Move is an event that a change brings forward or puts off.
type Move struct {
	_ extensible
	// Event is as it happens with the change, and Was is its time without.
	Event Event     `json:"event"`
	Was   time.Time `json:"was"`
}

// Compare returns the difference between the forecasts before and after a change.
//
// Events are compared as actions are in [ComparePlans]. Those on new objects, whose
// names are made up, are paired in order within each owner: with three such deletes
// before and five after, the last two are gained.
func Compare(before, after Forecast) Difference {
	d := Difference{Moved: []Move{}}
	var both [][2]Event
	d.Gained.Events, d.Lost.Events, both = match(before.Events, after.Events, func(e Event) write {
		w := writeOf(&e.Action)
		if e.New {
			w.object.Key, w.owner = fleet.Key{}, e.Owner
		}
		return w
	})
	for _, pair := range both {
		if !pair[0].At.Equal(pair[1].At) {
			d.Moved = append(d.Moved, Move{Event: pair[1], Was: pair[0].At})
		}
	}
	d.Gained.Holds, d.Lost.Holds, _ = match(before.Holds, after.Holds, func(h Hold) extent { return extentOf(h.Hold) })
	d.Gained.Problems, d.Lost.Problems, _ = match(before.Problems, after.Problems, fleet.Problem.String)
	return d
}

// write is what makes two actions the same.
type write struct {
	kind          fleet.ActionKind
	object, owner fleet.Ref
	detail        string
}

func writeOf(a *fleet.Action) write {
	if a.Kind == fleet.Create {
		return write{kind: a.Kind, object: fleet.Ref{Kind: a.Object.Kind}, owner: a.Pool, detail: string(a.Power)}
	}
	return write{kind: a.Kind, object: a.Object, detail: a.Detail()}
}

// cause is what a hold keeps back and why, without the figures that keep changing.
type cause struct {
	object  fleet.Ref
	wanted  fleet.ActionKind
	code    fleet.ReasonCode
	subject string
}

func causeOf(h fleet.Hold) cause { return cause{h.Object, h.Wanted, h.Reason.Code, h.Reason.Subject} }

// extent is what makes two holds the same: one cause holds as many for as long.
type extent struct {
	cause
	count int
	until time.Time
}

func extentOf(h fleet.Hold) extent { return extent{causeOf(h), h.Count, h.Until.UTC()} }

// match pairs the entries of two lists that have the same key, in their order. It
// returns those that are left over on either side, and the pairs.
func match[T any, K comparable](before, after []T, key func(T) K) (gained, lost []T, both [][2]T) {
	waiting := map[K][]int{}
	for i, entry := range before {
		k := key(entry)
		waiting[k] = append(waiting[k], i)
	}
	gained, lost = []T{}, []T{}
	paired := make([]bool, len(before))
	for _, entry := range after {
		k := key(entry)
		if len(waiting[k]) == 0 {
			gained = append(gained, entry)
			continue
		}
		i := waiting[k][0]
		waiting[k], paired[i] = waiting[k][1:], true
		both = append(both, [2]T{before[i], entry})
	}
	for i, entry := range before {
		if !paired[i] {
			lost = append(lost, entry)
		}
	}
	return gained, lost, both
}
