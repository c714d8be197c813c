package disruption

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// ForPools opens the gate for clusters in stock. It reads each pool's counts as they
// stand when it is asked, so the caller moves a cluster that it deletes to its new class.
func ForPools(v *view.View, stock *view.Stock) *Gate {
	g := newGate(v, fleet.KindPool)
	g.open = func(key fleet.Key) *Owner {
		p := stock.FindPool(key)
		if p == nil || !p.Valid {
			return g.closedOwner(key, p == nil)
		}
		return g.measuredOwner(p.Pool, p.Memory, &clusters{pool: p, now: v.Now})
	}
	return g
}

// Pool returns the owner for a pool.
func (g *Gate) Pool(p *view.Pool) *Owner { return g.Owner(p.Key()) }

// SetWanted measures a valid pool against another size than its settings and schedules give.
func (o *Owner) SetWanted(size int) { o.members.(*clusters).wanted = &size }

// NextPhase returns when one of the owner's budgets may next come into force or leave it. Zero is never.
func (o *Owner) NextPhase() (next time.Time) {
	for _, r := range o.rules {
		next = window.Earlier(next, r.now.edge)
	}
	return next
}

// Admissible returns how many of the clusters could be admitted, one after another, and
// when time alone may change that. The instant is zero for never.
func (o *Owner) Admissible(list []*view.Cluster, why fleet.Disruption) (n int, until time.Time) {
	var last *limits
	for _, c := range list {
		req := Request{Member: c, Why: why}
		if _, blocked := o.block(req); blocked {
			break
		}
		q := o.questionOf(req)
		if last = o.limits(q, o.members.tally(q)); last.room() <= n {
			break
		}
		n++
	}
	if last != nil {
		until = last.lookAhead().Until
	}
	return n, until
}

// clusters is the members of a pool: its unclaimed clusters. Those that a claim could
// get without an install are available.
type clusters struct {
	pool *view.Pool
	now  time.Time
	// wanted is the pool's size, or nil for the one that its settings and schedules give.
	wanted *int
	// target and claimed are worked out for the first question, as most plans ask none.
	target  *view.Numbers
	claimed int
}

func (m *clusters) measure() *view.Numbers {
	if m.target == nil {
		m.target = ptr.To(view.Target(m.pool.Pool, m.now))
		for _, c := range m.pool.Members {
			if c.Claim.Name != "" {
				m.claimed++
			}
		}
	}
	return m.target
}

func (m *clusters) valid(member fleet.Object) bool {
	return member.(*view.Cluster).Class != view.Unreadable
}

// block keeps a cluster that is protected, or is being handed to a claim.
func (m *clusters) block(req Request) (fleet.Hold, bool) {
	c := req.Member.(*view.Cluster)
	if c.Protected {
		return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonDeleteProtected}}, true
	}
	return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonAwaited}}, c.Class == view.Promised
}

func (m *clusters) question(Request) question { return question{} }

func (m *clusters) tally(question) tally {
	wanted := ptr.Or(m.wanted, m.measure().Size)
	return tallyOf(wanted, len(m.pool.Members)-m.claimed, m.pool.Installed())
}

func (m *clusters) recounted(question) recount { return recount{wanted: m.measure().Changes} }

func (m *clusters) remove(Request) {}

func (m *clusters) record(*memory.Record) {}
