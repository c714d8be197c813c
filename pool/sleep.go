package pool

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// runSleepTimers hibernates the clusters that have run for as long as they may.
func runSleepTimers(d *draft.Draft, timed []*view.Cluster) {
	var due []*view.Cluster
	for _, c := range timed {
		if !timerRuns(c) || !d.ClusterInScope(c.Cluster) {
			continue
		}
		sleepAt := lastActive(c).Add(*c.SleepAfter)
		d.Wake(sleepAt)
		if window.Reached(sleepAt, d.Now) {
			due = append(due, c)
		}
	}
	slices.SortFunc(due, view.ByAge)
	for _, c := range due {
		d.SetPower(c.Cluster, fleet.Hibernating, fleet.Reason{Code: fleet.ReasonSleepTimer, Duration: *c.SleepAfter})
	}
}

// timerRuns is false in stock, so that a cluster kept running does not doze off,
// and its claimant gets the whole period. It never runs where the pool cannot hibernate.
func timerRuns(c *view.Cluster) bool {
	if c.Class == view.Unreadable || c.Class == view.Deleting || c.Owner != nil && c.Owner.CannotHibernate {
		return false
	}
	inUse := c.Pool.Name == "" || c.Claim.Name != "" && !c.ClaimedAt.IsZero()
	return inUse && c.Installed && runs(c) && !c.RunningSince.IsZero()
}

func lastActive(c *view.Cluster) time.Time {
	return window.MostRecent(c.Created, c.InstalledAt, c.RunningSince, c.ClaimedAt)
}
