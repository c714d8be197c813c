package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/forecast"
)

// findings returns the sentences that sum a forecast up.
func (a *forecastAnswer) findings() (lines []string) {
	if a.Difference != nil {
		lines = gainedAndLost(countOutcome(a.Gained), countOutcome(a.Lost))
		if len(a.Moved) > 0 {
			lines = append(lines, "Moved by the change: "+plural(len(a.Moved), "event")+".")
		}
	}
	counts := join("; ", cmp.Or(countChanges(countEvents(a.Events)), "no changes"), countOutcome(forecast.Outcome{Holds: a.Holds, Problems: a.Problems}))
	return append(lines, join(" ", "Forecast", a.subject(), "from", stretch(a.From, a.Until))+" UTC: "+counts+".")
}

// countOutcome returns text such as "1 to create, 0 to change, 2 to delete; 1 hold at the end", or nothing.
func countOutcome(o forecast.Outcome) string {
	holds := some(len(o.Holds), "hold")
	if holds != "" {
		holds += " at the end"
	}
	return join("; ", countChanges(countEvents(o.Events)), holds, some(len(o.Problems), "problem"))
}

func countEvents(events []forecast.Event) map[sign]int {
	counts := map[sign]int{}
	for i := range events {
		counts[verbOf(events[i].Kind).sign]++
	}
	return counts
}

// sumUp says in a few sentences what happens to an owner's members.
func sumUp(o forecast.Owner) (sentences []string) {
	if member := memberNoun(o.Object); member != "" {
		sentences = append(sentences, departures(o, member))
	}
	reasons, deleted := map[string]int{}, o.Deletes()
	for code, n := range o.Deleted {
		reasons[string(code)] = n
	}
	switch {
	case deleted > o.Gone:
		sentences = append(sentences, fmt.Sprintf("With replacements, %d are deleted: %s.", deleted, countKinds(reasons)))
	case deleted > 0:
		sentences = append(sentences, "Reasons: "+countKinds(reasons)+".")
	}
	return sentences
}

// countOthers returns text such as "create 3 nodes, delete 1 claim" for the events that delete no member.
func countOthers(events []forecast.Event) string {
	type class struct{ verb, noun string }
	var classes []class
	counts := map[class]int{}
	for i := range events {
		if e := &events[i]; !e.DeletesMember() {
			c := class{verbOf(e.Kind).word, noun(e.Object.Kind)}
			if counts[c]++; counts[c] == 1 {
				classes = append(classes, c)
			}
		}
	}
	parts := make([]string, len(classes))
	for i, c := range classes {
		parts[i] = c.verb + " " + plural(counts[c], c.noun)
	}
	return strings.Join(parts, ", ")
}

// departures says how many of the members that an owner starts with go, and by when.
func departures(o forecast.Owner, member string) string {
	members := plural(o.Members, member)
	switch {
	case o.Members == 0:
		return "It starts with no " + member + "."
	case o.Members == 1 && o.Gone == 0:
		return "Its " + member + " stays."
	case o.Members == 1:
		return fmt.Sprintf("Its %s has gone by %s.", member, moment(o.LastGone))
	case o.Gone == 0:
		return "All its " + members + " stay."
	case o.Gone == 1:
		return fmt.Sprintf("1 of its %s goes, and has gone by %s.", members, moment(o.LastGone))
	case o.Gone == o.Members:
		return fmt.Sprintf("All its %s go, and the last has gone by %s.", members, moment(o.LastGone))
	default:
		return fmt.Sprintf("%d of its %s go, and the last has gone by %s.", o.Gone, members, moment(o.LastGone))
	}
}

// memberNoun returns the word for a member of an owner, or nothing for an object that has none.
func memberNoun(owner fleet.Ref) string {
	return map[fleet.Kind]string{fleet.KindPool: "cluster", fleet.KindNodePool: "node", fleet.KindPlacement: "binding"}[owner.Kind]
}

// moment returns an instant in UTC, to the minute. It has the weekday, as budgets' windows often do.
func moment(at time.Time) string { return at.UTC().Format("Mon 2006-01-02 15:04") }

// stretch gives the day only once if it is the same at both ends.
func stretch(from, until time.Time) string {
	return moment(from) + " to " + strings.TrimPrefix(moment(until), from.UTC().Format("Mon 2006-01-02 "))
}
