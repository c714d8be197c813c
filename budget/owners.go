package budget

import (
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/ledger"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// owners is the pools, node pools and placements of a snapshot, and their members.
type owners struct {
	byRef   map[fleet.Ref]*owner
	members map[fleet.Ref]member
}

type owner struct {
	ref fleet.Ref
	// invalid says that nothing else is known of it.
	invalid bool
	till    ledger.Till
	tally   ledger.Tally
}

type member struct {
	meta     *fleet.Meta
	owner    fleet.Ref
	standing ledger.Standing
	sound    bool
	health   ledger.Health
}

// newOwners leaves out the owners that are out of scope.
func newOwners(d *draft.Draft) *owners {
	all := &owners{byRef: make(map[fleet.Ref]*owner), members: make(map[fleet.Ref]member)}
	addOwners(all, d, fleet.KindPool, d.Pools, func(p *fleet.Pool) (ledger.Tally, fleet.Memory, bool) {
		return ledger.Tally{Desired: p.Size}, p.Memory, p.Size >= 0
	})
	addOwners(all, d, fleet.KindNodePool, d.NodePools, func(p *fleet.NodePool) (ledger.Tally, fleet.Memory, bool) {
		return ledger.ForNodePool(p), p.Memory, p.Replicas >= 0
	})
	addOwners(all, d, fleet.KindPlacement, d.Placements, func(p *fleet.Placement) (ledger.Tally, fleet.Memory, bool) {
		return ledger.ForPlacement(p), p.Memory, p.Policy != fleet.PickN || p.Desired != nil && *p.Desired >= 0
	})
	addMembers(all, d.Clusters, func(c *fleet.Cluster, sound bool) member {
		if c.Claim.Name != "" {
			return member{}
		}
		return member{owner: fleet.Ref{Kind: fleet.KindPool, Key: c.Pool}, standing: ledger.OfCluster(c, sound)}
	})
	addMembers(all, d.Nodes, func(n *fleet.Node, sound bool) member {
		return member{owner: fleet.Ref{Kind: fleet.KindNodePool, Key: n.NodePool}, standing: ledger.OfNode(n, sound)}
	})
	addMembers(all, d.Bindings, func(b *fleet.Binding, sound bool) member {
		m := member{owner: fleet.Ref{Kind: fleet.KindPlacement, Key: b.Placement}, standing: ledger.OfBinding(b, sound)}
		if !b.Available {
			m.health = ledger.UnavailableBinding
		}
		return m
	})
	return all
}

func addOwners[T any, P roster.Pointer[T]](all *owners, d *draft.Draft, kind fleet.Kind, list []T, read func(P) (ledger.Tally, fleet.Memory, bool)) {
	book, objects := ledger.Open(d, kind), roster.Of[T, P](list)
	for i := range list {
		object := P(&list[i])
		switch tally, stored, valid := read(object); {
		case !d.InScope(object.Ref()):
		case !valid || objects.Faults(i) != nil:
			all.byRef[object.Ref()] = &owner{ref: object.Ref(), invalid: true}
		default:
			all.byRef[object.Ref()] = &owner{ref: object.Ref(), till: book.Till(d, object, stored), tally: tally}
		}
	}
}

func addMembers[T any, P roster.Pointer[T]](all *owners, list []T, read func(object P, sound bool) member) {
	objects := roster.Of[T, P](list)
	for i := range list {
		sound := objects.Faults(i) == nil
		m := read(&list[i], sound)
		if m.meta, m.sound = P(&list[i]).Metadata(), sound; m.owner.Name != "" || !sound {
			all.members[P(&list[i]).Ref()] = m
		}
		if o := all.byRef[m.owner]; o != nil {
			o.tally.Add(m.standing)
		}
	}
}

// disrupt spends the room for deleting an object, or holds it. The owner is nil unless it pays.
func (all *owners) disrupt(d *draft.Draft, object fleet.Ref, why fleet.Disruption) (payer *owner, fits bool) {
	m, isMember := all.members[object]
	o, req := all.byRef[m.owner], ledger.Request{Why: why, Health: m.health}
	hold := fleet.Hold{Object: object, Wanted: fleet.Delete}
	switch {
	case !isMember:
		return nil, true
	case !m.sound:
		hold.Reason = fleet.Reason{Code: fleet.ReasonInvalid, Subject: object.String()}
	case d.InFlight(object):
		hold.Reason.Code, hold.Until = fleet.ReasonWritePending, d.InFlightUntil(object)
	case m.standing == ledger.Deleting:
		return nil, true
	case o == nil:
		hold.Reason = fleet.Reason{Code: fleet.ReasonOwnerUnknown, Subject: m.owner.String()}
	case o.invalid:
		hold.Reason = fleet.Reason{Code: fleet.ReasonInvalid, Subject: m.owner.String()}
	case !o.till.Fits(o.till.For(m.meta, req), o.tally):
		v := o.till.Verdict(o.till.For(m.meta, req), o.tally)
		hold.Reason, hold.Until = v.Reason, v.Until
	default:
		o.till.Spend(m.meta, why)
		o.tally.Delete(m.standing)
		m.standing = ledger.Deleting
		all.members[object] = m
		return o, true
	}
	d.Hold(hold)
	return nil, false
}
