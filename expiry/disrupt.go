package expiry

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/ledger"
	"github.com/fleetplan/fleetplan/internal/lifetime"
	"github.com/fleetplan/fleetplan/internal/window"
)

// candidate is a node that is due for some reason.
type candidate struct {
	node *fleet.Node
	schedule
	// lapsed is when its lifetime ran out, whatever opt-out it had then.
	lapsed time.Time
	// unhealthy spares a second look at the node, which in a large fleet has left the cache.
	unhealthy bool
	taken     bool
}

func byName(a, b candidate) int { return a.node.Key().Compare(b.node.Key()) }

func byLapse(a, b candidate) int {
	if order := a.lapsed.Compare(b.lapsed); order != 0 {
		return order
	}
	return byName(a, b)
}

// round is one pool's deletions in one plan.
type round struct {
	*group
	till    ledger.Till
	deletes []deletion
}

// deletion is far smaller than the action that it becomes.
type deletion struct {
	node *fleet.Node
	why  fleet.Reason
}

// choose writes nothing yet, because what it spends of a rate is remembered before the first delete.
func (r *round) choose(d *draft.Draft) {
	r.setAsideInFlight(d)
	slices.SortFunc(r.due, byLapse)
	r.takeForced(d.Now)
	r.takeExpired(d.Now)
	r.takeEmpty(d.Now)
}

func (r *round) write(d *draft.Draft) {
	remembered := r.till.Remember(d)
	for _, del := range r.deletes {
		d.Add(fleet.NewAction(fleet.Delete, del.node, del.why), remembered)
	}
}

func (r *round) asExpired(c *candidate) ledger.Request {
	req := ledger.Request{Why: fleet.DisruptionExpired}
	if c.unhealthy {
		req.Health = ledger.Cure
	}
	return r.till.For(&c.node.Meta, req)
}

func (r *round) asEmpty(n *fleet.Node) ledger.Request {
	return r.till.For(&n.Meta, ledger.Request{Why: fleet.DisruptionEmpty})
}

// requests returns what a candidate may ask of the budgets now. The second is
// zero unless it is both expired and empty.
func (r *round) requests(c *candidate, now time.Time) (first, second ledger.Request) {
	if lifetime.Reached(c.empty, now) {
		first = r.asEmpty(c.node)
	}
	if lifetime.Reached(c.expired, now) {
		return r.asExpired(c), first
	}
	return first, ledger.Request{}
}

// setAsideInFlight keeps a node that cannot be written to from using up room.
func (r *round) setAsideInFlight(d *draft.Draft) {
	if !d.AnyInFlight() {
		return
	}
	r.due = slices.DeleteFunc(r.due, func(c candidate) bool {
		busy := d.InFlight(c.node.Ref())
		if busy {
			d.HoldForWrite(fleet.Delete, c.node.Ref(), c.node.Ref())
		}
		return busy
	})
}

func (r *round) takeForced(now time.Time) {
	for i := range r.due {
		if c := &r.due[i]; lifetime.Reached(c.forced, now) {
			r.take(c, fleet.DisruptionExpired, fleet.Reason{Code: fleet.ReasonForced, Duration: r.pool.Expiry.ForceAfter})
		}
	}
}

func (r *round) takeExpired(now time.Time) {
	for i := range r.due {
		if c := &r.due[i]; !c.taken && lifetime.Reached(c.expired, now) && r.till.Fits(r.asExpired(c), r.tally) {
			r.take(c, fleet.DisruptionExpired, fleet.Reason{Code: fleet.ReasonExpired, Duration: *policyFor(c.node, r.pool).MaxAge})
		}
	}
}

func (r *round) takeEmpty(now time.Time) {
	var empty []*candidate
	for i := range r.due {
		if c := &r.due[i]; !c.taken && lifetime.Reached(c.empty, now) {
			empty = append(empty, c)
		}
	}
	slices.SortFunc(empty, func(a, b *candidate) int { return byName(*a, *b) })
	for _, c := range empty {
		if r.till.Fits(r.asEmpty(c.node), r.tally) {
			r.take(c, fleet.DisruptionEmpty, fleet.Reason{Code: fleet.ReasonEmpty, Duration: *r.pool.IdleDelay})
		}
	}
}

func (r *round) take(c *candidate, why fleet.Disruption, reason fleet.Reason) {
	c.taken = true
	r.till.Spend(&c.node.Meta, why)
	r.tally.Delete(ledger.OfNode(c.node, true))
	r.deletes = append(r.deletes, deletion{c.node, reason})
}

// holdTheRest makes one hold for each budget that keeps nodes back. A node that
// is held for two reasons counts under the one that time lifts first.
func (r *round) holdTheRest(d *draft.Draft) {
	var holds []fleet.Hold
	for i := range r.due {
		c := &r.due[i]
		if c.taken {
			continue
		}
		first, second := r.requests(c, d.Now)
		v := r.till.Verdict(first, r.tally)
		if second.Why != "" {
			if other := r.till.Verdict(second, r.tally); !window.Earlier(v.Until, other.Until).Equal(v.Until) {
				v = other
			}
		}
		holds = countUnder(holds, v.Reason, window.Earlier(v.Until, c.forced))
		d.Wake(c.expired)
		d.Wake(c.empty)
	}
	for _, h := range holds {
		h.Object = r.pool.Ref()
		d.Hold(h)
	}
}

func countUnder(holds []fleet.Hold, why fleet.Reason, until time.Time) []fleet.Hold {
	i := slices.IndexFunc(holds, func(h fleet.Hold) bool { return h.Reason.Code == why.Code && h.Reason.Subject == why.Subject })
	if i < 0 {
		return append(holds, fleet.Hold{Wanted: fleet.Delete, Count: 1, Reason: why, Until: until})
	}
	holds[i].Count++
	holds[i].Until = window.Earlier(holds[i].Until, until)
	return holds
}
