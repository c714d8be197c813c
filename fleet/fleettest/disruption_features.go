package fleettest

import (
	"fmt"
	"time"

	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// Nodes is a [Feature]: one or two node pools with a maximum age, an idle delay or
// both, whose nodes are busy or idle, and ready, down, joining or being deleted.
func Nodes(t *rapid.T, s *fleet.Snapshot) {
	for _, pool := range several(t, "nodePools", 1, 2, drawExpiringPool) {
		identify(&pool.Meta, "", "general", len(s.NodePools))
		s.NodePools = append(s.NodePools, pool)
		for _, n := range several(t, "nodes", 0, 6, func(t *rapid.T) fleet.Node { return drawAgeingNode(t, s.Now) }) {
			identify(&n.Meta, "", "node", len(s.Nodes))
			if n.NodePool = pool.Key(); pool.Expiry.MaxAge != nil && eighth(t, "ownMaxAge") {
				n.MaxAge = ptr.To(2 * time.Hour)
			}
			s.Nodes = append(s.Nodes, n)
		}
	}
}

func drawExpiringPool(t *rapid.T) fleet.NodePool {
	pool := fleet.NodePool{Replicas: oneOf(t, "replicas", 0, 4), Progress: fleet.Progress{Off: true}}
	if !quarter(t, "ageless") {
		pool.Expiry.MaxAge = ptr.To(oneOf(t, "maxAge", time.Hour, 2*time.Hour, 24*time.Hour))
	}
	if pool.Replicas == 0 && half(t, "hasIdleDelay") {
		pool.IdleDelay = ptr.To(oneOf(t, "idleDelay", 0, 10*time.Minute, time.Hour))
	}
	return pool
}

func drawAgeingNode(t *rapid.T, now time.Time) fleet.Node {
	n := fleet.Node{Meta: fleet.Meta{Created: ago(t, "created", now)}, Workload: fleet.Busy}
	n.Joined = !eighth(t, "joining")
	n.Ready = n.Joined && !quarter(t, "down")
	if half(t, "idle") {
		n.Workload, n.IdleSince = fleet.Idle, ago(t, "idleSince", now)
	}
	if eighth(t, "deleting") {
		n.Deleted, n.Terminating = now, half(t, "terminating")
	}
	return n
}

// OptOuts is a [Feature]: some of the nodes made so far are protected, for good or
// for a time, never expire, or have a workload that is unknown.
func OptOuts(t *rapid.T, s *fleet.Snapshot) {
	for n := range each(s.Nodes) {
		if half(t, "optsOut") {
			oneOf(t, "how",
				func() { n.Protected = true },
				func() { n.NeverExpire = true },
				func() { n.ProtectedUntil = s.Now.Add(oneOf(t, "left", 10*time.Minute, 0, time.Hour)) },
				func() { n.Workload = "" },
			)()
		}
	}
}

// HardDeadlines is a [Feature]: the node pools that have a maximum age may spread it, and force it.
func HardDeadlines(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.NodePools) {
		if p.Expiry.MaxAge != nil {
			p.Expiry.ForceAfter = oneOf(t, "forceAfter", time.Hour, 0, 30*time.Minute)
			p.Expiry.Spread = oneOf(t, "spread", 0, 30*time.Minute)
		}
	}
}

// Evictions is a [Feature]: one or two placements, with bindings in every state
// and evictions that name them, or nothing.
func Evictions(t *rapid.T, s *fleet.Snapshot) {
	for _, p := range several(t, "placements", 1, 2, func(t *rapid.T) fleet.Placement { return drawPlacement(t, s.Now) }) {
		identify(&p.Meta, "", "app", len(s.Placements))
		s.Placements = append(s.Placements, p)
		bindings := several(t, "bindings", 1, 5, func(t *rapid.T) fleet.Binding { return drawBinding(t, s.Now) })
		for i, b := range bindings {
			identify(&b.Meta, "", "binding", len(s.Bindings))
			if b.Placement, b.Cluster = p.Key(), memberCluster(i); eighth(t, "twin") && half(t, "twin") {
				b.Cluster = memberCluster(0)
			}
			s.Bindings = append(s.Bindings, b)
		}
		for _, e := range several(t, "evictions", 1, 3, func(t *rapid.T) fleet.Eviction { return drawEviction(t, s.Now, len(bindings)) }) {
			identify(&e.Meta, "", "eviction", len(s.Evictions))
			e.Placement = p.Key()
			s.Evictions = append(s.Evictions, e)
		}
	}
}

func memberCluster(n int) fleet.Key { return fleet.Key{Name: fmt.Sprint("member", n)} }

func drawPlacement(t *rapid.T, now time.Time) fleet.Placement {
	p := fleet.Placement{Policy: fleet.PickN, Desired: ptr.To(oneOf(t, "desired", 3, 2, 4, 5, 0))}
	if quarter(t, "unsized") {
		p.Policy, p.Desired = oneOf(t, "policy", fleet.PickAll, "", fleet.PickFixed), nil
	}
	if eighth(t, "deleting") && half(t, "deleting") {
		p.Deleted = now
	}
	return p
}

