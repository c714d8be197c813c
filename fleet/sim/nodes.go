package sim

import (
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// failedNodeStays is how long a health check leaves a failed node before it deletes it.
const failedNodeStays = 10 * time.Minute

func (s *Simulator) tendNode(n *fleet.Node) {
	pool := fleet.Ref{Kind: fleet.KindNodePool, Key: n.NodePool}
	switch {
	case n.Deleting():
		s.drainNode(n)
	case n.Joined && n.Ready:
		s.rest(n.Ref())
	case n.Failure == nil:
		s.launch(n)
	case s.entering(n, failed):
		s.begin(n, failed, failedNodeStays, s.Delete)
	}
	// Counting a pool's nodes reads them all, so it is done once for a run of changes.
	if !slices.Contains(s.touched[s.tended+1:], pool) {
		s.touched = append(s.touched, pool)
	}
}

// launch brings up a new node, or one that has stopped being ready.
func (s *Simulator) launch(n *fleet.Node) {
	if !s.entering(n, starting) {
		return
	}
	failure, takes := s.attempt(n.NodePool, "", s.config.Join.draw(s.joins))
	s.begin(n, starting, takes, func(ref fleet.Ref) {
		edit(s, ref, func(n *fleet.Node) {
			if failure != nil {
				failure.At, n.Failure = s.clock(), failure
				return
			}
			n.Joined, n.Ready, n.ReadySince = true, true, s.clock()
		})
	})
}

// drainNode starts a replacement at once if the node has work that must move.
func (s *Simulator) drainNode(n *fleet.Node) {
	if !s.entering(n, leaving) {
		return
	}
	s.begin(n, leaving, s.config.Drain.draw(s.drains), s.remove)
	if p := get[*fleet.NodePool](s, fleet.KindNodePool, n.NodePool); p != nil && n.Workload != fleet.Idle {
		if _, most := wantedNodes(p); len(s.members(p)) < most {
			s.addNode(p.Key())
		}
	}
}

func (s *Simulator) tendNodePool(p *fleet.NodePool) {
	ref, members := p.Ref(), s.members(p)
	least, most := wantedNodes(p)
	observed, deleting := p.ObservedReplicas, p.Deleting()
	for n := len(members); n < least && s.err == nil; n++ {
		s.addNode(ref.Key)
	}
	for _, surplus := range members[min(most, len(members)):] {
		s.Delete(surplus)
	}
	switch count := max(least, min(most, len(members))); {
	case deleting:
		s.remove(ref)
	case count != observed:
		edit(s, ref, func(p *fleet.NodePool) { p.ObservedReplicas = count })
	}
}

// wantedNodes returns the range in which a pool's own controller keeps it.
func wantedNodes(p *fleet.NodePool) (least, most int) {
	switch {
	case p.Deleting():
		return 0, 0
	case p.Autoscaling != nil:
		least, most = p.Autoscaling.Min, p.Autoscaling.Max
	case p.Replicas == 0 && p.Progress.Off:
		least, most = 0, math.MaxInt
	default:
		least, most = p.Replicas, p.Replicas
	}
	if least < 0 || most < least || len(p.Invalid) > 0 {
		return 0, math.MaxInt
	}
	return least, most
}

// members returns a pool's nodes that are not being deleted, in the order of their making.
func (s *Simulator) members(p *fleet.NodePool) []fleet.Ref {
	var members []fleet.Ref
	nodes := s.store.Peek().Nodes
	for i := range nodes {
		if n := &nodes[i]; n.NodePool == p.Key() && !n.Deleting() {
			members = append(members, n.Ref())
		}
	}
	return members
}

func (s *Simulator) addNode(pool fleet.Key) {
	s.Put(&fleet.Node{Meta: fleet.Meta{Namespace: pool.Namespace, Name: s.newName(pool.Name)}, NodePool: pool, Workload: fleet.Busy})
}
