package expiry_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/expiry"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// BenchmarkScheduledBudgets plans pools of 100 nodes, shuffled, with three scheduled
// budgets each. About one node in six is due, and a third of the pools are paused.
func BenchmarkScheduledBudgets(b *testing.B) {
	for _, pools := range []int{100, 1000} {
		b.Run(fmt.Sprint(100*pools), func(b *testing.B) {
			s := busyFleet(b, pools)
			plan := expiry.Plan(s)
			require.Empty(b, plan.Problems)
			b.ReportAllocs()
			for b.Loop() {
				expiry.Plan(s)
			}
			b.ReportMetric(float64(len(plan.Actions)), "deletes")
			b.ReportMetric(float64(len(plan.Holds)), "holds")
		})
	}
}

func busyFleet(b *testing.B, pools int) fleet.Snapshot {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(b, err)
	s, random := fleet.Snapshot{Now: now}, rand.New(rand.NewPCG(1, 1))
	for p := range pools {
		pool := fleet.NodePool{
			Meta:   fleet.Meta{Name: fmt.Sprint("pool-", p)},
			Expiry: fleet.Expiry{MaxAge: ptr.To(720 * time.Hour)}, IdleDelay: ptr.To(10 * time.Minute),
		}
		s.NodePools = append(s.NodePools, pool)
		// The schedules differ from pool to pool, so that nothing is gained by their being alike.
		for i, w := range []fleet.Window{
			{Cron: fmt.Sprintf("%d %d * * mon-fri", p%60, p%23), Duration: 8 * time.Hour, Zone: berlin},
			{Cron: fmt.Sprintf("%d %d * * *", p%59, p%24), Duration: 16 * time.Hour},
			{Cron: fmt.Sprintf("%d */%d * * *", p%53, 2+p%7), Duration: 2 * time.Hour},
		} {
			s.Budgets = append(s.Budgets, fleet.Budget{
				Meta: fleet.Meta{Name: fmt.Sprint(pool.Name, "-", i)}, Guards: []fleet.Ref{pool.Ref()},
				MaxUnavailable: &fleet.Amount{Value: []int{0, 10, 5}[i], Percent: true}, During: []fleet.Window{w},
			})
		}
		for n := range 100 {
			node := fleet.Node{
				Meta:     fleet.Meta{Name: fmt.Sprint(pool.Name, "-node-", n), Created: now.Add(-time.Duration(random.IntN(800*60)) * time.Minute)},
				NodePool: pool.Key(), Joined: true, Ready: random.IntN(100) > 0, Workload: fleet.Busy,
			}
			if random.IntN(10) == 0 {
				node.Workload, node.IdleSince = fleet.Idle, now.Add(-time.Duration(random.IntN(30))*time.Minute)
			}
			s.Nodes = append(s.Nodes, node)
		}
	}
	random.Shuffle(len(s.Nodes), func(i, j int) { s.Nodes[i], s.Nodes[j] = s.Nodes[j], s.Nodes[i] })
	return s
}
