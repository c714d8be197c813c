package disruption

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// ForNodePools opens the gate for nodes.
func ForNodePools(v *view.View, all *view.NodePools) *Gate {
	g := newGate(v, fleet.KindNodePool)
	g.open = func(key fleet.Key) *Owner {
		p := all.Find(key)
		if p == nil || !p.Valid {
			return g.closedOwner(key, p == nil || p.Missing)
		}
		o := g.measuredOwner(p.NodePool, p.Memory, nil)
		o.members = newNodes(&nodePool{NodePool: p, ownerless: all.Ownerless, now: v.Now}, o)
		return o
	}
	return g
}

// nodePool is a valid node pool at the time of the plan.
type nodePool struct {
	*view.NodePool
	// ownerless has the nodes that may be the pool's too.
	ownerless []*view.Node
	now       time.Time
}

// all yields the pool's nodes, and those that may be.
func (p *nodePool) all(yield func(*view.Node) bool) {
	for _, list := range [...][]*view.Node{p.Nodes, p.ownerless} {
		for _, n := range list {
			if !yield(n) {
				return
			}
		}
	}
}

// byKey returns the nodes of all by their keys. Of several with one name it takes the one
// that is furthest from gone, so that the order of the list decides nothing.
func (p *nodePool) byKey() map[fleet.Key]*view.Node {
	byKey := make(map[fleet.Key]*view.Node, len(p.Nodes))
	for n := range p.all {
		if other := byKey[n.Key()]; other == nil || other.Leaving && !n.Leaving || other.BeingDeleted && !n.BeingDeleted {
			byKey[n.Key()] = n
		}
	}
	return byKey
}

// settings returns the pool as the snapshot has it.
func (p *nodePool) settings() *fleet.NodePool { return p.NodePool.NodePool }

// hasReplicas reports whether the pool has a fixed wanted number of nodes.
func (p *nodePool) hasReplicas() bool { return p.Autoscaling == nil && p.Replicas > 0 }

// minimum is the fewest nodes that the pool wants.
func (p *nodePool) minimum() int {
	if p.Autoscaling != nil {
		return p.Autoscaling.Min
	}
	return p.Replicas
}

// isOutdated reports whether a node is due for a reason that calls for a successor.
func (p *nodePool) isOutdated(n *view.Node) bool {
	return slices.ContainsFunc(Reasons[:], func(r Reason) bool { return p.outdates(r, n) })
}

// outdates reports whether a reason calls for a successor, and a node is due for it.
func (p *nodePool) outdates(r Reason, n *view.Node) bool {
	return window.Reached(p.outdatedAt(&r, n), p.now)
}

// outdatedAt is when that comes to be so, or zero for never. A node of unknown age is never due.
func (p *nodePool) outdatedAt(r *Reason, n *view.Node) time.Time {
	if !r.Replaced || n.Created.IsZero() {
		return time.Time{}
	}
	return r.Due(n.Node, p.settings(), p.now)
}

// usesExtras reports whether the pool may build first, and so takes its nodes beyond its replicas as replacements.
func (p *nodePool) usesExtras() bool { return p.Version != "" || p.Surge != nil }

// canJudge reports whether it is known whether a node is outdated.
func (p *nodePool) canJudge(n *view.Node) bool {
	return n.Valid && !n.Created.IsZero() && (p.Version == "" || n.Version != "")
}

// isKept reports whether an opt-out or a blocked drain holds a node, whatever it is due for.
func (p *nodePool) isKept(n *view.Node) bool {
	return !slices.ContainsFunc(Reasons[:], func(r Reason) bool {
		_, held := protection(n, p, r.Why)
		return !held && p.outdates(r, n)
	})
}

// nodes is the members of a node pool.
type nodes struct {
	pool  *nodePool
	owner *Owner

	surge   *surge
	missing *missing
	counts  *nodeCounts
	outage  outage
	backoff *backoff
}

func newNodes(pool *nodePool, owner *Owner) *nodes {
	m := &nodes{pool: pool, owner: owner, surge: pairReplacements(pool), missing: recallMissing(pool, owner), backoff: recallBackoff(pool, owner)}
	m.count()
	return m
}

