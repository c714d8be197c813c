package fleet

import (
	"maps"
	"time"
)

// Apply returns the snapshot as it is once the actions are carried out, in
// order. It is the definition of what each action does.
//
// It leaves s as it was and copies only the lists that it writes to. It changes
// no revision and invents no UID, and a [Delete] only marks its object as being
// deleted. An action is passed over if its object is missing, is listed twice or
// has another UID, or, for a [Create], exists already. Pending writes that are
// settled are dropped.
//
// A Create describes a cluster or a node. An object of any other kind is added
// with a fault in [Meta.Invalid], so that the next plan reports the mistake.
func Apply(s Snapshot, actions []Action) Snapshot {
	if len(actions) == 0 {
		return s
	}
	// A write that is settled must not seem outstanding again when an action undoes it.
	s.Pending = s.Outstanding()
	e := newEditor(s, len(actions), func(i int) Ref { return actions[i].Object })
	for i := range actions {
		a := &actions[i]
		switch position := e.position(a.Object); {
		case a.Kind == Create:
			if position == notListed && a.Object.Kind.known() {
				e.add(a.newObject(s.Now))
			}
		case position >= 0:
			ApplyTo(e.writable(a.Object.Kind).At(position), *a, s.Now)
		}
	}
	return e.snapshot
}

// ApplyTo is [Apply] for a store that keeps its objects one by one. It carries the
// action out on the object itself, at now, and reports whether that changed anything.
// Whatever the object points to is replaced and never edited, so it may be shared.
//
// A [Create] changes nothing, and neither does an action for another name or UID.
func ApplyTo(object Object, a Action, now time.Time) (changed bool) {
	return object.Ref() == a.Object && a.isFor(object) && a.writeTo(object, now)
}

// newObject returns what a Create makes.
func (a *Action) newObject(now time.Time) Object {
	meta := Meta{Namespace: a.Object.Namespace, Name: a.Object.Name, Created: now}
	switch a.Object.Kind {
	case KindCluster:
		return &Cluster{Meta: meta, Pool: a.Pool.Key, Power: a.Power, Version: a.Version, Slot: a.Slot, Weight: a.Weight}
	case KindNode:
		return &Node{Meta: meta, NodePool: a.Pool.Key, Version: a.Version, Zone: a.Zone, Replaces: a.Replaces.Key}
	default:
		// The action has no fields for such an object. Were it valid, planners would
		// act on its zero values, such as a pool's size of 0.
		meta.Invalid = []Fault{{
			Field: "kind", Cause: "a Create cannot describe a " + string(a.Object.Kind), Remedy: "create only clusters and nodes in a plan",
		}}
		object := a.Object.Kind.field().newObject()
		*object.Metadata() = meta
		return object
	}
}

// isFor tells the object that the action was decided on from a later one of the same name.
func (a *Action) isFor(object Object) bool {
	uid := object.Metadata().UID
	return a.UID == "" || uid == "" || a.UID == uid
}

// writeTo is [ApplyTo] for an object that is known to be the right one.
func (a *Action) writeTo(object Object, now time.Time) (changed bool) {
	if node, isNode := object.(*Node); isNode && a.Disrupts {
		changed = set(&node.Disrupting, true)
	}
	return a.writeByKind(object, now) || changed
}

func (a *Action) writeByKind(object Object, now time.Time) (changed bool) {
	meta := object.Metadata()
	switch a.Kind {
	case Delete:
		return !meta.Deleting() && set(&meta.Deleted, now)
	case SetCondition:
		i := meta.Conditions.position(a.Condition.Type)
		changed = i < 0 || !meta.Conditions[i].Equal(a.Condition)
		meta.Conditions = meta.Conditions.With(a.Condition)
		return changed
	}
	switch o := object.(type) {
	case *Cluster:
		return a.writeToCluster(o, now)
	case *Claim:
		return a.writeToClaim(o)
	case *Pool:
		return a.writeToPool(o)
	case *NodePool:
		return a.remember(&o.Memory)
	case *Placement:
		return a.remember(&o.Memory)
	}
	return false
}

func (a *Action) remember(memory *Memory) bool {
	return a.Kind == Remember && set(memory, a.Memory)
}

func (a *Action) writeToPool(p *Pool) bool {
	switch a.Kind {
	case SetCounts:
		return set(&p.Counts, a.Counts)
	case Finalize:
		return set(&p.Finalizer, false)
	default:
		return a.remember(&p.Memory)
	}
}

func (a *Action) writeToClaim(c *Claim) bool {
	switch a.Kind {
	case Assign:
		return set(&c.Cluster, a.Cluster.Key)
	case Unassign:
		return set(&c.Cluster, Key{})
	case Finalize:
		return set(&c.Finalizer, false)
	default:
		return false
	}
}

func (a *Action) writeToCluster(c *Cluster, now time.Time) bool {
	switch a.Kind {
	case Bind:
		if c.Claim == a.Claim.Key && !c.ClaimedAt.IsZero() {
			return false
		}
		c.Claim, c.ClaimedAt = a.Claim.Key, now
		return true
	case Release:
		return set(&c.Released, true)
	case SetPower:
		return set(&c.Power, a.Power)
	case SetSize, Configure:
		before := c.Sizing
		c.Sizing = &ClusterSizing{}
		if before != nil {
			*c.Sizing = *before
		}
		return a.writeToSizing(c.Sizing) || before == nil
	default:
		return false
	}
}

func (a *Action) writeToSizing(s *ClusterSizing) bool {
	if a.Kind == SetSize {
		return set(&s.Published, a.Size)
	}
	before := s.Settings
	s.Settings = make(Settings, len(before)+len(a.Set))
	maps.Copy(s.Settings, before)
	maps.Copy(s.Settings, a.Set)
	for _, name := range a.Remove {
		delete(s.Settings, name)
	}
	return set(&s.Scheduled, true) || !maps.Equal(before, s.Settings)
}

func set[T comparable](field *T, value T) (changed bool) {
	changed = *field != value
	*field = value
	return changed
}
