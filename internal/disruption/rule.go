package disruption

import (
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// rule is a budget, checked and with its windows parsed.
type rule struct {
	*fleet.Budget
	// faults are all that is to be reported. Unless invalid, the rule applies in spite of them.
	faults  view.Check
	invalid bool

	// guards has each of the budget's guards once.
	guards         []fleet.Ref
	during, except []window.Window
	// now is the rule's phase at the time of the plan.
	now phase
}

// phase says whether a rule is in force, and an instant before which that does not change.
type phase struct {
	inForce bool
	edge    time.Time
}

// newRule reads a budget. common is the faults that any kind of object can have.
func newRule(b *fleet.Budget, common []fleet.Fault, now time.Time) *rule {
	r := &rule{Budget: b, faults: common, guards: slices.Compact(slices.SortedFunc(slices.Values(b.Guards), fleet.Ref.Compare))}
	if len(common) == 0 {
		r.checkLimits()
		r.checkReasons()
		r.checkGuards()
		r.during = r.parseWindows("during", b.During)
		r.except = r.parseWindows("except", b.Except)
	}
	if r.invalid = len(r.faults) > 0; r.invalid {
		r.during, r.except = nil, nil
	}
	r.now = r.phaseAt(now)
	r.checkFiring("during", b.During, r.during, "so the budget always applies")
	r.checkFiring("except", b.Except, r.except, "so it never lifts the budget")
	r.checkOpens(now)
	return r
}

// closingRule closes an owner in the name of a budget.
func closingRule(b *fleet.Budget) *rule {
	return &rule{Budget: &fleet.Budget{Meta: b.Meta}, invalid: true, now: phase{inForce: true}}
}

// InForce reports whether a budget applies at an instant, whether it is then a pause, and an
// instant before which that does not change, or zero if it never does. An invalid budget is a pause.
func InForce(b *fleet.Budget, at time.Time) (inForce, pause bool, until time.Time) {
	r := newRule(b, slices.Clip(b.Invalid), at)
	return r.now.inForce, r.invalid || r.pauses(), r.now.edge
}

func (r *rule) checkLimits() {
	r.faults.Amount("minAvailable", r.MinAvailable)
	r.faults.Amount("maxUnavailable", r.MaxUnavailable)
	r.faults.Duration("soak", r.Soak)
	if r.MinAvailable != nil && r.MaxUnavailable != nil {
		r.faults.Fail("maxUnavailable", "is set as well as minAvailable", "keep one, or give each a budget of its own")
	}
	if r.Rate != nil {
		r.faults.Count("rate.count", r.Rate.Count)
		if r.Rate.Per <= 0 {
			r.faults.Fail("rate.per", fmt.Sprintf("%s is not above zero", r.Rate.Per), "use a period such as 1h")
		}
	}
	if r.Unhealthy != "" && r.Unhealthy != fleet.IfHealthyBudget && r.Unhealthy != fleet.AlwaysAllow {
		r.faults.Fail("unhealthy", fmt.Sprintf("%.40q is not a policy", r.Unhealthy), "use IfHealthyBudget or AlwaysAllow, or leave it out")
	}
}

// checkReasons lets callers name disruptions of their own, but not a slip for one of ours.
func (r *rule) checkReasons() {
	for _, why := range r.Reasons {
		if why == "" {
			r.faults.Fail("reasons", "has an empty entry", "name a disruption, such as Expired")
		}
		if meant, slip := misspelt(why); slip {
			r.faults.Fail("reasons", fmt.Sprintf("%q is not a known reason", why), fmt.Sprintf("did you mean %s?", meant))
		}
	}
}

func (r *rule) checkGuards() {
	for i, guard := range r.Guards {
		if !namesOwner(guard) {
			r.faults.Fail(fmt.Sprintf("guards[%d]", i), fmt.Sprintf("%.80q is not a pool, node pool or placement", guard),
				"name one, as in NodePool/default; until then the budget closes all that it could mean")
		}
	}
	if r.Together && slices.ContainsFunc(r.Guards, func(guard fleet.Ref) bool { return guard.Kind != r.Guards[0].Kind }) {
		r.faults.Fail("together", "is set for owners of different kinds", "give each kind a budget of its own")
	}
	if (r.Soak != 0 || r.OneZoneAtATime) && slices.ContainsFunc(r.Guards, func(guard fleet.Ref) bool { return guard.Kind != fleet.KindNodePool }) {
		r.faults.Fail("guards", "soak and oneZoneAtATime apply to node pools only", "give the other owners a budget of their own")
	}
}

func (r *rule) parseWindows(field string, windows []fleet.Window) []window.Window {
	parsed := make([]window.Window, len(windows))
	for i, w := range windows {
		var faults []fleet.Fault
		parsed[i], faults = window.Parse(w)
		for _, f := range faults {
			r.faults.Fail(fmt.Sprintf("%s[%d].%s", field, i, f.Field), f.Cause, f.Remedy)
		}
	}
	return parsed
}

func (r *rule) checkFiring(field string, written []fleet.Window, parsed []window.Window, effect string) {
	for i := range parsed {
		if !parsed[i].Fires() {
			r.faults.Fail(fmt.Sprintf("%s[%d].cron", field, i),
				fmt.Sprintf("%.80q never fires, %s", written[i].Cron, effect), "name a time that exists")
		}
	}
}

// covers reports whether the rule applies to a disruption. An invalid one applies to all.
func (r *rule) covers(why fleet.Disruption) bool {
	return r.invalid || len(r.Reasons) == 0 || slices.Contains(r.Reasons, why)
}

func (r *rule) scheduled() bool { return len(r.during)+len(r.except) > 0 }

// pauses reports whether the rule allows nothing, whatever the counts.
func (r *rule) pauses() bool {
	return r.MaxUnavailable != nil && r.MaxUnavailable.Value == 0 || r.Rate != nil && r.Rate.Count == 0 ||
		r.MaxUnavailable == nil && r.MinAvailable == nil && r.Rate == nil && r.Soak == 0 && !r.OneZoneAtATime
}

// replacesDefault reports whether the rule takes the place of the default ceiling while it
// is in force. A floor does not for a dead node, which no floor holds.
func (r *rule) replacesDefault(q question) bool {
	return !r.invalid && !r.pauses() && (r.MaxUnavailable != nil || r.MinAvailable != nil && !q.longDown)
}

// asksForNoLimit reports whether the rule lets any number of nodes be away at once.
func (r *rule) asksForNoLimit() bool {
	return !r.invalid && r.MaxUnavailable != nil && *r.MaxUnavailable == noCeiling
}

func (r *rule) phaseAt(t time.Time) phase {
	inside, insideEdge := anyOpen(r.during, t)
	// A schedule that never fires is a mistake, and the safe reading of it is "always".
	if len(r.during) == 0 || slices.ContainsFunc(r.during, func(w window.Window) bool { return !w.Fires() }) {
		inside, insideEdge = true, time.Time{}
	}
	lifted, liftedEdge := anyOpen(r.except, t)
	switch {
	case inside && !lifted:
		return phase{inForce: true, edge: window.Earlier(insideEdge, liftedEdge)}
	case lifted:
		return phase{edge: liftedEdge}
	default:
		return phase{edge: insideEdge}
	}
}

// anyOpen is [window.Window.Step] for the union of several windows.
func anyOpen(windows []window.Window, t time.Time) (open bool, edge time.Time) {
	for i := range windows {
		open, next := windows[i].Step(t)
		if open {
			return true, next
		}
		edge = window.Earlier(edge, next)
	}
	return false, edge
}
