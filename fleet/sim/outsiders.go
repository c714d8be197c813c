package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

// pick returns any object of one of the kinds, or of any kind if none is given. It may be nil.
func (s *Simulator) pick(r *rand.Rand, kinds ...fleet.Kind) (picked fleet.Object) {
	n := 0
	for object := range store.Objects(s.store.Peek()) {
		if len(kinds) > 0 && !slices.Contains(kinds, object.Ref().Kind) {
			continue
		}
		if n++; r.IntN(n) == 0 {
			picked = object
		}
	}
	return picked
}

func (s *Simulator) deleteAny(r *rand.Rand) {
	if object := s.pick(r, fleet.KindCluster, fleet.KindClaim, fleet.KindNode, fleet.KindBinding); object != nil {
		s.Delete(object.Ref())
	}
}

// editAny keeps a valid object valid.
func (s *Simulator) editAny(r *rand.Rand) {
	object := s.pick(r)
	if object == nil {
		return
	}
	edit(s, object.Ref(), func(object fleet.Object) {
		switch o := object.(type) {
		case *fleet.Pool:
			s.editPool(r, o)
		case *fleet.Cluster:
			o.Power = []fleet.Power{fleet.Running, fleet.Hibernating}[r.IntN(2)]
			if o.Claim.Name != "" {
				// Nobody would wake it, and its claim would wait for good.
				o.Power = fleet.Running
			}
		case *fleet.Claim:
			if o.Lifetime > 0 && o.Lifetime < MaxSpan {
				o.Lifetime += time.Hour
			}
		case *fleet.Node:
			if o.Ready {
				o.Ready, o.DownSince = false, s.clock()
			}
		case *fleet.Binding:
			o.Available = false
		}
	})
}

func (s *Simulator) editPool(r *rand.Rand, p *fleet.Pool) {
	nudge := func(n int) int { return min(max(n+r.IntN(3)-1, 0), fleet.MaxPoolSize) }
	switch r.IntN(3) {
	case 0:
		p.Size = nudge(p.Size)
	case 1:
		p.RunningCount = nudge(p.RunningCount)
	default:
		p.Version = s.newName("version")
	}
	if p.CannotHibernate {
		p.RunningCount = p.Size
	}
}

func (s *Simulator) noteVanished(ref fleet.Ref) {
	if ref.Kind == fleet.KindClaim {
		s.vanished = ref.Key
	}
}

// reuseAny brings back a claim's name only once its finalizer has let it go.
func (s *Simulator) reuseAny(r *rand.Rand) {
	claim := fleet.Claim{Meta: fleet.Meta{Namespace: s.vanished.Namespace, Name: s.vanished.Name}, Finalizer: true}
	if pool := s.pick(r, fleet.KindPool); pool != nil && claim.Name != "" && s.store.Get(claim.Ref()) == nil && r.IntN(2) == 0 {
		claim.Pool = pool.Ref().Key
		s.Put(&claim)
		return
	}
	object := s.pick(r, fleet.KindPool, fleet.KindNodePool, fleet.KindPlacement, fleet.KindNode, fleet.KindBinding)
	if object == nil || object.Metadata().Deleting() {
		return
	}
	edit(s, object.Ref(), func(object fleet.Object) {
		meta := object.Metadata()
		meta.UID, meta.Created, meta.Conditions = fleet.UID(s.newName("reused")), s.clock(), nil
		forgetStatus(object)
	})
}

// forgetStatus leaves what a person would write, applying the object anew.
func forgetStatus(object fleet.Object) {
	switch o := object.(type) {
	case *fleet.Pool:
		o.Memory, o.Counts = "", fleet.Counts{}
	case *fleet.NodePool:
		o.Memory = ""
	case *fleet.Placement:
		o.Memory = ""
	case *fleet.Node:
		*o = fleet.Node{Meta: o.Meta, NodePool: o.NodePool, Workload: fleet.Busy}
	case *fleet.Binding:
		o.Available = false
	}
}
