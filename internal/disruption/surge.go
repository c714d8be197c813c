package disruption

import (
	"cmp"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// surge is the replacements of a node pool.
type surge struct {
	pool *nodePool
	// used counts the nodes that exist beyond the pool's own.
	used int
	// staying counts the nodes that are not leaving, but for the replacements that have yet to join.
	staying int
	// joining counts the replacements that have yet to join.
	joining int
	// handedOver counts the nodes that are leaving and have a working replacement.
	handedOver int

	// extras has the current nodes beyond the pool's replicas that count as replacements
	// without saying so, those furthest from being ready first. The last is used first.
	extras  []*view.Node
	isExtra map[*view.Node]bool
	// beyondReplicas is how many extras the pool can have, and unpaired has the nodes that could use one.
	beyondReplicas int
	unpaired       map[*view.Node]bool
	// claimedExtras is how many of the extras a node is waiting for.
	claimedExtras int

	// reserved counts the nodes whose replacements are on their way, and reservedZones has their zones.
	reserved      int
	reservedZones zones
}

// pairReplacements links each replacement with its predecessor, while that is outdated or leaving.
func pairReplacements(pool *nodePool) *surge {
	s := &surge{pool: pool}
	var replacements []*view.Node
	for _, n := range s.pool.Nodes {
		n.Replacement, n.Predecessor = nil, nil
		if !n.Leaving && !isJoiningReplacement(n) {
			s.staying++
		}
		if n.Replaces.Name != "" && n.Readable {
			replacements = append(replacements, n)
		}
	}
	if len(replacements) > 0 {
		byKey := pool.byKey()
		slices.SortFunc(replacements, func(a, b *view.Node) int { return a.CompareAge(&b.Meta) })
		for _, n := range replacements {
			s.pair(byKey[n.Replaces], n)
		}
	}
	s.used += len(s.pool.ownerless)
	if s.pool.hasReplicas() {
		s.used = max(s.used, len(s.pool.Nodes)+len(s.pool.ownerless)-s.pool.Replicas)
		s.findExtras()
	}
	return s
}

// isLaterNamesake needs both times, so that a node whose replacement is undated still waits for it.
func isLaterNamesake(old, replacement *view.Node) bool {
	return old.Readable && !replacement.Created.IsZero() && old.Created.After(replacement.Created)
}

// pair passes over a node that took the predecessor's name later, and over a second
// replacement. One that has joined for a node which is no longer due is an ordinary node.
func (s *surge) pair(old, replacement *view.Node) {
	if !replacement.Joined && !replacement.Leaving {
		s.joining++
	}
	if old == nil || old == replacement || isLaterNamesake(old, replacement) || s.isLent(old, replacement) {
		return
	}
	needed := old.Leaving || s.pool.isOutdated(old) || !s.pool.canJudge(old)
	if needed || !replacement.Joined {
		s.used++
	}
	if !needed || replacement.Leaving || old.Replacement != nil || old.Predecessor == replacement {
		return
	}
	if replacement.Predecessor = old; old.Readable {
		old.Replacement = replacement
	}
	if old.Leaving && replacement.Working() {
		s.handedOver++
	}
}

func isJoiningReplacement(n *view.Node) bool { return !n.Joined && n.Replaces.Name != "" }

// isLent reports whether a working replacement is free to stand in for another node,
// because its own cannot go. If the pool then has no node beyond its replicas, it has done so.
func (s *surge) isLent(old, replacement *view.Node) bool {
	if !s.pool.hasReplicas() || !replacement.Working() || !old.Valid || old.Leaving {
		return false
	}
	return s.staying <= s.pool.Replicas || !s.pool.isOutdated(replacement) && s.pool.isKept(old)
}

// findExtras lets the current nodes beyond the pool's replicas count as replacements, so
// that one which the pool's own controller made, or whose link was lost, is used too.
func (s *surge) findExtras() {
	if !s.pool.usesExtras() {
		return
	}
	s.beyondReplicas, s.unpaired = -s.pool.Replicas, make(map[*view.Node]bool)
	for _, n := range s.pool.Nodes {
		// A replacement that is joining takes the place of its own node, and of no other.
		standsIn := n.Predecessor != nil && !n.Predecessor.Leaving && !n.Predecessor.Terminating
		if !n.Readable || n.Leaving || n.Terminating || n.Replacement != nil || isJoiningReplacement(n) && !standsIn {
			continue
		}
		s.beyondReplicas++
		switch {
		case s.pool.isOutdated(n):
			s.unpaired[n] = true
		case (s.pool.canJudge(n) || !n.Working()) && n.Predecessor == nil && !n.Drifted:
			// One that may be outdated replaces no node, but is waited for while it is not ready.
			s.extras = append(s.extras, n)
		}
	}
	slices.SortFunc(s.extras, furthestFromReady)
	s.extras = s.extras[:s.mostExtras()]
	s.isExtra = make(map[*view.Node]bool, len(s.extras))
	for _, n := range s.extras {
		s.isExtra[n] = true
	}
}

func furthestFromReady(a, b *view.Node) int {
	switch {
	case a.Working() == b.Working():
		return cmp.Or(view.ReadySince(b.Node).Compare(view.ReadySince(a.Node)), b.CompareAge(&a.Meta))
	case b.Working():
		return -1
	default:
		return 1
	}
}

func (s *surge) mostExtras() int {
	return max(0, min(len(s.extras), s.beyondReplicas, len(s.unpaired)))
}

// forget takes a node that leaves out of the pairing.
func (s *surge) forget(n *view.Node) {
	switch {
	case n.Replacement == nil:
		s.beyondReplicas--
		delete(s.unpaired, n)
		if s.isExtra[n] {
			s.extras = slices.DeleteFunc(s.extras, func(extra *view.Node) bool { return extra == n })
		}
	case n.Replacement.Working():
		s.handedOver++
	}
	if old := n.Predecessor; old != nil {
		old.Replacement = nil
		s.beyondReplicas++
	}
}

// neededExtra returns an extra that the pool has come to need for its replicas, or nil.
func (s *surge) neededExtra() *view.Node {
	if len(s.extras) > s.mostExtras() {
		return s.extras[len(s.extras)-1]
	}
	return nil
}

// dropExtra makes an ordinary node of that one.
func (s *surge) dropExtra() {
	last := len(s.extras) - 1
	delete(s.isExtra, s.extras[last])
	s.extras = s.extras[:last]
}

func (s *surge) reserve(n *view.Node) {
	if s.reserved++; s.reservedZones == nil {
		s.reservedZones = make(zones)
	}
	s.reservedZones.add(n.Zone, 1)
}

// replacementFor returns the node that would take over if this one went now, or nil.
func (s *surge) replacementFor(n *view.Node) *view.Node {
	if extras := s.extras; n.Replacement == nil && len(extras) > 0 {
		return extras[len(extras)-1]
	}
	return n.Replacement
}

// awaitsWork holds a replacement for as long as the node that it replaces is there,
// unless it does not work itself.
func (s *surge) awaitsWork(n *view.Node) (hold fleet.Hold, held bool) {
	switch {
	case !n.Working():
		return fleet.Hold{}, false
	case n.Predecessor != nil:
		return because(fleet.ReasonAwaitsWork, n.Predecessor.Ref()), true
	default:
		return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonAwaitsWork, Subject: "an outdated node"}}, s.isExtra[n]
	}
}

// awaitsReplacement holds a node until its replacement works.
func (s *surge) awaitsReplacement(n *view.Node) (hold fleet.Hold, held bool) {
	switch replacement := s.replacementFor(n); {
	case replacement == nil:
		return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonAwaitsReplacement}}, true
	case replacement.Working() && replacement.Valid && !replacement.Terminating:
		return fleet.Hold{}, false
	case replacement.Readable && replacement.Joined && !replacement.Ready:
		return because(fleet.ReasonReplacementDown, replacement.Ref()), true
	default:
		return because(fleet.ReasonAwaitsReplacement, replacement.Ref()), true
	}
}