// count counts the nodes as they are paired.
func (m *nodes) count() {
	m.counts, m.outage = &nodeCounts{pool: m.pool, surge: m.surge, missing: m.missing}, outage{}
	for n := range m.pool.all {
		if s := m.counts.stateOf(n, 0); s != uncounted && s != standingBy {
			m.outage.add(n)
		}
	}
}

func (m *nodes) valid(member fleet.Object) bool { return member.(*view.Node).Valid }

// block applies the rules for nodes, in order.
func (m *nodes) block(req Request) (hold fleet.Hold, blocked bool) {
	n := req.Member.(*view.Node)
	if hold, blocked = protection(n, m.pool, req.Why); !blocked {
		hold, blocked = m.outage.partition(n, m.pool.Repair)
	}
	if !blocked {
		hold, blocked = m.surge.awaitsWork(n)
	}
	if !blocked && req.Why == fleet.DisruptionEmpty {
		hold, blocked = m.atMinimum(n)
	}
	if !blocked && m.inUse(n, req.Why) && !m.isUnlimited(req.Why) {
		hold, blocked = m.missing.unknown()
	}
	if !blocked && req.ReplaceFirst {
		hold, blocked = m.surge.awaitsReplacement(n)
	}
	return hold, blocked
}

// inUse reports whether the pool would miss a node: it is busy, or is needed for the minimum.
func (m *nodes) inUse(n *view.Node, why fleet.Disruption) bool {
	minimum := m.pool.minimum()
	return n.Workload != fleet.Idle || why != fleet.DisruptionEmpty && minimum > 0 && m.counts.census(0).count[serving] <= minimum
}

// isUnlimited reports whether it does not matter now how many nodes are missing.
func (m *nodes) isUnlimited(why fleet.Disruption) (unlimited bool) {
	for _, r := range m.owner.rules {
		switch {
		case !r.covers(why) || !r.now.inForce || !r.replacesDefault(question{}):
		case !r.asksForNoLimit():
			return false
		default:
			unlimited = true
		}
	}
	return unlimited
}

// atMinimum stops emptiness at the pool's minimum. A working node must leave that many working.
func (m *nodes) atMinimum(n *view.Node) (hold fleet.Hold, held bool) {
	count, minimum := m.counts.census(0).count, m.pool.minimum()
	have := count[serving]
	if !n.Working() {
		have += count[down]
	}
	return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonAtMinimum, Have: have, Want: minimum}}, minimum > 0 && have <= minimum
}

func (m *nodes) question(req Request) question {
	n := req.Member.(*view.Node)
	q := question{node: true, inUse: m.inUse(n, req.Why), down: !n.Working(), underway: m.counts.stateOf(n, 0) == leaving}
	if at := longDownAt(n); window.Reached(at, m.pool.now) {
		q.longDown = true
	} else {
		q.longDownAt = at
	}
	for _, r := range m.owner.rules {
		if r.covers(req.Why) && r.OneZoneAtATime {
			q.zone = n.Zone
		}
		if r.covers(req.Why) && r.now.inForce {
			q.soak = max(q.soak, r.Soak)
		}
	}
	if replacement := m.surge.replacementFor(n); req.ReplaceFirst && replacement != nil && isSoaking(replacement, q.soak, m.pool.now) {
		q.soakEnds = view.ReadySince(replacement.Node).Add(q.soak)
	}
	return q
}

func (m *nodes) tally(q question) tally { return m.counts.tally(q) }

func (m *nodes) recounted(q question) recount {
	next := recount{members: window.Earlier(q.longDownAt, m.counts.census(q.soak).changesAt)}
	if q.inUse {
		next.wanted = m.missing.nextExpiry()
	}
	return next
}

func (m *nodes) remove(req Request) {
	n := req.Member.(*view.Node)
	if replaced := n.Replacement != nil && n.Replacement.Working(); n.Joined && !req.InPlace && !replaced && m.inUse(n, req.Why) {
		m.missing.add()
	}
	m.counts.update(n, func() { n.Leaving, n.BeingDeleted = true, !req.InPlace })
	m.surge.forget(n)
	for extra := m.surge.neededExtra(); extra != nil; extra = m.surge.neededExtra() {
		m.counts.update(extra, m.surge.dropExtra)
	}
}

func (m *nodes) record(record *memory.Record) {
	record.Missing, record.Joins = m.missing.numbers(), m.backoff.joins.Numbers(m.pool.settings())
}
