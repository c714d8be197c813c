package view

import (
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/window"
)

// Pool is a pool and what belongs to it.
type Pool struct {
	*fleet.Pool
	// Valid is false for a pool that is set aside. Repeated means that another
	// has its name, so that it is not even known which has the Members.
	Valid, Repeated bool
	// Members are all its clusters, of every class.
	Members []*Cluster
	// Starting has those of them that name no claim, and are installing or waking.
	Starting []*Cluster
	// Strays are the clusters that may be its own, since their link to a pool is unreadable.
	// They count against its limits, and are not its stock.
	Strays []*Cluster
	// Waiting has the claims that count as its demand, in the order of service.
	Waiting []*Claim
	// Diverted has the claims that asked it first, and hold or wait for a cluster of a fallback.
	Diverted []*Claim
	// PassedOver is set when a claim waits on another pool because this one backs off.
	PassedOver bool
	// Stalled is how many of its standby clusters cover no claim, because claims have
	// waited too long for wakes that have no clock of their own.
	Stalled int
	// UnreadableStock is how many of its invalid clusters may be stock.
	UnreadableStock int
	// UnreadableClaims is how many invalid claims may be waiting for it.
	UnreadableClaims int
	// InFlightUntil is when the outstanding writes to its clusters and claims
	// expire, or zero if there are none.
	InFlightUntil time.Time

	// askedSince is when the oldest waiting claim that asks it was made, and lastWake when
	// it last woke a cluster for a claim that had waited too long.
	askedSince, lastWake time.Time
	// stalls is Stalled with those that are being deleted, so that a plan's deletes do not change it.
	stalls int

	// stem is empty until [Pool.NameStem] is asked.
	stem string

	counts [classes]int32
	busy   int
	// protected counts the members of each class that no plan may delete.
	protected [classes]int32
}

// PoolRef turns a link to a pool into a reference.
func PoolRef(key fleet.Key) fleet.Ref { return fleet.Ref{Kind: fleet.KindPool, Key: key} }

// Serves reports whether the pool hands clusters over and mends links. A missing pool does not.
func (p *Pool) Serves() bool { return p != nil && p.Valid && !p.Deleting() }

// Frozen reports whether the pool may neither create nor delete until its settings change.
func (p *Pool) Frozen() bool { return p.MaxConcurrent != nil && *p.MaxConcurrent == 0 }

// Count returns how many members a class has.
func (p *Pool) Count(class Class) int { return int(p.counts[class]) }

// Stock returns how many members are in stock.
func (p *Pool) Stock() int { return p.Count(Broken) + p.Count(Overdue) + p.Count(Unfit) + p.Usable() }

// Usable returns how many of them a claim could get, now or after a wake or an install.
func (p *Pool) Usable() int { return p.Count(Installing) + p.Installed() }

// Installed returns how many of them a claim could get without an install.
func (p *Pool) Installed() int { return p.Count(Ready) + p.Count(Standby) }

// Defective returns how much of the stock stays although no claim can get it.
func (p *Pool) Defective() int { return p.Count(Overdue) + p.Count(Unfit) + int(p.protected[Broken]) }

// Unremovable returns how many overdue and unfit clusters are protected from deletion.
func (p *Pool) Unremovable() int { return int(p.protected[Overdue] + p.protected[Unfit]) }

// Total returns how many clusters count against MaxSize.
func (p *Pool) Total() int { return len(p.Members) + len(p.Strays) }

// Busy returns how many clusters count against MaxConcurrent.
func (p *Pool) Busy() int { return p.busy }

// UsesSlots reports whether each new cluster needs a slot.
func (p *Pool) UsesSlots() bool { return UsesSlots(p.Pool) }

// UsesSlots reports whether each new cluster of a pool needs a slot.
func UsesSlots(pool *fleet.Pool) bool { return pool.NeedsSlot || len(pool.Inventory) > 0 }

// NewWeight returns how much of its quota a new cluster takes.
func (p *Pool) NewWeight() int64 { return Weight(p.Pool, 0) }

// WeightOf returns how much of its quota a member takes.
func (p *Pool) WeightOf(c *Cluster) int64 { return Weight(p.Pool, c.Weight) }

// Weight returns how much of its quota a cluster takes: what it was given or, failing that, what its pool gives.
func Weight(pool *fleet.Pool, given int) int64 {
	if given <= 0 {
		given = pool.Weight
	}
	return int64(min(max(given, 1), MaxWeight))
}

// OldestFirst returns the members of a class.
func (p *Pool) OldestFirst(class Class) []*Cluster {
	if p.counts[class] == 0 {
		return nil
	}
	members := make([]*Cluster, 0, p.counts[class])
	for _, c := range p.Members {
		if c.Class == class {
			members = append(members, c)
		}
	}
	slices.SortFunc(members, ByAge)
	return members
}

// BestFirst returns the members of a class in the order in which claims get them:
// the current ones before the stale and aged, and then the oldest first.
func (p *Pool) BestFirst(class Class, now time.Time) []*Cluster {
	spec := SpecOf(p.Pool)
	members := p.OldestFirst(class)
	current, outdated := members[:0], []*Cluster(nil)
	for _, c := range members {
		if due, _ := Deadlines(&c.Meta, p.Expiry); spec.StalenessOf(c.Cluster) != Current || window.Reached(due, now) {
			outdated = append(outdated, c)
		} else {
			current = append(current, c)
		}
	}
	return append(current, outdated...)
}

// Add makes a cluster that the plan creates a member.
func (p *Pool) Add(c *fleet.Cluster) *Cluster {
	member := &Cluster{Cluster: c, Owner: p, Class: Installing, New: true}
	p.Members, p.Starting = append(p.Members, member), append(p.Starting, member)
	p.count(member, 1)
	return member
}

// count adds a member to the pool's counts or, with -1, takes it out.
func (p *Pool) count(c *Cluster, n int) {
	p.counts[c.Class] += int32(n)
	if c.Busy() {
		p.busy += n
	}
	if c.Protected {
		p.protected[c.Class] += int32(n)
	}
	if c.Class == Unreadable && !c.Deleting() && !c.Released && c.Claim.Name == "" {
		p.UnreadableStock += n
	}
}

func (p *Pool) noteWrite(until time.Time) {
	if until.After(p.InFlightUntil) {
		p.InFlightUntil = until
	}
}

// Ceiling is the most clusters that a pool's MaxSize and inventory allow, or the greatest int.
func Ceiling(pool *fleet.Pool) int {
	limit := ptr.Or(pool.MaxSize, math.MaxInt)
	if UsesSlots(pool) {
		return min(limit, len(pool.Inventory))
	}
	return limit
}
