package pool

import (
	"cmp"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// reportDefects names each cluster that stays in stock although no claim can get it.
func reportDefects(d *draft.Draft, pool *view.Pool) {
	if pool.Count(view.Overdue)+pool.Count(view.Unfit)+pool.Stalled == 0 {
		return
	}
	for _, c := range pool.Members {
		switch {
		case c.Class == view.Overdue || c.Class == view.Unfit:
			d.Hold(fleet.Hold{Object: c.Ref(), Wanted: fleet.Delete, Reason: whyDefective(c)})
		case d.HasStalled(c):
			d.Hold(fleet.Hold{Object: c.Ref(), Wanted: fleet.Delete, Reason: fleet.Reason{Code: fleet.ReasonWakeStalled, Duration: view.StallAllowance}})
		}
	}
}

func whyDefective(c *view.Cluster) fleet.Reason {
	switch c.Defect {
	case view.SlowInstall:
		return fleet.Reason{Code: fleet.ReasonInstallOverdue, Duration: view.Allowance(c.Cluster, c.Settings())}
	case view.SlowWake:
		return fleet.Reason{Code: fleet.ReasonWakeOverdue, Duration: view.Allowance(c.Cluster, c.Settings())}
	case view.PastDeadline:
		return fleet.Reason{Code: fleet.ReasonPastDeadline}
	default:
		return fleet.Reason{Code: fleet.ReasonInstalledWithFailure}
	}
}

// watchWakes keeps the clock for wakes that have none of their own, and wakes when one that the plan begins would stall.
func watchWakes(d *draft.Draft, p *poolPlan, switches []powerSwitch) {
	for _, s := range switches {
		// The wake of a cluster with a pending write is held, so it does not begin yet.
		if s.to == fleet.Running && !d.InFlight(s.cluster.Ref()) && !d.StallsAt(s.cluster, s.to).IsZero() {
			p.pool.NoteWake(d.Now)
			d.Wake(d.StallsAt(s.cluster, s.to))
		}
	}
	if stalled := p.pool.StalledNumbers(); !d.Store.NoMemory && !slices.Equal(stalled, p.memory.record.Stalled) {
		p.memory.record.Stalled = stalled
		p.memory.noteFact("how long claims have waited for a wake")
	}
}

// wakeForStarts wakes when an install or a wake would take too long, with the power
// that the plan leaves. An overdue install changes a decision only in an unsettled pool.
func wakeForStarts(d *draft.Draft, pool *view.Pool, switches []powerSwitch, unsettled bool) {
	if len(pool.Starting) == 0 {
		return
	}
	switched := make(map[*view.Cluster]fleet.Power, len(switches))
	for _, s := range switches {
		switched[s.cluster] = s.to
	}
	for _, c := range pool.Starting {
		if c.Class == view.Deleting || c.Class == view.Broken {
			continue
		}
		after := *c.Cluster
		after.Power = cmp.Or(switched[c], c.Power)
		d.Wake(view.TimeoutAt(&after, pool.Pool))
		if c.Installed || unsettled {
			d.Wake(view.OverdueAt(c.Cluster, pool.Pool))
		}
	}
}
