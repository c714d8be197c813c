package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/pool"
)

var account = fleet.Key{Name: "account"}

// poolFeatures each turn on one thing that a pool can be asked for.
var poolFeatures = []func(*fleet.Pool){
	func(p *fleet.Pool) { p.MaxSize = ptr.To(p.Size + 2) },
	func(p *fleet.Pool) { p.MaxConcurrent = ptr.To(2) },
	func(p *fleet.Pool) { p.Handover = fleet.WhenInstalled },
	func(p *fleet.Pool) { p.Quota = account },
	func(p *fleet.Pool) { p.Quota, p.Weight = account, 2 },
	func(p *fleet.Pool) { p.Inventory = []string{"a", "b", "c", "d", "e"} },
	func(p *fleet.Pool) { p.ClaimLifetime = 45 * minute },
	func(p *fleet.Pool) { p.ResumeTimeout = 20 * minute },
	func(p *fleet.Pool) { p.InstallTimeout = 100 * minute },
	func(p *fleet.Pool) { p.Expiry.MaxAge = ptr.To(5 * hour) },
	func(p *fleet.Pool) { p.Surge = 1 },
	func(p *fleet.Pool) { p.Backoff = &fleet.Backoff{After: 1} },
	func(p *fleet.Pool) { p.ServeAtOnce = 0.9 },
	func(p *fleet.Pool) { p.ServeAtOnce, p.MinSize = 0.9, ptr.To(0) },
	func(p *fleet.Pool) { p.ServeAtOnce, p.ServeWithin, p.MinSize = 0.9, 20*minute, ptr.To(1) },
	func(p *fleet.Pool) { p.CannotHibernate, p.RunningCount = true, p.Size },
	func(p *fleet.Pool) {
		p.Schedules = []fleet.Schedule{{During: fleet.Window{Cron: "0 9 * * *", Duration: 4 * hour}, Size: ptr.To(p.Size + 2)}}
	},
}

// nodePoolFeatures do the same for a node pool and a budget that guards it.
var nodePoolFeatures = []func(*fleet.NodePool, *fleet.Budget){
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Surge = ptr.To(1) },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Surge, p.JoinTimeout = ptr.To(2), 8*minute },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Replicas = 0 },
	func(p *fleet.NodePool, _ *fleet.Budget) {
		p.Replicas, p.Autoscaling = 0, &fleet.Autoscaling{Min: 2, Max: 6}
	},
	func(p *fleet.NodePool, _ *fleet.Budget) { p.IdleDelay = ptr.To(2 * minute) },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Repair = &fleet.Repair{After: 8 * minute} },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Expiry.ForceAfter = 10 * minute },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Expiry.Spread = hour },
	func(p *fleet.NodePool, _ *fleet.Budget) { p.Version = "v2" },
	func(_ *fleet.NodePool, b *fleet.Budget) { b.MaxUnavailable = &fleet.Amount{Value: 3} },
	func(_ *fleet.NodePool, b *fleet.Budget) { b.Rate = &fleet.Rate{Count: 2, Per: hour} },
	func(_ *fleet.NodePool, b *fleet.Budget) { b.Soak = 10 * minute },
}

// randomNodePool returns five nodes of all ages in a pool with a few features, some of them under a pause for expiry.
func randomNodePool(seed uint64) (fleet.Snapshot, sim.Config) {
	r := rand.New(rand.NewPCG(seed, 1))
	p := fleet.NodePool{Meta: named("nodes"), Replicas: 5, Version: "v1", Expiry: fleet.Expiry{MaxAge: ptr.To(3 * hour)}}
	b := fleet.Budget{Meta: named("one"), Guards: []fleet.Ref{p.Ref()}, MaxUnavailable: &fleet.Amount{Value: 1}}
	for range r.IntN(5) {
		nodePoolFeatures[r.IntN(len(nodePoolFeatures))](&p, &b)
	}
	s := fleet.Snapshot{Now: start, NodePools: []fleet.NodePool{p}, Budgets: []fleet.Budget{b}}
	if r.IntN(3) == 0 {
		s.Budgets = append(s.Budgets, fleet.Budget{
			Meta: named("pause"), Guards: b.Guards, MaxUnavailable: &fleet.Amount{},
			Reasons: []fleet.Disruption{fleet.DisruptionExpired}, During: []fleet.Window{{Cron: "0 */4 * * *", Duration: 2 * hour}},
		})
	}
	for i := range 5 {
		n := fleet.Node{Meta: named(fmt.Sprint("node", i)), NodePool: p.Key(), Version: "v1", Joined: true, Ready: true, Workload: fleet.Busy}
		n.Created, n.Protected = start.Add(-time.Duration(r.IntN(240))*minute), r.IntN(8) == 0
		if r.IntN(6) == 0 {
			n.Workload, n.IdleSince = fleet.Idle, start
		}
		s.Nodes = append(s.Nodes, n)
	}
	return s, sim.Config{Planner: fleetplan.Plan, Seed: seed, Join: sim.Exponential(5 * minute), Drain: sim.Uniform(0, 9*minute)}
}

