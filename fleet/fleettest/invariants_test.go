package fleettest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

var (
	now = time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	ci  = key("ci")
)

func key(name string) fleet.Key   { return fleet.Key{Name: name} }
func meta(name string) fleet.Meta { return fleet.Meta{Name: name, Created: now.Add(-time.Hour)} }

// change edits the sample fleet. Nil leaves it as it is.
type change func(*fleet.Snapshot)

// sample has the clusters "up" and "down" in stock, the claim "job" with the cluster
// "used", a node, a binding, and a cluster "hosted" that is small.
func sample(changes ...change) fleet.Snapshot {
	cluster := func(name string, power fleet.Power) fleet.Cluster {
		return fleet.Cluster{Meta: meta(name), Pool: ci, Installed: true, Power: power, ObservedPower: power}
	}
	s := fleet.Snapshot{
		Now:   now,
		Pools: []fleet.Pool{{Meta: meta("ci"), Size: 2, RunningCount: 1, Counts: fleet.Counts{Size: 2, Standby: 1, Ready: 1}}},
		Clusters: []fleet.Cluster{
			cluster("up", fleet.Running), cluster("down", fleet.Hibernating), cluster("used", fleet.Running),
			{Meta: meta("hosted"), Sizing: &fleet.ClusterSizing{Published: "small", Scheduled: true, NodeCount: ptr.To(1)}},
		},
		Claims:     []fleet.Claim{{Meta: meta("job"), Pool: ci, Cluster: key("used"), Finalizer: true}},
		NodePools:  []fleet.NodePool{{Meta: meta("general"), Progress: fleet.Progress{Off: true}}},
		Nodes:      []fleet.Node{{Meta: meta("node"), NodePool: key("general"), Joined: true, Ready: true, Workload: fleet.Busy}},
		Placements: []fleet.Placement{{Meta: meta("web")}},
		Bindings:   []fleet.Binding{{Meta: meta("east"), Placement: key("web"), Cluster: key("east"), Placed: true, Available: true}},
		Sizing:     &fleet.Sizing{Meta: meta("sizes"), Sizes: []fleet.Size{{Name: "small", To: ptr.To(9)}, {Name: "large", From: 10}}},
	}
	s.Clusters[used].Claim = key("job")
	s.Claims[0].Conditions = fleet.Conditions{{Type: fleet.ConditionPending, Status: fleet.False, LastTransitionTime: now.Add(-time.Hour)}}
	s.Clusters[hosted].Conditions = sized("small", now.Add(-time.Hour))
	for _, change := range changes {
		if change != nil {
			change(&s)
		}
	}
	return s
}

// The positions of the sample's clusters.
const (
	up = iota
	down
	used
	hosted
)

func sized(size string, at time.Time) fleet.Conditions {
	return fleet.Conditions{{Type: fleet.ConditionSizeComputed, Status: fleet.True, Reason: size, LastTransitionTime: at}}
}

func all(changes ...change) change {
	return func(s *fleet.Snapshot) {
		for _, change := range changes {
			change(s)
		}
	}
}

func pool(edit func(*fleet.Pool)) change   { return func(s *fleet.Snapshot) { edit(&s.Pools[0]) } }
func claim(edit func(*fleet.Claim)) change { return func(s *fleet.Snapshot) { edit(&s.Claims[0]) } }

func cluster(i int, edit func(*fleet.Cluster)) change {
	return func(s *fleet.Snapshot) { edit(&s.Clusters[i]) }
}

func size(n int) change    { return pool(func(p *fleet.Pool) { p.Size = n }) }
func deleted(i int) change { return cluster(i, func(c *fleet.Cluster) { c.Deleted = now }) }

func downWoken(s *fleet.Snapshot)    { s.Clusters[down].Power = fleet.Running }
func usedReleased(s *fleet.Snapshot) { s.Clusters[used].Released = true }

func created(name, slot string) change {
	return func(s *fleet.Snapshot) {
		s.Clusters = append(s.Clusters, fleet.Cluster{Meta: fleet.Meta{Name: name}, Pool: ci, Slot: slot})
	}
}

// waiter adds a claim, and given makes the last one name a cluster.
func waiter(s *fleet.Snapshot) {
	s.Claims = append(s.Claims, fleet.Claim{Meta: meta("waiter"), Pool: ci})
}

func given(name string) change {
	return func(s *fleet.Snapshot) { s.Claims[len(s.Claims)-1].Cluster = key(name) }
}

func bound(i int, name string) change {
	return cluster(i, func(c *fleet.Cluster) { c.Claim = key(name) })
}

