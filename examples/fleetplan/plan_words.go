package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
)

// verb is how the text form shows a kind of action.
type verb struct {
	sign  rune
	words string
}

var verbs = map[fleet.ActionKind]verb{
	fleet.Create:       {'+', "create"},
	fleet.Delete:       {'-', "delete"},
	fleet.Assign:       {'~', "assign"},
	fleet.Unassign:     {'~', "unassign"},
	fleet.Bind:         {'~', "bind"},
	fleet.Release:      {'~', "release"},
	fleet.Finalize:     {'~', "finalize"},
	fleet.SetPower:     {'~', "power"},
	fleet.SetSize:      {'~', "size"},
	fleet.Configure:    {'~', "configure"},
	fleet.SetCounts:    {'=', "counts"},
	fleet.SetCondition: {'=', "condition"},
	fleet.Remember:     {'=', "remember"},
}

func verbOf(kind fleet.ActionKind) verb { return cmp.Or(verbs[kind], verb{'~', string(kind)}) }

func noun(kind fleet.Kind) string { return strings.ToLower(string(kind)) }

// label names an object under the heading of an owner, which may be zero. It leaves
// out what the heading says, and a namespace that only repeats the name.
func label(object, owner fleet.Ref) string {
	switch {
	case object == owner:
		return ""
	case object.Name == "":
		return string(object.Kind) + " without a name"
	case object.Namespace == object.Name || object.Namespace == owner.Namespace:
		return string(object.Kind) + " " + object.Name
	}
	return string(object.Kind) + " " + object.Key.String()
}

// detail says what an action writes, after the name of its object.
func detail(a *fleet.Action, owner fleet.Ref) string {
	switch a.Kind {
	case fleet.Create:
		return "(" + a.Detail() + ")"
	case fleet.Assign:
		return "-> " + label(a.Cluster, owner)
	case fleet.Bind:
		return "-> " + label(a.Claim, owner)
	case fleet.SetPower:
		return "-> " + string(a.Power)
	case fleet.SetSize:
		return "-> " + cmp.Or(a.Size, "none")
	case fleet.Configure:
		return plural(len(a.Set)+len(a.Remove), "setting")
	default:
		return a.Detail()
	}
}

// notes are the lines below an action: why, and what did not fit its own line.
func notes(a *fleet.Action) []string {
	var lines []string
	switch {
	case a.Condition.Message != "":
		lines = append(lines, a.Condition.Message)
	case a.Reason.Code != fleet.ReasonObserved || a.Reason.Subject != "":
		lines = append(lines, a.Reason.String())
	}
	for _, name := range slices.Sorted(maps.Keys(a.Set)) {
		lines = append(lines, "+ "+name+" = "+a.Set[name])
	}
	for _, name := range a.Remove {
		lines = append(lines, "- "+name)
	}
	return lines
}