// randomFleet returns three pools and two node pools with a few features each, and a day of claims.
func randomFleet(t *testing.T, seed uint64) (fleet.Snapshot, sim.Config) {
	r := rand.New(rand.NewPCG(seed, 0))
	s := fleet.Snapshot{Now: start, Quotas: []fleet.Quota{{Meta: named("account"), Limit: 4 + r.IntN(20)}}}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		s.Slots = append(s.Slots, fleet.Slot{Meta: named(name)})
	}
	c := sim.Config{
		Planner: fleetplan.Plan, Seed: seed, End: at(day), SampleEvery: hour, Prebuilt: r.IntN(2) == 0,
		Install:     []sim.Durations{sim.Fixed(hour), sim.Uniform(40*minute, hour), sim.Exponential(90 * minute)}[r.IntN(3)],
		Resume:      []sim.Durations{sim.Fixed(5 * minute), sim.Uniform(3*minute, 6*minute), sim.Exponential(20 * minute)}[r.IntN(3)],
		Deprovision: sim.Uniform(0, 15*minute), Hold: sim.Exponential(hour), Join: sim.Uniform(minute, 9*minute), Drain: sim.Fixed(4 * minute),
		Patience: []sim.Durations{{}, sim.Fixed(30 * minute)}[r.IntN(2)], InstallFailures: []fleet.Share{0, 0, 0.3}[r.IntN(3)],
	}
	for i := range 3 {
		p := fleet.Pool{Meta: named(fmt.Sprint("pool", i)), Size: r.IntN(5), Version: "v1"}
		p.RunningCount = r.IntN(p.Size + 1)
		if seed%3 == 0 {
			p.Quota = account
		}
		for range r.IntN(4) {
			poolFeatures[r.IntN(len(poolFeatures))](&p)
		}
		arrivals, err := sim.Poisson(p.Key(), 0.2+r.Float64(), start, c.End, seed)
		require.NoError(t, err)
		if len(arrivals) > 0 && i > 0 && r.IntN(5) == 0 {
			arrivals[len(arrivals)/2].Fallbacks = []fleet.Key{s.Pools[0].Key()}
		}
		s.Pools, c.Arrivals = append(s.Pools, p), append(c.Arrivals, arrivals...)
	}
	budget := fleet.Budget{Meta: named("one"), MaxUnavailable: &fleet.Amount{Value: 1}, Together: r.IntN(2) == 0}
	for i := range 2 {
		p := fleet.NodePool{Meta: named(fmt.Sprint("nodes", i)), Replicas: 3, Version: "v1", Surge: ptr.To(r.IntN(2))}
		p.Expiry = fleet.Expiry{MaxAge: ptr.To(12 * hour), Spread: hour}
		s.NodePools, budget.Guards = append(s.NodePools, p), append(budget.Guards, p.Ref())
	}
	s.Budgets = []fleet.Budget{budget}
	return s, c
}

// observeWrites collects every write that is not of status.
func observeWrites(writes *[]string) func(sim.Event) error {
	return func(e sim.Event) error {
		if a := e.Action; e.Kind == sim.Wrote && !slices.Contains([]fleet.ActionKind{fleet.SetCondition, fleet.SetCounts, fleet.Remember}, a.Kind) {
			*writes = append(*writes, fmt.Sprint(e.After.Now.Format(time.StampMilli), " ", a.Kind, " ", a.Object, " ", a.Detail()))
		}
		return nil
	}
}

// decisions runs a fleet whose first pool gets a new version at noon.
func decisions(t *testing.T, s fleet.Snapshot, c sim.Config) (writes []string, result sim.Result) {
	c.Observe = observeWrites(&writes)
	simulator := begin(t, s, c)
	pools := stateAt(t, simulator, 12*hour).Pools
	first := pools[slices.IndexFunc(pools, func(p fleet.Pool) bool { return p.Name == "pool0" })]
	first.Version = "v2"
	simulator.Put(&first)
	stateAt(t, simulator, day)
	slices.Sort(writes)
	return writes, simulator.Result()
}

func checkIncremental(t *testing.T, seeds uint64) {
	plans := [2]int{}
	for seed := range seeds {
		s, c := randomFleet(t, seed)
		wantWrites, want := decisions(t, s, c)
		c.Incremental = true
		gotWrites, got := decisions(t, s, c)
		require.Equal(t, wantWrites, gotWrites, "seed %d", seed)
		require.Equal(t, want.Totals, got.Totals, "seed %d", seed)
		require.Equal(t, want.Pools, got.Pools, "seed %d", seed)
		require.ElementsMatch(t, want.Problems, got.Problems, "seed %d", seed)
		plans[0], plans[1] = plans[0]+want.Plans, plans[1]+got.Plans
	}
	assert.Less(t, plans[1], plans[0])
}