func claimDeleted(s *fleet.Snapshot)   { s.Claims[0].Deleted = now }
func nodeDeleted(s *fleet.Snapshot)    { s.Nodes[0].Deleted = now }
func nodeExpired(s *fleet.Snapshot)    { s.Nodes[0].MaxAge = ptr.To(time.Hour) }
func bindingDeleted(s *fleet.Snapshot) { s.Bindings[0].Deleted = now }
func grown(s *fleet.Snapshot)          { s.Clusters[hosted].Sizing.NodeCount = ptr.To(10) }
func resized(s *fleet.Snapshot)        { s.Clusters[hosted].Conditions = sized("large", now) }

func eviction(s *fleet.Snapshot) {
	s.Evictions = []fleet.Eviction{{Meta: meta("drain"), Placement: key("web"), Cluster: key("east")}}
}

func executed(s *fleet.Snapshot) {
	s.Evictions[0].Conditions = fleet.Conditions{{Type: fleet.ConditionExecuted, Status: fleet.True}}
}

func floor(n int) change {
	return func(s *fleet.Snapshot) {
		s.Budgets = []fleet.Budget{{Meta: meta("web"), Guards: []fleet.Ref{s.Placements[0].Ref()}, MinAvailable: &fleet.Amount{Value: n}}}
	}
}

