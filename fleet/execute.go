package fleet

import (
	"errors"
	"fmt"
	"slices"
)

// ErrRefused is for a write function to wrap when a write certainly did not
// happen: a conflict, a taken name, a missing object, a denial. After any other
// error, such as a time-out, the write may still land.
var ErrRefused = errors.New("write refused")

// Execute sends a plan's actions to write, one at a time and in order. write
// returns the object's new revision, which becomes the condition of the next
// action on that object. If it returns none, the later actions on that object are
// left to the next plan.
//
// Whatever comes after a failed or skipped action, directly or not, is skipped.
// Everything else is still sent. The error joins all failures. A plan without
// [Plan.Now] is an error, and none of it is sent.
//
// sent lists the writes that happened or may have. Add them to
// [Snapshot.Pending] for the next plan, also when err is not nil.
func Execute(plan Plan, write func(Action) (Revision, error)) (sent []Pending, err error) {
	if len(plan.Actions) == 0 {
		return nil, nil
	}
	if plan.Now.IsZero() {
		return nil, errors.New("the plan has no time to date its writes by; set Plan.Now, or run the planner through Chain")
	}
	var failures []error
	sent = make([]Pending, 0, len(plan.Actions))
	succeeded, expires := make([]bool, len(plan.Actions)), plan.Now.Add(PendingFor)
	trails := make(map[Ref]trail)
	for i, a := range plan.Actions {
		t, written := trails[a.Object]
		trails[a.Object] = trail{}
		if slices.ContainsFunc(a.After, func(j int) bool { return j < 0 || j >= i }) {
			failures = append(failures, fmt.Errorf("%s %s: after %v: not an earlier action", a.Kind, a.Object, a.After))
			continue
		}
		if written && t.current == "" || slices.ContainsFunc(a.After, func(j int) bool { return !succeeded[j] }) {
			continue
		}
		if written {
			a.Revision, t.earlier = t.current, append(slices.Clip(t.earlier), t.previous)
		}
		revision, err := write(a)
		if !errors.Is(err, ErrRefused) {
			sent = append(sent, Pending{Action: a, Earlier: t.earlier, Expires: expires})
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s %s: %w", a.Kind, a.Object, err))
			continue
		}
		succeeded[i] = true
		trails[a.Object] = trail{current: revision, previous: a.Revision, earlier: t.earlier}
	}
	return sent, errors.Join(failures...)
}

// trail is the revisions that one object has had during a plan. Without a
// current one, nothing more can be written to it.
type trail struct {
	current, previous Revision
	earlier           []Revision
}
