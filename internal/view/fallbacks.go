package view

import (
	"math"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// The choice of a pool for a claim with fallbacks has to come out the same once the
// plan is carried out, or one plan would undo another. So it rests only on what a plan
// can use up and never on what it can free: a deleted cluster keeps its room until it is gone.

// choosePools returns the pool that each waiting claim waits on.
func (s *Stock) choosePools(v *View) []*Pool {
	c := chooser{view: v, stock: s, slots: v.FreeSlots(), quotas: v.QuotasOf(s.Pools), now: v.Now, outlooks: make(map[*Pool]*outlook)}
	chosen := make([]*Pool, len(s.Waiting))
	var needInstall []int
	for i, claim := range s.Waiting {
		chosen[i] = c.choose(claim)
		if !c.hasOneToWake(chosen[i]) {
			needInstall = append(needInstall, i)
		}
		c.place(chosen[i])
	}
	for _, i := range needInstall {
		chosen[i] = c.stayWithBuilder(s.Waiting[i], chosen[i])
	}
	return chosen
}

// chooser places claims one by one, and keeps count of what the earlier ones will take.
type chooser struct {
	view     *View
	stock    *Stock
	slots    *Slots
	quotas   map[fleet.Key]*Quota
	now      time.Time
	outlooks map[*Pool]*outlook
}

// outlook is what one pool can do for further claims.
type outlook struct {
	// size is how many usable clusters it wants for itself, and claims how many claims are placed in it.
	// A stalled wake counts as a claim, since no other can have that cluster.
	size, claims int
	// failing is set while the pool backs off. futile is set while its controller reports an error,
	// its creates are refused, or its new clusters get stuck.
	failing, futile bool
}

func (c *chooser) outlookOf(pool *Pool) *outlook {
	if o := c.outlooks[pool]; o != nil {
		return o
	}
	// The pool planner reports a memory that is unreadable. Here it is empty.
	record, _ := memory.Read(pool.Memory)
	failures, _ := CountFailures(pool, &record, c.now)
	creates, _ := ReadCreates(pool, &record)
	target, retry := Target(pool.Pool, c.now), creates.RetryAt(pool.Pool)
	c.outlooks[pool] = &outlook{
		size: usableWanted(pool, target.Size-pool.Stalled), claims: pool.Stalled,
		failing: failures.BacksOff(pool.Pool),
		futile:  pool.ControllerError != "" || c.now.Before(retry) || pool.Stuck() >= stuckToPassOver,
	}
	if c.view.Store.NoMemory {
		c.outlooks[pool].failing = slices.ContainsFunc(pool.Members, c.isKeptAsFailed)
	}

	c.stock.noteChanges(c.now, target.Changes, retry)
	for _, member := range pool.Members {
		if member.Claim.Name == "" {
			c.stock.noteChanges(c.now, member.nextDefect(), TimeoutAt(member.Cluster, pool.Pool), c.view.KeptAsFailed(member))
		}
	}
	return c.outlooks[pool]
}

func (c *chooser) isKeptAsFailed(member *Cluster) bool {
	return c.now.Before(c.view.KeptAsFailed(member))
}

// usableWanted takes the defective clusters off a size, as they count toward it. Those past
// their hard deadline are about to be replaced.
func usableWanted(pool *Pool, size int) int {
	size -= pool.Defective()
	for _, c := range pool.Members {
		if c.Class == Unfit && c.Defect == PastDeadline && !c.Protected {
			size++
		}
	}
	return max(size, 0)
}

// choose prefers a cluster that only has to wake, and then a pool that can build. If
// there is none, the claim waits where room is most likely to come.
func (c *chooser) choose(claim *Claim) *Pool {
	for _, suits := range []func(*Pool) bool{c.hasOneToWake, c.surelyBuilds, c.canBuild, c.canBuildInTime, c.hasHeadroom} {
		if pool := c.stock.firstServing(claim, suits); pool != nil {
			c.notePassedOver(claim, pool)
			return pool
		}
	}
	return c.stock.firstServing(claim, (*Pool).Serves)
}

// notePassedOver marks the failing pools that the claim prefers to the chosen one. They
// have to probe without it, or they would never be found to work again.
func (c *chooser) notePassedOver(claim *Claim, chosen *Pool) {
	for pool := range c.stock.PoolsOf(claim) {
		if pool == chosen {
			return
		}
		pool.PassedOver = pool.PassedOver || pool.Serves() && c.outlookOf(pool).failing
	}
}

func (c *chooser) hasOneToWake(pool *Pool) bool { return pool.Installed() > c.outlookOf(pool).claims }

// canBuild reports whether the pool has an install that no earlier claim waits for, or room for one more.
func (c *chooser) canBuild(pool *Pool) bool {
	o := c.outlookOf(pool)
	return !o.failing && !o.futile && (pool.Usable() > o.claims || c.hasRoom(pool))
}

// surelyBuilds passes over a pool with an invalid cluster, which may take the place of the one for the claim.
func (c *chooser) surelyBuilds(pool *Pool) bool { return pool.UnreadableStock == 0 && c.canBuild(pool) }

// hasRoom takes MaxConcurrent as a short wait, unless overdue installs use all of it.
func (c *chooser) hasRoom(pool *Pool) bool {
	promised := c.outlookOf(pool).claims - pool.Usable()
	switch quota := c.quotas[pool.Quota]; {
	case pool.Count(Overdue) >= ptr.Or(pool.MaxConcurrent, math.MaxInt),
		pool.Total()+promised >= ptr.Or(pool.MaxSize, math.MaxInt),
		quota != nil && (!quota.Invalid.IsZero() || pool.NewWeight() > quota.Free()):
		return false
	case pool.UsesSlots():
		free, _ := c.slots.Free(pool)
		return free > 0
	default:
		return true
	}
}

// canBuildInTime reports whether only clusters that will go, or could give way, keep the pool from building.
func (c *chooser) canBuildInTime(pool *Pool) bool {
	if quota := c.quotas[pool.Quota]; quota != nil && !quota.CouldHold(pool) {
		return false
	}
	_, missing := c.slots.Free(pool)
	hasSlots := !pool.UsesSlots() || missing < len(pool.Inventory)
	o := c.outlookOf(pool)
	return hasSlots && !o.failing && !o.futile && c.hasHeadroom(pool)
}

func (c *chooser) hasHeadroom(pool *Pool) bool {
	return !pool.Frozen() && Ceiling(pool.Pool) > pool.Count(Claimed)+pool.Count(Promised)+c.outlookOf(pool).claims
}

// place counts a claim in a pool, and sets aside what a cluster for it will take.
func (c *chooser) place(pool *Pool) {
	o := c.outlookOf(pool)
	if o.claims >= pool.Usable()+pool.UnreadableStock && (!o.failing || o.claims == pool.Stalled) {
		c.setAside(pool)
	}
	o.claims++
}

func (c *chooser) setAside(pool *Pool) {
	if pool.Frozen() || pool.Total()+c.outlookOf(pool).claims-pool.Usable() >= ptr.Or(pool.MaxSize, math.MaxInt) {
		return
	}
	quota := c.quotas[pool.Quota]
	if quota != nil && !quota.CouldHold(pool) {
		return
	}
	if pool.UsesSlots() {
		if free, _ := c.slots.Free(pool); free == 0 {
			return
		}
		// A claim that could be built for at once gets the slot before one that has to wait.
		if !c.outlookOf(pool).failing && (quota == nil || pool.NewWeight() <= quota.Free()) {
			c.slots.Take(pool)
		}
	}
	if quota != nil {
		quota.Used += pool.NewWeight()
	}
}

// extra is how many clusters a pool has beyond its size and the claims placed in it.
func (c *chooser) extra(pool *Pool) int {
	o := c.outlookOf(pool)
	return pool.Usable() - o.size - o.claims
}

// stayWithBuilder moves a claim back to a pool that is building a cluster which nobody
// else wants, unless the chosen pool has built one for it too.
func (c *chooser) stayWithBuilder(claim *Claim, chosen *Pool) *Pool {
	if len(claim.Fallbacks) == 0 || c.extra(chosen) >= 0 {
		return chosen
	}
	builder := c.stock.firstServing(claim, func(pool *Pool) bool {
		// What a pool with stalled wakes builds may be a replacement for one of those.
		return c.extra(pool) > 0 && !c.outlookOf(pool).failing && pool.Stalled == 0
	})
	if builder == nil {
		return chosen
	}
	c.outlookOf(chosen).claims--
	c.outlookOf(builder).claims++
	return builder
}