// Each row has one write, a fleet in which it is right, and a fleet in which it is wrong.
func TestSafetyInvariants(t *testing.T) {
	maxSize := func(n int) change { return pool(func(p *fleet.Pool) { p.MaxSize = &n }) }
	maxConcurrent := func(n int) change { return pool(func(p *fleet.Pool) { p.MaxConcurrent = &n }) }
	lifetime := func(d time.Duration) change { return claim(func(c *fleet.Claim) { c.Lifetime = d }) }
	quota := func(limit int) change {
		return func(s *fleet.Snapshot) {
			s.Quotas, s.Pools[0].Quota, s.Pools[0].Weight = []fleet.Quota{{Meta: meta("cpus"), Limit: limit}}, key("cpus"), 2
		}
	}
	window := func(d time.Duration) change {
		return func(s *fleet.Snapshot) { s.Sizing.Rate = &fleet.Rate{Count: 1, Per: d} }
	}
	scope := func(name string) change {
		return func(s *fleet.Snapshot) { s.Scope = []fleet.Ref{{Kind: fleet.KindPool, Key: key(name)}} }
	}
	outdated := func(i int) change { return cluster(i, func(c *fleet.Cluster) { c.Stale = true }) }
	boundAgo := func(d time.Duration) change {
		return cluster(up, func(c *fleet.Cluster) { c.Claim, c.ClaimedAt = key("waiter"), now.Add(-d) })
	}
	downSeenRunning := cluster(down, func(c *fleet.Cluster) { c.ObservedPower = fleet.Running })
	listed := pool(func(p *fleet.Pool) { p.Inventory = []string{"slot"} })
	finalized := claim(func(c *fleet.Claim) { c.Finalizer = false })
	for _, c := range []struct {
		complaint           string
		invariant           fleettest.Invariant
		write, right, wrong change
	}{
		{"over its MaxSize of 3", fleettest.MaxSize, created("new", ""), maxSize(4), maxSize(3)},
		{"over its MaxConcurrent of 0", fleettest.MaxConcurrent, deleted(down), maxConcurrent(1), maxConcurrent(0)},
		{"from 6 to 8, over its limit of 7", fleettest.QuotaLimit, created("new", ""), quota(8), quota(7)},
		{"which Cluster/old has", fleettest.OneClusterPerSlot, created("new", "slot"), listed, all(listed, created("old", "slot"))},
		{"does not list", fleettest.OneClusterPerSlot, created("new", "other"), nil, listed},
		{"that Claim/waiter had", fleettest.FreshNames, created("new", ""), waiter, all(waiter, given("new"))},
		{"for a size of 2 and 0 waiting", fleettest.NoExtraCreate, created("new", ""), waiter, nil},
		{"with 1 for a size of 2", fleettest.StockKept, deleted(down), size(1), nil},
		{"0 installed clusters for 1 waiting", fleettest.AwaitedKept, deleted(down), waiter, all(waiter, deleted(up))},
		{`which names ""`, fleettest.OneClaimPerCluster, bound(up, "waiter"), all(waiter, given("up")), waiter},
		{"was bound to the claim job", fleettest.OneClaimPerCluster, bound(used, "other"), bound(used, ""), nil},
		{"which is for the claim job", fleettest.NoSecondAssignment, given("up"), waiter, all(given("up"), waiter)},
		{"not ready in the stock", fleettest.ReadyHandover, given("down"), all(waiter, pool(func(p *fleet.Pool) { p.Handover = fleet.WhenInstalled })), waiter},
		{"which is not being deleted, has it", fleettest.ClaimedKept, deleted(used), usedReleased, nil},
		{"which is not being deleted, has it", fleettest.ClaimedKept, usedReleased, claimDeleted, nil},
		{"before its time", fleettest.FullLifetime, claimDeleted, lifetime(time.Hour), lifetime(time.Hour + 1)},
		{"Claim/job was let go before Cluster/used", fleettest.ReleasedFirst, claimDeleted, all(finalized, usedReleased), finalized},
		{"though it is protected", fleettest.ProtectedKept, deleted(down), nil, cluster(down, func(c *fleet.Cluster) { c.Protected = true })},
		{"its MaxSize leaves no room", fleettest.ReplacementPossible, deleted(down), all(outdated(down), maxSize(3)), all(outdated(down), maxSize(2))},
		{"its quota leaves no room", fleettest.ReplacementPossible, deleted(down), all(outdated(down), quota(6)), all(outdated(down), quota(5))},
		{"its inventory leaves no room", fleettest.ReplacementPossible, deleted(down), outdated(down), all(outdated(down), listed)},
		{"could be built first", fleettest.ReplacementPossible, deleted(down), outdated(down), all(outdated(down), deleted(up))},
		{"reports 3 in stock", fleettest.CountsExist, pool(func(p *fleet.Pool) { p.Counts.Size = 3 }), created("new", ""), nil},
		{"which has served Claim/job", fleettest.OneTenantEver, given("up"), waiter, all(given("up"), waiter)},
		{"an earlier claim of that name", fleettest.OneTenantEver, given("up"), all(waiter, boundAgo(time.Hour+time.Minute)), all(waiter, boundAgo(2*time.Hour))},
		{"neither gone nor defective", fleettest.ReadyHandover, given(""), all(waiter, given("missing")), all(waiter, given("up"))},
		{"though Cluster/down is current", fleettest.BestHandedOver, given("up"), all(waiter, outdated(up)), all(waiter, outdated(up), downSeenRunning)},
		{"let go before", fleettest.ReleasedFirst, finalized, all(claimDeleted, usedReleased), claimDeleted},
		{"Pool/ci is invalid", fleettest.InvalidKept, deleted(down), nil, size(-1)},
		{"Pool/ci is out of scope", fleettest.ScopeKept, downWoken, scope("ci"), scope("other")},
		{"for a MinAvailable of 1", fleettest.WithinBudgets, bindingDeleted, floor(0), floor(1)},
		{"no unfinished eviction", fleettest.BindingsKept, bindingDeleted, eviction, all(eviction, executed)},
		{"says that it was executed", fleettest.BindingsKept, executed, all(eviction, bindingDeleted), eviction},
		{"it is not due", fleettest.NodesKept, nodeDeleted, nodeExpired, nil},
		{"over the limit of 1", fleettest.ResizeLimit, resized, window(time.Hour), window(time.Hour + 1)},
		{"nothing that can be trusted calls for", fleettest.ResizeDue, resized, grown, nil},
		{"though it is paused", fleettest.SizingStopped, resized, nil, cluster(hosted, func(c *fleet.Cluster) { c.Sizing.Paused = true })},
	} {
		t.Run(c.complaint, func(t *testing.T) {
			require.NoError(t, c.invariant(sample(c.right), sample(c.right, c.write)))
			require.ErrorContains(t, c.invariant(sample(c.wrong), sample(c.wrong, c.write)), c.complaint)
			require.NoError(t, c.invariant(sample(c.wrong, c.write), sample(c.wrong, c.write)), "it was wrong before")
		})
	}
}

