package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/testing/verify"
)

// world is the state of a scenario between two steps.
type world struct {
	planner  fleet.Planner
	snapshot fleet.Snapshot
	last     fleet.Plan
	plans    int
}

func (w *world) do(s step) (output string, err error) {
	switch s.verb {
	case "":
		return "", nil
	case "plan":
		return w.plan()
	case "apply":
		return "", w.apply(s.rest)
	case "send":
		return "", w.send(s.rest)
	case "advance":
		return "", w.advance(strings.TrimSpace(s.rest))
	case "ignore":
		w.planner = ignoring(strings.Fields(s.rest), w.planner)
		return "", nil
	case "add", "replace", "edit", "remove":
		return "", w.change(s.verb, s.rest)
	}
	return "", errors.New("no such step; see the documentation of package scenario")
}

func (w *world) plan() (string, error) {
	w.last = w.planner(w.snapshot)
	w.plans++
	if again := w.planner(fleet.Apply(w.snapshot, w.last.Actions)); len(again.Actions) > 0 {
		return "", fmt.Errorf("the plan is not complete:\n%s\nis followed by\n%s", describe(w.last), describe(again))
	}
	return describe(w.last), nil
}

// ignoring leaves the conditions of some types out of a planner's plans. No action may come after one.
func ignoring(types []string, planner fleet.Planner) fleet.Planner {
	return verify.Omitting(planner, func(a fleet.Action) bool { return slices.Contains(types, string(a.Condition.Type)) })
}

// chosen returns the last plan's actions that have the given numbers, or all.
func (w *world) chosen(numbers string) ([]fleet.Action, error) {
	if w.plans == 0 {
		return nil, errors.New("there is no plan yet")
	}
	if strings.TrimSpace(numbers) == "" {
		return w.last.Actions, nil
	}
	var actions []fleet.Action
	for number := range strings.FieldsSeq(numbers) {
		n, err := strconv.Atoi(number)
		if err != nil || n < 1 || n > len(w.last.Actions) {
			return nil, fmt.Errorf("the last plan has no action %s", number)
		}
		actions = append(actions, w.last.Actions[n-1])
	}
	return actions, nil
}

func (w *world) apply(numbers string) error {
	actions, err := w.chosen(numbers)
	w.snapshot = fleet.Apply(w.snapshot, actions)
	return err
}

func (w *world) send(numbers string) error {
	actions, err := w.chosen(numbers)
	for _, a := range actions {
		a.After = nil
		w.snapshot.Pending = append(w.snapshot.Pending, fleet.Pending{Action: a, Expires: w.last.Now.Add(fleet.PendingFor)})
	}
	return err
}

func (w *world) advance(how string) error {
	if how != "wake" {
		by, err := time.ParseDuration(how)
		w.snapshot.Now = w.snapshot.Now.Add(by)
		return err
	}
	if w.last.WakeAt.IsZero() {
		return errors.New("the last plan has no time to wake")
	}
	w.snapshot.Now = w.last.WakeAt
	return nil
}
