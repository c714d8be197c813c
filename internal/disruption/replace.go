package disruption

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// defaultSurge applies to drift in a pool that sets none.
const defaultSurge = 1

// Replacer is the gate's part in replacing a pool's nodes by building first.
type Replacer struct{ nodes *nodes }

// Replacer returns that of a valid node pool.
func (o *Owner) Replacer() Replacer { return Replacer{o.members.(*nodes)} }

// BuildsFirst reports whether a node that is due for a reason waits for a replacement.
// A working node that has drifted does so whatever else it is due for.
func (r Replacer) BuildsFirst(n *view.Node, reason *Reason) bool {
	switch pool := r.nodes.pool; {
	case !reason.Replaced:
		return false
	case !n.Working() && (n.Predecessor != nil || r.nodes.surge.beyondReplicas > len(r.nodes.surge.extras)):
		// The node is itself what uses up the surge, and the pool is whole without it.
		return false
	case pool.Surge != nil:
		return *pool.Surge > 0
	default:
		return reason.Why == fleet.DisruptionDrifted || n.Working() && hasOtherVersion(n.Node, pool.settings())
	}
}

// GiveUp counts a replacement that is past its [JoinDeadline] as gone. It never did any work, so no
// budget guards it. [Replacer.Recount] must follow.
func (r Replacer) GiveUp(n *view.Node) {
	r.nodes.backoff.countTimeout(n)
	n.Leaving, n.BeingDeleted = true, true
}

// Recount pairs and counts the nodes afresh, as the next plan will. Call it after a round
// of deletes, which may have left a node without its replacement or its predecessor.
func (r Replacer) Recount() {
	r.nodes.surge = pairReplacements(r.nodes.pool)
	r.nodes.count()
	r.nodes.owner.forgetVerdicts()
}

// Reserve keeps room for a node whose replacement is on its way, so that no other
// replacement is built for room that this node will take.
func (r Replacer) Reserve(req Request) {
	o := r.nodes.owner
	r.nodes.surge.reserve(req.Member.(*view.Node))
	o.reserved = o.reserved.withOneMore(o.rules, req.Why, o.gate.view.Now)
	o.forgetVerdicts()
}

// Replacing is what is done about a node that needs a replacement.
type Replacing int

const (
	// Wait means that a hold blocks it.
	Wait Replacing = iota
	// UseExtra means that a node beyond the pool's replicas will take over.
	UseExtra
	// Build means that a replacement is to be created.
	Build
)

// Admit decides whether to build a replacement for a node that has none. One is built
// only if the node could then go. Call it once all the deletes have been admitted.
func (r Replacer) Admit(req Request) (fleet.Hold, Replacing) {
	s := r.nodes.surge
	hasExtra := s.claimedExtras < len(s.extras)
	if hold, blocked := r.block(req, hasExtra); blocked {
		return holdOn(req, hold), Wait
	}
	if r.Reserve(req); hasExtra {
		s.claimedExtras++
		return fleet.Hold{}, UseExtra
	}
	r.nodes.backoff.countAttempt(req.Member.Ref(), s.joining)
	s.used++
	s.joining++
	return fleet.Hold{}, Build
}

func (r Replacer) block(req Request, hasExtra bool) (hold fleet.Hold, blocked bool) {
	o := r.nodes.owner
	req.ReplaceFirst = false
	if hold, blocked = o.block(req); !blocked && !hasExtra {
		hold, blocked = r.cannotBuild()
	}
	if blocked {
		return hold, true
	}
	q := o.questionOf(req)
	q.beforeBuilding = true
	return o.lackOfRoom(q)
}

// cannotBuild holds the building of any replacement.
func (r Replacer) cannotBuild() (hold fleet.Hold, held bool) {
	pool, s := r.nodes.pool, r.nodes.surge
	switch most := ptr.Or(pool.Surge, defaultSurge); {
	case pool.Deleting():
		return because(fleet.ReasonPoolDeleting, pool.Ref()), true
	case s.used >= most:
		return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonSurgeInUse, Have: s.used, Want: most}}, true
	default:
		return r.nodes.backoff.hold(s.joining)
	}
}

// NextOutdated returns when time next outdates one of the nodes of a pool that builds first, or zero. Even if that
// node cannot go, it can no longer replace another.
func (r Replacer) NextOutdated() (next time.Time) {
	pool := r.nodes.pool
	if !pool.usesExtras() {
		return time.Time{}
	}
	for _, n := range pool.Nodes {
		for i := range Reasons {
			if at := pool.outdatedAt(&Reasons[i], n); at.After(pool.now) {
				next = window.Earlier(next, at)
			}
		}
	}
	return next
}

// Finish ends the back-off of a pool that has nothing left to replace. Call it last.
func (r Replacer) Finish() { r.nodes.backoff.endIfIdle() }
