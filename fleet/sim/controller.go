package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

const (
	// retryAfter is how long the controller waits to plan again after a failed write.
	retryAfter = 5 * time.Second
	// maxRounds is the most plans of one group at one instant. Where nothing takes
	// time, a queue of claims needs a few for each.
	maxRounds = 10_000
)

// controller is the planner's caller. It does the duties that package fleet lists.
type controller struct {
	world *world
	meter *meter
	queue *queue
	// connection is nil without faults, and cache is nil unless lists lag.
	connection *connection
	cache      *cache

	scope   []fleet.Ref
	pending []fleet.Pending
	// group and part are the last snapshot of a group, and the last narrowed one. The next reuse their lists.
	group, part fleet.Snapshot
}

// decision is a plan with what it was made from.
type decision struct {
	seen fleet.Snapshot
	plan fleet.Plan
	// over is set once the plan is carried out. Only a late write can land after that.
	over bool
}

func newController(w *world, m *meter, scope []fleet.Ref, pending []fleet.Pending) *controller {
	f := &w.config.Faults
	unreliable := f.enabled() || w.config.Controller != nil
	// Pending writes are kept for the whole fleet, so it is then planned as a whole.
	w.incremental = w.config.Incremental && !unreliable && len(pending) == 0
	c := &controller{world: w, meter: m, queue: newQueue(w), scope: scope, pending: pending}
	w.watch = c.watch
	if unreliable {
		c.connection = newConnection(w)
	}
	if f.Lag > 0 {
		c.cache = newCache(w)
	}
	w.recur("restarts", f.RestartEvery, func(*rand.Rand) {
		c.restart()
		c.queue.addAll()
	})
	w.recur("clock", f.ClockStepEvery, func(r *rand.Rand) { c.stepClock(Uniform(-f.ClockStep, f.ClockStep).draw(r)) })
	if f.ClockStepEvery > 0 && f.Until.After(w.now) {
		w.timers.add(f.Until, func() { c.stepClock(0) })
	}
	return c
}

// watch lets the controller see a change, now or after the lag.
func (c *controller) watch(ref fleet.Ref, kind changeKind) {
	if c.cache != nil {
		c.cache.publish(ref.Kind, c.queue.addAll)
		return
	}
	c.queue.changed(ref, kind)
}

// reconcile plans the next group in the queue, and carries the plan out.
func (c *controller) reconcile() {
	if c.world.config.Controller != nil {
		c.reconcileExternal()
		return
	}
	w, g := c.world, c.queue.take()
	before := w.observed()
	d := &decision{seen: c.read(g)}
	narrowed := c.narrow(g, &d.seen)
	d.plan = w.config.Planner(d.seen)
	c.meter.countPlan(&d.plan)
	// What was left out of the snapshot stays as it was, and keeps its wake.
	var othersWake time.Time
	if narrowed {
		othersWake = g.wakeAt()
	}
	if w.incremental && (!narrowed || len(d.plan.Holds) > 0) {
		g.ignores = ignorable(&d.seen, &d.plan, w.config)
	}
	if before != nil {
		// An observer may keep what was seen.
		c.group, c.part = fleet.Snapshot{}, fleet.Snapshot{}
		w.report(before, Event{Kind: Planned, Seen: d.seen, Plan: d.plan})
	}
	err := c.execute(g, d)
	c.queue.addAt(g, window.Earlier(othersWake, c.nextWake(d.plan.WakeAt, err != nil)))
	if before != nil {
		w.report(before, Event{Kind: Executed, Seen: d.seen, Plan: d.plan, Err: err})
	}
}

// narrow cuts a group's snapshot down to what one claim concerns, and reports whether it could.
func (c *controller) narrow(g *group, seen *fleet.Snapshot) bool {
	claim := get[*fleet.Claim](c.world, fleet.KindClaim, g.onlyClaim)
	if g.onlyClaim.IsZero() || claim == nil {
		return false
	}
	if !narrowTo(claim, seen, &c.part) {
		return false
	}
	*seen = c.part
	return true
}

// nextWake returns the true time of the next plan if nothing changes, or zero for never.
func (c *controller) nextWake(asked time.Time, failed bool) (wake time.Time) {
	w := c.world
	if asked.After(w.clock()) {
		wake = asked.Add(-w.skew)
	}
	if failed {
		return window.Earlier(wake, w.now.Add(retryAfter))
	}
	return wake
}

