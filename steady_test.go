package fleetplan_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
)

var benchNow = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

// BenchmarkSteadyPool holds the whole of Plan, on a pool that needs nothing,
// against a yardstick that any controller pays: to copy, index and sort its list.
func BenchmarkSteadyPool(b *testing.B) {
	sizes := []int{10, 100, 1000, 10_000, 100_000}
	for _, n := range sizes {
		b.Run(fmt.Sprintf("plan/%d", n), func(b *testing.B) {
			s := steadyPool(b, n)
			b.ReportAllocs()
			for b.Loop() {
				fleetplan.Plan(s)
			}
		})
	}
	for _, n := range sizes {
		b.Run(fmt.Sprintf("baseline/%d", n), func(b *testing.B) {
			records := baselineRecords(n)
			b.ReportAllocs()
			for b.Loop() {
				copyIndexAndSort(records)
			}
		})
	}
}

// steadyPool is one settled pool of n clusters, shuffled. A third are claimed, and
// half of the rest run. Limits, a version and lifetimes are all in use.
func steadyPool(tb testing.TB, n int) fleet.Snapshot {
	tb.Helper()
	size, maxSize, maxConcurrent := n-n/3, 2*n, 10
	pool := fleet.Pool{
		Meta: benchMeta("ci", "aws", n), Size: size, RunningCount: size / 2, MaxSize: &maxSize, MaxConcurrent: &maxConcurrent,
		Version: "85dcefd26d4bcf6d", ResumeTimeout: 20 * time.Minute, ClaimLifetime: 8 * time.Hour,
	}
	s := fleet.Snapshot{Now: benchNow, Pools: []fleet.Pool{pool}}
	for i := range n {
		name := clusterName(i)
		c := fleet.Cluster{Meta: benchMeta(name, name, n-i), Pool: pool.Key(), Version: pool.Version, Installed: true}
		c.InstalledAt, c.Power = c.Created.Add(50*time.Minute), fleet.Hibernating
		if i < n/3+pool.RunningCount {
			c.Power = fleet.Running
		}
		c.ObservedPower = c.Power
		if i < n/3 {
			claim := fleet.Claim{Meta: benchMeta("ci", fmt.Sprintf("job-%07d", i), n-i), Pool: pool.Key(), Cluster: c.Key(), Finalizer: true}
			c.Claim, c.ClaimedAt = claim.Key(), benchNow.Add(-time.Minute)
			s.Claims = append(s.Claims, claim)
		}
		s.Clusters = append(s.Clusters, c)
	}
	shuffle(s.Clusters)
	shuffle(s.Claims)
	s = fleet.Apply(s, fleetplan.Plan(s).Actions)
	plan := fleetplan.Plan(s)
	require.Len(tb, s.Clusters, n)
	require.Zero(tb, len(plan.Actions)+len(plan.Holds)+len(plan.Problems), "the pool is not settled")
	return s
}

func clusterName(i int) string { return fmt.Sprintf("aws-5f3a9c1e-%08d", i+1) }

func benchMeta(namespace, name string, age int) fleet.Meta {
	return fleet.Meta{
		Namespace: namespace, Name: name, UID: fleet.UID("uid-" + name), Revision: "1",
		Created: benchNow.Add(-time.Hour - time.Duration(age)*time.Second),
	}
}

func shuffle[T any](list []T) {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// record is 200 bytes on a 64-bit machine.
type record struct {
	name    string
	created time.Time
	_       [160]byte
}

func baselineRecords(n int) []record {
	records := make([]record, n)
	for i := range records {
		records[i] = record{name: clusterName(i), created: benchNow.Add(time.Duration(i) * time.Second)}
	}
	shuffle(records)
	return records
}

func copyIndexAndSort(records []record) ([]record, map[string]int) {
	sorted := slices.Clone(records)
	byName := make(map[string]int, len(sorted))
	for i := range sorted {
		byName[sorted[i].name] = i
	}
	slices.SortFunc(sorted, func(a, b record) int {
		if order := a.created.Compare(b.created); order != 0 {
			return order
		}
		return cmp.Compare(a.name, b.name)
	})
	return sorted, byName
}
