package sim

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// group is a set of owners that must be planned together, with their objects.
type group struct {
	// members also has the owners, quotas and slots that are linked to and missing.
	members []fleet.Ref
	// merged says that another group has taken the members over.
	merged bool

	// The rest is the queue's.
	queued bool
	wake   *timer
	// ignores has the kinds of change that are no reason to plan it.
	ignores changeKind
	// onlyClaim, unless zero, says that it is queued only because that claim has come
	// or gone, and that its last plan held nothing back.
	onlyClaim fleet.Key
	// rounds counts the plans with actions that were made at roundsAt.
	rounds   int
	roundsAt time.Time
}

// wakeAt returns when the group is to be planned if nothing changes, or zero.
func (g *group) wakeAt() time.Time {
	if g.wake == nil || g.wake.fire == nil {
		return time.Time{}
	}
	return g.wake.at
}

// retire ends a group, and returns its members.
func (g *group) retire() []fleet.Ref {
	members := g.members
	g.wake.stop()
	g.members, g.merged = nil, true
	return members
}

func (g *group) countRound(now time.Time) int {
	if !now.Equal(g.roundsAt) {
		g.rounds, g.roundsAt = 0, now
	}
	g.rounds++
	return g.rounds
}

// groups divides a fleet into groups. Objects that link to each other are in one
// group, and a group is never split again. Where it cannot tell which owners an
// object concerns, it makes the whole fleet one group.
type groups struct {
	store *store.Store
	all   []*group
	// places is nil once the whole fleet is one group.
	places map[fleet.Ref]place
	// budgets lists the budgets that guard each owner. A budget is in no group, and
	// is shown to each that it guards.
	budgets map[fleet.Ref][]fleet.Ref
}

// place is a position in the members of a group.
type place struct {
	group    *group
	position int
}

func newGroups(st *store.Store, divide bool) *groups {
	gs := &groups{store: st, places: make(map[fleet.Ref]place), budgets: make(map[fleet.Ref][]fleet.Ref)}
	if !divide || !gs.fileAll() || len(gs.all) <= 1 {
		gs.unite()
	}
	return gs
}

// fileAll reports false if some object cannot be filed.
func (gs *groups) fileAll() bool {
	for object := range gs.store.Peek().Objects() {
		budget, isBudget := object.(*fleet.Budget)
		switch repeated := gs.store.Get(object.Ref()) != object; {
		case repeated, isBudget && !gs.fileBudget(budget), !isBudget && gs.file(object) == nil:
			return false
		}
	}
	gs.all = slices.DeleteFunc(gs.all, func(g *group) bool { return g.merged })
	return true
}

// fileBudget refuses a budget with a guard that matches nothing, as that may close any owner of a similar name.
func (gs *groups) fileBudget(b *fleet.Budget) bool {
	for _, owner := range b.Guards {
		if gs.store.Get(owner) == nil || !view.OwnsMembers(owner.Kind) {
			return false
		}
		gs.budgets[owner] = append(gs.budgets[owner], b.Ref())
		if b.Together {
			gs.join(gs.groupOf(b.Guards[0]), owner)
		}
	}
	return len(b.Guards) > 0
}

// update files an object that has changed, and returns its group.
func (gs *groups) update(ref fleet.Ref) (g *group) {
	if gs.places == nil {
		return gs.all[0]
	}
	switch object := gs.store.Get(ref); {
	case ref.Kind == fleet.KindBudget || ref.Kind == fleet.KindSizing:
	case object != nil:
		g = gs.file(object)
	case gs.budgets[ref] == nil:
		g = gs.drop(ref)
	}
	if g == nil {
		return gs.unite()
	}
	return g
}

// file puts an object into one group with all that it links to. It returns nil if
// it is not known which owner the object belongs to.
func (gs *groups) file(object fleet.Object) *group {
	owner := view.OwnerOf(object)
	if owner.Name == "" || needsOwner(owner.Kind) || owner != object.Ref() && len(object.Metadata().Invalid) > 0 {
		return nil
	}
	g := gs.join(gs.groupOf(owner), object.Ref())
	for _, link := range gs.links(object) {
		g = gs.join(g, link)
	}
	return g
}

// drop returns the group of an object that has vanished. What others may still link to keeps its place.
func (gs *groups) drop(ref fleet.Ref) *group {
	g := gs.groupOf(ref)
	if view.OwnsMembers(ref.Kind) || ref.Kind == fleet.KindQuota || ref.Kind == fleet.KindSlot {
		return g
	}
	at, last := gs.places[ref], g.members[len(g.members)-1]
	g.members[at.position], gs.places[last] = last, at
	g.members = g.members[:len(g.members)-1]
	delete(gs.places, ref)
	return g
}

func (gs *groups) groupOf(ref fleet.Ref) *group {
	if at, found := gs.places[ref]; found {
		return at.group
	}
	g := &group{}
	gs.all = append(gs.all, g)
	return gs.join(g, ref)
}

// join adds an object to a group, with the group that it is in, and returns the group that has both.
func (gs *groups) join(g *group, ref fleet.Ref) *group {
	other := gs.places[ref].group
	if other == g {
		return g
	}
	newcomers := []fleet.Ref{ref}
	if other != nil {
		if len(other.members) > len(g.members) {
			g, other = other, g
		}
		newcomers, g.ignores = other.retire(), 0
	}
	for _, newcomer := range newcomers {
		gs.places[newcomer] = place{g, len(g.members)}
		g.members = append(g.members, newcomer)
	}
	return g
}

func (gs *groups) unite() *group {
	for _, g := range gs.all {
		g.retire()
	}
	gs.all, gs.places = []*group{{}}, nil
	return gs.all[0]
}

// snapshot returns the objects of a group, with its owners as the scope. It may overwrite the lists of s for that.
func (gs *groups) snapshot(g *group, s *fleet.Snapshot) fleet.Snapshot {
	whole := gs.store.Peek()
	if gs.places == nil {
		return *whole
	}
	empty(s)
	s.Store = whole.Store
	var budgets []fleet.Ref
	for _, ref := range g.members {
		object := gs.store.Get(ref)
		if object != nil {
			appendObject(s.List(ref.Kind), object)
		}
		if view.OwnsMembers(ref.Kind) || ref.Kind == fleet.KindCluster && object != nil && view.OwnerOf(object) == ref {
			s.Scope, budgets = append(s.Scope, ref), append(budgets, gs.budgets[ref]...)
		}
	}
	slices.SortFunc(budgets, fleet.Ref.Compare)
	for _, ref := range slices.Compact(budgets) {
		appendObject(s.List(ref.Kind), gs.store.Get(ref))
	}
	return *s
}

// empty takes every object out of a snapshot, and keeps the room that its lists have.
func empty(s *fleet.Snapshot) {
	for _, kind := range fleet.Kinds() {
		list := s.List(kind)
		list.Replace(0, list.Len())
	}
	s.Scope = nil
}

func appendObject(list fleet.List, object fleet.Object) { list.Replace(list.Len(), list.Len(), object) }
