package sim

import "github.com/fleetplan/fleetplan/fleet"

func (s *Simulator) tendBinding(b *fleet.Binding) {
	switch {
	case b.Deleting():
		s.drainBinding(b)
	case b.Available || b.Failed || b.ReportOnly:
		s.rest(b.Ref())
	case s.entering(b, starting):
		s.begin(b, starting, s.config.Join.draw(s.joins), func(ref fleet.Ref) {
			edit(s, ref, func(b *fleet.Binding) { b.Placed, b.Available = true, true })
		})
	}
}

func (s *Simulator) drainBinding(b *fleet.Binding) {
	if !s.entering(b, leaving) {
		return
	}
	placement, cluster := b.Placement, b.Cluster
	s.begin(b, leaving, s.config.Drain.draw(s.drains), func(ref fleet.Ref) {
		s.remove(ref)
		s.reschedule(placement, cluster, ref.Namespace)
	})
}

// reschedule replaces the binding that a placement has lost on a cluster.
func (s *Simulator) reschedule(placement, cluster fleet.Key, namespace string) {
	p := get[*fleet.Placement](s, fleet.KindPlacement, placement)
	if p == nil || p.Deleting() {
		return
	}
	if p.Policy == fleet.PickN {
		if p.Desired == nil || s.countBindings(placement) >= *p.Desired {
			return
		}
		cluster.Name = s.newName("cluster")
	}
	s.Put(&fleet.Binding{
		Meta:      fleet.Meta{Namespace: namespace, Name: s.newName(placement.Name)},
		Placement: placement, Cluster: cluster, Placed: true,
	})
}

func (s *Simulator) countBindings(placement fleet.Key) (n int) {
	bindings := s.store.Peek().Bindings
	for i := range bindings {
		if bindings[i].Placement == placement && !bindings[i].Deleting() {
			n++
		}
	}
	return n
}
