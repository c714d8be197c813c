package ledger

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// Account is the budgets of one owner, and what it has spent of their rates. The
// zero Account has no budget, and room for anything.
type Account struct {
	now time.Time
	// rules has the invalid ones first, and is otherwise in the order of their keys.
	rules   []*rule
	history history
	// spent is how many disruptions this plan has added to the history.
	spent int
}

// Guarded reports whether the owner has any budget.
func (a *Account) Guarded() bool { return len(a.rules) > 0 }

// Invalid returns the first of the owner's invalid budgets, or the zero Ref.
func (a *Account) Invalid() fleet.Ref {
	if a.Guarded() && a.rules[0].invalid {
		return a.rules[0].Ref()
	}
	return fleet.Ref{}
}

// Load gives the account the owner's memory.Record.Spent. After an error it starts afresh.
func (a *Account) Load(spent []int64) (err error) {
	a.history, err = readHistory(spent)
	return err
}

// Fits reports whether there is room for one more disruption now.
func (a *Account) Fits(req Request, t Tally) bool {
	return !slices.ContainsFunc(a.rules, func(r *rule) bool {
		if !r.now.inForce || !r.covers(req.Why) {
			return false
		}
		l, _ := a.limit(r, req, t, a.now)
		return l.room == 0
	})
}

// Spend counts a disruption against the rates that cover it, in force or not.
// Updating the tally is left to the caller.
func (a *Account) Spend(why fleet.Disruption) {
	if slices.ContainsFunc(a.rules, func(r *rule) bool { return r.Rate != nil && r.covers(why) }) {
		a.history = a.history.with(why, a.now, a.longestRate())
		a.spent++
	}
}

// Spent returns the new memory.Record.Spent, and how many disruptions were added
// to it. Unless that is zero, the list must be remembered before their deletes.
func (a *Account) Spent() (list []int64, added int) { return a.history.numbers(), a.spent }

func (a *Account) longestRate() (longest time.Duration) {
	for _, r := range a.rules {
		if r.Rate != nil {
			longest = max(longest, r.Rate.Per)
		}
	}
	return longest
}

// limit is the room that a rule leaves if it is in force at the given instant,
// and when its rate next gives more.
func (a *Account) limit(r *rule, req Request, t Tally, at time.Time) (l limit, grows time.Time) {
	l = r.atOnce(req.Health, t)
	if l.room == 0 || r.Rate == nil {
		return l, time.Time{}
	}
	count, edge := a.history.counted(r, at)
	if room := max(r.Rate.Count-count, 0); room < l.room {
		return limit{room: room, code: fleet.ReasonRate, have: count, want: r.Rate.Count}, edge
	}
	return l, time.Time{}
}

// Verdict is how much room there is.
type Verdict struct {
	// Room is how many more available members may go now. It may be [Unlimited].
	Room int
	// Budget is the one that leaves the least room, and Reason has its figures.
	// Both are zero if the room is unlimited.
	Budget fleet.Key
	Reason fleet.Reason
	// Until is when time alone changes Room. Zero is never.
	Until time.Time
}

// Verdict explains the room. It looks ahead, so it costs more than [Account.Fits].
func (a *Account) Verdict(req Request, t Tally) Verdict {
	now := a.outlook(req, t, a.now)
	v := Verdict{Room: now.room}
	if r := now.binding; r != nil {
		v.Budget = r.Key()
		v.Reason = fleet.Reason{Code: now.code, Have: now.have, Want: now.want, Subject: r.Ref().String()}
		if now.code == fleet.ReasonRate {
			v.Reason.Duration = r.Rate.Per
		}
	}
	v.Until = window.Search(now.edge, a.horizon(), func(at time.Time) (bool, time.Time) {
		then := a.outlook(req, t, at)
		return then.room != now.room, then.edge
	})
	return v
}

// outlook is the room at one instant.
type outlook struct {
	limit
	// binding is the rule that leaves the least room, and of several, for the longest.
	binding *rule
	// edge is an instant before which the room does not change, or zero if it never does.
	edge time.Time
}

func (a *Account) outlook(req Request, t Tally, at time.Time) outlook {
	o := outlook{limit: limit{room: Unlimited}}
	type dormant struct {
		room int
		edge time.Time
	}
	waiting := make([]dormant, 0, 8)
	for _, r := range a.rules {
		if !r.covers(req.Why) {
			continue
		}
		l, grows := a.limit(r, req, t, at)
		if l.room == Unlimited {
			continue
		}
		p := r.now
		if !p.edge.IsZero() && !at.Before(p.edge) {
			p = r.phaseAt(at)
		}
		if !p.inForce {
			waiting = append(waiting, dormant{l.room, p.edge})
			continue
		}
		// The room grows only once every rule that binds has let go.
		edge := window.Earlier(p.edge, grows)
		if l.room < o.room || l.room == o.room && !window.Later(o.edge, edge).Equal(o.edge) {
			o = outlook{limit: l, binding: r, edge: edge}
		}
	}
	// It shrinks as soon as any stricter rule comes into force.
	for _, d := range waiting {
		if d.room < o.room {
			o.edge = window.Earlier(o.edge, d.edge)
		}
	}
	return o
}

// horizon is an instant by which the rates have forgotten everything, and the
// windows have then been through all that they do.
func (a *Account) horizon() time.Time {
	from := a.now
	if len(a.history) > 0 {
		from = window.Later(from, a.history[len(a.history)-1].end(a.longestRate()))
	}
	var period time.Duration
	for _, r := range a.rules {
		for _, windows := range [...][]window.Window{r.during, r.except} {
			for i := range windows {
				period = max(period, windows[i].Period(a.now))
			}
		}
	}
	return from.Add(period)
}
