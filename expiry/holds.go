package expiry

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/window"
)

// concernsOneNode lists the holds that name their node. Any other keeps back a whole
// pool, and stands once with a count.
var concernsOneNode = []fleet.ReasonCode{
	fleet.ReasonWritePending, fleet.ReasonOptedOut, fleet.ReasonDrainBlocked,
	fleet.ReasonAwaitsReplacement, fleet.ReasonReplacementDown, fleet.ReasonAwaitsWork,
}

// holdTheRest says why each due node stays.
func holdTheRest(d *draft.Draft, due queue, pools []*poolPlan) {
	for t := range due.waiting {
		n := t.node
		if d.Wake(t.hold.Until); t != &n.turns[0] {
			continue
		}
		d.Wake(n.next)
		hold := n.firstLifted()
		if hold.Reason.Code != fleet.ReasonWritePending {
			hold.Until = window.Earlier(hold.Until, n.forced)
		}
		if slices.Contains(concernsOneNode, hold.Reason.Code) {
			d.Hold(hold)
		} else {
			n.plan.held = countUnder(n.plan.held, hold)
		}
	}
	for _, p := range pools {
		if slices.ContainsFunc(p.nodes, func(n *dueNode) bool { return !n.deleted }) {
			d.Wake(p.replacer.NextOutdated())
		}
		for _, hold := range p.held {
			hold.Object = p.pool.Ref()
			holdMembers(d, hold)
		}
	}
}

// firstLifted returns, of a node's holds, the one that time lifts first. An opt-out of one
// reason says little while the node is held for another.
func (n *dueNode) firstLifted() fleet.Hold {
	first := n.turns[0].hold
	for _, t := range n.turns[1:] {
		firstOptsOut, optsOut := first.Reason.Code == fleet.ReasonOptedOut, t.hold.Reason.Code == fleet.ReasonOptedOut
		sooner := !window.Earlier(first.Until, t.hold.Until).Equal(first.Until)
		if firstOptsOut && !optsOut || firstOptsOut == optsOut && sooner {
			first = t.hold
		}
	}
	return first
}

// awaits makes the replacement that this plan builds the node's only hold.
func (n *dueNode) awaits(replacement fleet.Ref) {
	for i := range n.turns {
		n.turns[i].hold.Reason = fleet.Reason{Code: fleet.ReasonAwaitsReplacement, Subject: replacement.String()}
	}
}

// countUnder adds the hold of one node to that of the others which the same thing blocks.
func countUnder(counted []fleet.Hold, hold fleet.Hold) []fleet.Hold {
	i := slices.IndexFunc(counted, func(h fleet.Hold) bool {
		return h.Reason.Code == hold.Reason.Code && h.Reason.Subject == hold.Reason.Subject
	})
	if i < 0 {
		i, counted = len(counted), append(counted, hold)
	}
	counted[i].Members = append(counted[i].Members, hold.Object)
	counted[i].Until = window.Earlier(counted[i].Until, hold.Until)
	return counted
}

// holdMembers makes one hold for all of its Members, if it has any.
func holdMembers(d *draft.Draft, hold fleet.Hold) {
	if hold.Count = len(hold.Members); hold.Count > 0 {
		d.Hold(hold)
	}
}
