package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// sign marks what an action does to the fleet.
type sign string

const (
	signCreate sign = "+"
	signChange sign = "~"
	signDelete sign = "-"
	// signStatus is for an action that only notes how things stand.
	signStatus sign = "="
)

// verb is how the text form shows a kind of action.
type verb struct {
	sign sign
	word string
}

func (v verb) String() string { return string(v.sign) + " " + v.word }

func verbOf(kind fleet.ActionKind) verb {
	word := strings.ToLower(strings.TrimPrefix(string(kind), "Set"))
	switch {
	case kind == fleet.Create:
		return verb{signCreate, word}
	case kind == fleet.Delete:
		return verb{signDelete, word}
	case view.IsStatus(kind):
		return verb{signStatus, word}
	default:
		return verb{signChange, word}
	}
}

func isStatus(a *fleet.Action) bool { return view.IsStatus(a.Kind) }

// classOf is the same for actions that differ only in their names and numbers.
func classOf(a *fleet.Action) string {
	return fmt.Sprintf("%s %s (%s)", verbOf(a.Kind).word, a.Object.Kind,
		join(", ", cmp.Or(a.Condition.Reason, string(a.Reason.Code)), string(a.Power)))
}

// join leaves empty parts out.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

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

// detail says what a change writes, after the name of its object.
func detail(a *fleet.Action, owner fleet.Ref) string {
	switch a.Kind {
	case fleet.Create:
		if a.Detail() == "" {
			return ""
		}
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

// status says what a status update writes, and why.
func status(a *fleet.Action) string {
	switch a.Kind {
	case fleet.SetCounts:
		return fmt.Sprintf("counts: %d in stock, %d on standby, %d ready", a.Counts.Size, a.Counts.Standby, a.Counts.Ready)
	case fleet.Remember:
		return "memory: " + a.Reason.String()
	}
	if a.Reason.Code == fleet.ReasonObserved {
		return join(": ", a.Detail(), cmp.Or(a.Condition.Message, a.Reason.Subject))
	}
	// A condition's message leaves out the numbers that keep changing, and the reason has them.
	return join(": ", a.Detail(), a.Reason.String())
}

// settings lists what an action sets and removes, a line each.
func settings(a *fleet.Action) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(a.Set)) {
		lines = append(lines, "+ "+name+" = "+a.Set[name])
	}
	for _, name := range a.Remove {
		lines = append(lines, "- "+name)
	}
	return lines
}

// noun returns the word for an object of a kind, such as "node pool".
func noun(kind fleet.Kind) string {
	switch kind {
	case fleet.KindNodePool:
		return "node pool"
	case fleet.KindSizing:
		return "sizing policy"
	default:
		return strings.ToLower(string(kind))
	}
}