// Each row has a fleet that needs something, and the writes that give it that.
func TestGoalsAndWants(t *testing.T) {
	runningCount := func(n int) change { return pool(func(p *fleet.Pool) { p.RunningCount = n }) }
	asleep := cluster(up, func(c *fleet.Cluster) { c.Power, c.ObservedPower = fleet.Hibernating, fleet.Hibernating })
	for _, c := range []struct {
		complaint  string
		invariant  fleettest.Invariant
		need, mend change
	}{
		{"sets 1 of its clusters to run and should set 2", fleettest.RunningCount, runningCount(5), downWoken},
		{"running count 1, waiting claims 1", fleettest.RunningCount, waiter, downWoken},
		{"sets 2 of its clusters to run and should set 1", fleettest.RunningCount, downWoken, asleep},
		{"runs 0 for 1 waiting", fleettest.AwaitedRunning, all(waiter, asleep, created("new", "")), downWoken},
		{"1 short of clusters", fleettest.RoomUsed, size(3), created("new", "")},
		{"reports 2 in stock, 1 on standby and 1 ready", fleettest.TrueCounts, deleted(down), pool(func(p *fleet.Pool) { p.Counts = fleet.Counts{Size: 1, Ready: 1} })},
		{"waits, though Cluster/up is ready", fleettest.ClaimsSettled, waiter, all(given("up"), bound(up, "waiter"))},
		{"is not released", fleettest.ClaimsSettled, claimDeleted, usedReleased},
		{"due as Expired", fleettest.NodesRetired, nodeExpired, nodeDeleted},
		{"has no verdict", fleettest.EvictionsDecided, eviction, all(bindingDeleted, executed)},
		{`has size "small" and not large`, fleettest.SizesInForce, grown, all(resized, cluster(hosted, func(c *fleet.Cluster) { c.Sizing.Published = "large" }))},
		{"lacks EnoughReady", fleettest.TrueProgress, nil, pool(func(p *fleet.Pool) {
			p.Conditions = fleet.Conditions{{Type: fleet.ConditionEnoughReady, Status: fleet.True}, {Type: fleet.ConditionProgressing, Status: fleet.True}}
		})},
		{"for a size of 1", fleettest.PoolSize, size(1), deleted(down)},
		{"is released", fleettest.NoWaste, usedReleased, deleted(used)},
		{"has no cluster", fleettest.ClaimsServed, waiter, all(given("up"), bound(up, "waiter"))},
		{"is due", fleettest.NoOverdueNode, nodeExpired, nodeDeleted},
		{"has no verdict", fleettest.NoOpenEviction, eviction, executed},
		{"should have large", fleettest.RightSize, grown, resized},
	} {
		t.Run(c.complaint, func(t *testing.T) {
			require.ErrorContains(t, c.invariant(sample(c.need), sample(c.need)), c.complaint)
			require.NoError(t, c.invariant(sample(c.need), sample(c.need, c.mend)))
		})
	}
}

func TestRunningCountAcceptsAnyChoice(t *testing.T) {
	swapped := sample(downWoken, cluster(up, func(c *fleet.Cluster) { c.Power = fleet.Hibernating }))
	require.NoError(t, fleettest.RunningCount(sample(), swapped))
}

func TestRunningCountAllowsOneMoreOnlyWhileAReplacementWakes(t *testing.T) {
	outdated := cluster(up, func(c *fleet.Cluster) { c.Stale = true })
	require.NoError(t, fleettest.RunningCount(sample(), sample(outdated, downWoken)))
	woken := cluster(down, func(c *fleet.Cluster) { c.ObservedPower = fleet.Running })
	require.ErrorContains(t, fleettest.RunningCount(sample(), sample(outdated, downWoken, woken)), "should set 1")
}

func TestStockKeptLetsAClusterGoInPlaceOfAProtectedInstall(t *testing.T) {
	now, pool := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC), fleet.Pool{Meta: fleet.Meta{Name: "ci"}, Size: 1, Surge: 1}
	for _, protected := range []bool{true, false} {
		before := fleet.Snapshot{Now: now, Pools: []fleet.Pool{pool}, Clusters: []fleet.Cluster{
			{Meta: fleet.Meta{Name: "installed"}, Pool: pool.Key(), Installed: true},
			{Meta: fleet.Meta{Name: "installing"}, Pool: pool.Key(), Protected: protected},
		}}
		after := fleet.Apply(before, []fleet.Action{fleet.NewAction(fleet.Delete, &before.Clusters[0], fleet.Reason{})})
		require.Equal(t, protected, fleettest.StockKept(before, after) == nil)
	}
}

func TestNoLeak(t *testing.T) {
	gone := func(s *fleet.Snapshot) { s.Claims = nil }
	require.ErrorContains(t, fleettest.NoLeak(sample(), sample(gone)), "Cluster/used has leaked")
	require.NoError(t, fleettest.NoLeak(sample(), sample(gone, usedReleased)))
	require.NoError(t, fleettest.NoLeak(sample(claim(func(c *fleet.Claim) { c.Finalizer = false })), sample(gone)))
}