func TestIncrementalPlanningChangesNoDecision(t *testing.T) { checkIncremental(t, 12) }

// checkWithoutStatus compares the whole planner with how the command simulates pools.
func checkWithoutStatus(t *testing.T, seeds uint64) {
	for seed := range seeds {
		s, c := randomFleet(t, seed)
		s.NodePools, s.Budgets = nil, nil
		want, err := sim.Run(t.Context(), s, c)
		require.NoError(t, err)
		s.Store = fleet.Store{NoConditions: true, NoCounts: true}
		c.Planner, c.Incremental = fleet.Chain(claim.Plan, pool.Plan), true
		got, err := sim.Run(t.Context(), s, c)
		require.NoError(t, err)
		require.Equal(t, want.Pools, got.Pools, "seed %d", seed)
	}
}

func TestStatusAndTheOtherPlannersChangeNothingThatIsMeasured(t *testing.T) { checkWithoutStatus(t, 8) }

func checkIncrementalNodes(t *testing.T, seeds uint64) {
	plans := [2]int{}
	for seed := range seeds {
		var writes [2][]string
		s, c := randomNodePool(seed)
		for i := range writes {
			c.Incremental, c.End, c.Observe = i == 1, at(8*hour), observeWrites(&writes[i])
			plans[i] += run(t, s, c).Plans
		}
		assert.Equal(t, writes[0], writes[1], "seed %d", seed)
	}
	assert.Less(t, plans[1], plans[0]*3/4)
}

func TestIncrementalPlanningChangesNoRotation(t *testing.T) { checkIncrementalNodes(t, 100) }

func TestIncrementalPlanningCountsEachClaimOfOneSecond(t *testing.T) {
	learnt := func(incremental bool) fleet.Memory {
		c := exact(day, 2*hour, 2*hour+time.Millisecond, 2*hour+2*time.Millisecond, 2*hour+10*minute)
		c.Incremental, c.Prebuilt = incremental, true
		return stateAt(t, begin(t, onePool(fleet.Pool{Size: 8, RunningCount: 8, ServeAtOnce: 0.9}), c), 3*hour).Pools[0].Memory
	}
	assert.Equal(t, learnt(false), learnt(true))
}

func TestAClaimThatIsServedAtOnceTakesTwoPlans(t *testing.T) {
	plans := func(claims ...time.Duration) int {
		c := exact(day, claims...)
		c.Incremental = true
		return run(t, onePool(fleet.Pool{Size: 3, RunningCount: 1}), c).Plans
	}
	assert.Equal(t, plans(2*hour)+2, plans(2*hour, 8*hour))
}

func TestOnlyTheOwnersThatCompeteForALimitArePlannedTogether(t *testing.T) {
	plannedForAClaim := func(limit int) []string {
		s := fleet.Snapshot{Now: start, Quotas: []fleet.Quota{{Meta: named("account"), Limit: limit}}, Pools: []fleet.Pool{
			{Meta: named("ci"), Size: 1, RunningCount: 1, Quota: account}, {Meta: named("neighbour"), Size: 1, Quota: account}, {Meta: named("stranger"), Size: 1},
		}}
		c, planned := exact(day, 2*hour), []string{}
		c.Incremental, c.Arrivals[0].Pool = true, ci
		c.Planner = func(s fleet.Snapshot) fleet.Plan {
			for _, cluster := range s.Clusters {
				if s.Now.Equal(at(2 * hour)) {
					planned = append(planned, cluster.Pool.Name)
				}
			}
			return fleetplan.Plan(s)
		}
		run(t, s, c)
		slices.Sort(planned)
		return slices.Compact(planned)
	}
	assert.Equal(t, []string{"ci", "neighbour"}, plannedForAClaim(2))
	assert.Equal(t, []string{"ci"}, plannedForAClaim(3))
}

func TestANewBudgetIsSeenByEveryOwner(t *testing.T) {
	s, c := fleet.Snapshot{Now: start}, nodeTimes()
	c.Incremental = true
	pause := fleet.Budget{Meta: named("pause")}
	for _, name := range []string{"a", "b"} {
		p := fleet.NodePool{Meta: named(name), Replicas: 1, Expiry: fleet.Expiry{MaxAge: ptr.To(day)}}
		s.NodePools, pause.Guards = append(s.NodePools, p), append(pause.Guards, p.Ref())
	}
	simulator := begin(t, s, c)
	stateAt(t, simulator, hour)
	simulator.Put(&pause)
	assert.Equal(t, 2, count(stateAt(t, simulator, 2*day).Nodes, func(n fleet.Node) bool { return n.Created.Equal(start) }))

	simulator.Delete(pause.Ref())
	assert.Zero(t, count(stateAt(t, simulator, 2*day+hour).Nodes, func(n fleet.Node) bool { return n.Created.Equal(start) }))
}
