package sim

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Without back-off, each waiting claim starts one failing install after another, and
// each plan reads them all, so the work grows with the cube of the time. A simulation
// stops after maxFailures in a row that each found a claim waiting for over longWait.
const (
	maxFailures = 2000
	longWait    = 48 * time.Hour
)

// cloud installs clusters, wakes them, puts them to sleep and removes them.
type cloud struct {
	world     *world
	meter     *meter
	claimants *claimants
	// working has the pools whose latest install has succeeded.
	working map[fleet.Key]bool
	// failures counts the failed installs of each pool toward maxFailures.
	failures map[fleet.Key]int
}

func newCloud(w *world, m *meter, cs *claimants) *cloud {
	return &cloud{world: w, meter: m, claimants: cs, working: make(map[fleet.Key]bool), failures: make(map[fleet.Key]int)}
}

func (cl *cloud) handleCluster(c *fleet.Cluster) {
	cl.meter.countCluster(cl.world.now, c, cl.claimants.holderOf(c).Name != "")
	switch {
	case c.Deleting():
		cl.deprovision(c)
	case !c.Installed && c.InstallStopped:
		cl.world.cancel(c.Ref())
		delete(cl.working, c.Pool)
	case !c.Installed:
		cl.install(c)
	case c.Power == fleet.Hibernating:
		cl.hibernate(c)
	case c.ObservedPower != fleet.Running:
		cl.resume(c)
	default:
		cl.world.cancel(c.Ref())
		cl.claimants.serve(c)
	}
}

func (cl *cloud) install(c *fleet.Cluster) {
	w := cl.world
	if w.inPhase(c, starting) {
		return
	}
	a := w.attempt(c.Pool, c.Version, w.draw(w.config.Install, "installs", c.Pool))
	if cl.failsByChance(c.Pool) && a.failure == nil && !a.vanishes && a.takes != never {
		a.failure, a.takes = &fleet.Failure{Class: fleet.FailureOther}, max(a.takes, shortestFailure)
	}
	pool, slot := c.Pool, fleet.Ref{Kind: fleet.KindSlot, Key: fleet.Key{Namespace: c.Pool.Namespace, Name: c.Slot}}
	slow := cl.flagIfSlow(c, a.takes)
	w.begin(c, starting, a.takes, func(ref fleet.Ref) {
		outcome := fleet.SlotFailed
		switch {
		case a.vanishes:
			w.remove(ref)
			cl.countFailure(pool)
		case a.failure != nil:
			a.failure.At = w.clock()
			edit(w, ref, unexpected, func(c *fleet.Cluster) { c.InstallStopped, c.Failure = true, a.failure })
			cl.countFailure(pool)
		default:
			outcome = fleet.SlotSucceeded
			cl.finishInstall(ref, pool, slow)
		}
		edit(w, slot, installed, func(slot *fleet.Slot) { slot.Outcome, slot.UsedAt = outcome, w.clock() })
	})
}

// flagIfSlow reports whether an install or a wake that begins now may last until the
// cluster is overdue or times out. The planner must then see it begin, to set its timer.
func (cl *cloud) flagIfSlow(c *fleet.Cluster, takes time.Duration) bool {
	w := cl.world
	pool := get[*fleet.Pool](w, fleet.KindPool, c.Pool)
	if !w.incremental || pool == nil {
		return false
	}
	allowed := view.Allowance(c, pool)
	if !c.Installed && pool.InstallTimeout > 0 {
		allowed = min(allowed, pool.InstallTimeout)
	}
	// What was under way in the starting snapshot has used up some of its time.
	slow := takes == never || takes >= allowed || w.now.Equal(w.start)
	if slow {
		w.watch(c.Ref(), unexpected)
	}
	return slow
}

func (cl *cloud) failsByChance(pool fleet.Key) bool {
	chance := float64(cl.world.config.InstallFailures)
	return chance > 0 && !cl.world.prebuilding() && cl.world.random("failures", pool).Float64() < chance
}

// finishInstall counts a pool's first success, and the first after a failure, as
// unexpected, because it may end a back-off.
func (cl *cloud) finishInstall(ref fleet.Ref, pool fleet.Key, slow bool) {
	now, kind := cl.world.clock(), unexpected
	if cl.working[pool] && !slow {
		kind = installed
	}
	edit(cl.world, ref, kind, func(c *fleet.Cluster) {
		c.Installed, c.InstalledAt, c.Failure = true, now, nil
		c.ObservedPower, c.RunningSince = fleet.Running, now
	})
	cl.working[pool] = true
	delete(cl.failures, pool)
}

func (cl *cloud) countFailure(pool fleet.Key) {
	cl.meter.countFailure(cl.world.now, pool)
	if cl.claimants.anyWaitedFor(longWait, pool) {
		cl.failures[pool]++
	}
	if cl.failures[pool] > maxFailures {
		cl.world.fail(ErrOverloaded, "more than %d installs in a row have failed in pool %q, whose claims have waited over %.0f hours",
			maxFailures, pool, longWait.Hours())
	}
}

func (cl *cloud) hibernate(c *fleet.Cluster) {
	cl.world.cancel(c.Ref())
	if c.ObservedPower != fleet.Hibernating {
		edit(cl.world, c.Ref(), expected, func(c *fleet.Cluster) {
			c.ObservedPower, c.RunningSince, c.ResumingSince = fleet.Hibernating, time.Time{}, time.Time{}
		})
	}
}

func (cl *cloud) resume(c *fleet.Cluster) {
	w := cl.world
	if w.inPhase(c, waking) {
		return
	}
	takes := w.draw(w.config.Resume, "resumes", c.Pool)
	if f := &w.config.Faults; f.StuckWakes > 0 && f.activeAt(w.now) && w.random("stuck wakes", c.Pool).Float64() < float64(f.StuckWakes) {
		takes = never
	}
	kind := woke
	if cl.flagIfSlow(c, takes) {
		kind = unexpected
	}
	w.begin(c, waking, takes, func(ref fleet.Ref) {
		edit(w, ref, kind, func(c *fleet.Cluster) { c.ObservedPower, c.RunningSince = fleet.Running, w.clock() })
	})
	if c.ObservedPower == fleet.Hibernating {
		edit(w, c.Ref(), expected, func(c *fleet.Cluster) { c.ObservedPower, c.ResumingSince = "", w.clock() })
	}
}

func (cl *cloud) deprovision(c *fleet.Cluster) {
	w := cl.world
	if w.inPhase(c, leaving) {
		return
	}
	pool := view.PoolRef(c.Pool)
	w.begin(c, leaving, w.draw(w.config.Deprovision, "deprovisions", c.Pool), func(ref fleet.Ref) {
		w.remove(ref)
		delete(cl.claimants.named, ref.Key)
		w.recheck(pool)
	})
}

// handlePool removes a deleted pool once its last cluster has gone.
func (cl *cloud) handlePool(p *fleet.Pool) {
	key := p.Key()
	cl.meter.pool(key)
	if p.Deleting() && !slices.ContainsFunc(cl.world.store.Peek().Clusters, func(c fleet.Cluster) bool { return c.Pool == key }) {
		cl.world.remove(p.Ref())
	}
}