func drawBinding(t *rapid.T, now time.Time) fleet.Binding {
	b := fleet.Binding{Placed: !eighth(t, "scheduled"), Available: !quarter(t, "unavailable")}
	b.Failed, b.ReportOnly = eighth(t, "failed"), eighth(t, "reportOnly")
	if eighth(t, "deleting") {
		b.Deleted = now
	}
	return b
}

func drawEviction(t *rapid.T, now time.Time, clusters int) fleet.Eviction {
	e := fleet.Eviction{Meta: fleet.Meta{Created: ago(t, "created", now)}, Cluster: memberCluster(upTo(t, "cluster", clusters))}
	if eighth(t, "begun") {
		e.Conditions = fleet.Conditions{{
			Type:   oneOf(t, "type", fleet.ConditionValid, fleet.ConditionExecuted),
			Status: oneOf(t, "status", fleet.True, fleet.False), LastTransitionTime: now,
		}}
	}
	return e
}

// WaitingEvictions is a [Feature]: the evictions made so far may wait for room.
func WaitingEvictions(t *rapid.T, s *fleet.Snapshot) {
	for e := range each(s.Evictions) {
		e.WaitUntil = s.Now.Add(oneOf(t, "waits", time.Hour, 0, 10*time.Minute, 24*time.Hour))
	}
}

// Budgets is a [Feature]: up to two budgets for each pool, node pool and placement
// made so far, with a floor or a ceiling, some for certain reasons only.
func Budgets(t *rapid.T, s *fleet.Snapshot) {
	for _, owner := range objectsOf(*s) {
		if !hasMembers(owner.Ref().Kind) {
			continue
		}
		for _, b := range several(t, "budgets", 0, 2, drawBudget) {
			identify(&b.Meta, "", "budget", len(s.Budgets))
			b.Guards = []fleet.Ref{owner.Ref()}
			s.Budgets = append(s.Budgets, b)
		}
	}
}

func drawBudget(t *rapid.T) fleet.Budget {
	amount := fleet.Amount{Value: oneOf(t, "count", 1, 2, 0, 3)}
	if quarter(t, "percent") {
		amount = fleet.Amount{Value: oneOf(t, "percentage", 50, 10, 100, 0), Percent: true}
	}
	b := fleet.Budget{MaxUnavailable: &amount}
	if half(t, "floor") {
		b = fleet.Budget{MinAvailable: &amount}
	}
	if quarter(t, "hasReasons") {
		b.Reasons = []fleet.Disruption{oneOf(t, "reason", disruptions()...)}
	}
	if quarter(t, "hasPolicy") {
		b.Unhealthy = oneOf(t, "policy", fleet.IfHealthyBudget, fleet.AlwaysAllow)
	}
	return b
}

// Windows is a [Feature]: the budgets made so far may apply only during a window, or be lifted in one.
func Windows(t *rapid.T, s *fleet.Snapshot) {
	for b := range each(s.Budgets) {
		if half(t, "during") {
			b.During = []fleet.Window{drawSchedule(t).During}
		}
		if quarter(t, "except") {
			b.Except = []fleet.Window{drawSchedule(t).During}
		}
	}
}

// Rates is a [Feature]: the budgets made so far may limit disruptions over time, as well or instead.
func Rates(t *rapid.T, s *fleet.Snapshot) {
	for b := range each(s.Budgets) {
		if half(t, "hasRate") {
			b.Rate = &fleet.Rate{Count: oneOf(t, "count", 1, 2, 3), Per: oneOf(t, "per", time.Hour, 10*time.Minute)}
			if half(t, "rateAlone") {
				b.MinAvailable, b.MaxUnavailable = nil, nil
			}
		}
	}
}

// spoilBudget gives a budget a setting that is out of range or unreadable, or hides what it guards.
func spoilBudget(t *rapid.T, b *fleet.Budget) {
	oneOf(t, "setting",
		func() { b.MaxUnavailable = &fleet.Amount{Value: 101, Percent: true} },
		func() { b.MinAvailable, b.MaxUnavailable = &fleet.Amount{Value: -1}, nil },
		func() { b.MinAvailable, b.MaxUnavailable = &fleet.Amount{}, &fleet.Amount{Value: 9} },
		func() { b.Rate = &fleet.Rate{Count: 9} },
		func() { b.Reasons = []fleet.Disruption{oneOf[fleet.Disruption](t, "reason", "", "expired")} },
		func() { b.Unhealthy = "Sometimes" },
		func() { b.During = []fleet.Window{{Cron: "TZ=UTC", Duration: time.Hour}} },
		func() { b.Except = []fleet.Window{{Cron: "* * * * *"}} },
		func() { b.Guards = []fleet.Ref{{Kind: fleet.KindNode, Key: b.Key()}} },
		func() { b.Guards, b.Invalid = nil, []fleet.Fault{unreadable} },
	)()
}