// read returns the snapshot of a group that the controller sees now.
func (c *controller) read(g *group) fleet.Snapshot {
	var seen fleet.Snapshot
	if c.cache != nil {
		seen = c.cache.lists
	} else {
		seen = c.queue.groups.snapshot(g, &c.group)
	}
	if c.scope != nil {
		seen.Scope = c.scope
	}
	seen.Now, seen.Pending = c.world.clock(), c.pending
	c.pending = seen.Outstanding()
	seen.Pending = c.pending
	return seen
}

func (c *controller) execute(g *group, d *decision) error {
	w := c.world
	if len(d.plan.Actions) == 0 {
		return nil
	}
	if g.countRound(w.now) > maxRounds {
		w.fail(ErrRestless, "%d plans in a row have actions, the last %q", maxRounds, d.plan.Actions[0])
	}
	if creates := countCreates(d.plan.Actions); creates > 0 {
		w.checkRoom(creates)
	}
	// A planner need not date its plan, and Execute dates the pending writes by it.
	d.plan.Now = d.seen.Now
	sent, err := fleet.Execute(d.plan, func(a fleet.Action) (fleet.Revision, error) {
		switch {
		case w.err != nil:
			return "", fleet.ErrRefused
		case c.connection != nil:
			return c.send(a, d)
		}
		return c.write(&a, d)
	})
	d.over = true
	if err != nil {
		g.ignores = 0
	}
	// Without faults, the next snapshot is sure to show every write.
	if c.connection != nil {
		c.keep(sent)
		// A controller that crashed plans when a retry would, so that time passes if it always does.
		if c.connection.crashed {
			c.restart()
		}
	}
	return err
}

func countCreates(actions []fleet.Action) (n int) {
	for i := range actions {
		if actions[i].Kind == fleet.Create {
			n++
		}
	}
	return n
}

func (c *controller) send(a fleet.Action, d *decision) (fleet.Revision, error) {
	return c.connection.send(func() (fleet.Revision, error) {
		if !d.over {
			c.meetRival(&a)
		}
		return c.write(&a, d)
	})
}

// write is an action reaching the store.
func (c *controller) write(a *fleet.Action, d *decision) (fleet.Revision, error) {
	w := c.world
	before, changes := w.observed(), w.store.Changes()
	revision, err := w.store.Write(*a, d.plan.Now)
	if w.store.Changes() != changes {
		w.notify(a.Object, expected)
		c.countWrite(a)
	}
	if before != nil {
		w.report(before, Event{Kind: Wrote, Seen: d.seen, Plan: d.plan, Object: a.Object, Action: *a, Late: d.over, Err: err})
	}
	return revision, err
}

func (c *controller) countWrite(a *fleet.Action) {
	if a.Kind != fleet.Create && a.Kind != fleet.SetPower {
		return
	}
	if cluster := get[*fleet.Cluster](c.world, a.Object.Kind, a.Object.Key); cluster != nil {
		c.meter.countWrite(c.world.now, cluster.Pool, a.Kind)
	}
}

// keep adds to the pending writes. They last longer where lists lag for so long
// that a late write could expire before it shows.
func (c *controller) keep(sent []fleet.Pending) {
	for i := range sent {
		sent[i].Expires = sent[i].Expires.Add(max(0, latestLanding+c.world.config.Faults.Lag-fleet.PendingFor))
	}
	c.pending = slices.Concat(c.pending, sent)
}

// catchUp lands the late writes and brings the controller's lists up to date.
func (c *controller) catchUp() {
	c.connection.flush()
	if c.cache != nil {
		c.cache.refresh()
	}
}

// restart takes no time, and loses the pending writes.
func (c *controller) restart() {
	c.catchUp()
	c.pending, c.connection.crashed = nil, false
	if external := c.world.config.Controller; external != nil {
		external.Restart()
	}
}

// stepClock treats a step forward as time that has passed for the writes under
// way. Otherwise it would expire them while they can still land, which no planner can allow for.
func (c *controller) stepClock(skew time.Duration) {
	w := c.world
	if skew > w.skew {
		c.catchUp()
	}
	w.skew = skew
	w.store.SetNow(w.now.Add(skew))
	c.queue.addAll()
}
