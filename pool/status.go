package pool

import (
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// writeStatus describes the pool as the plan leaves it. It comes after the plan's last
// create, so that it never counts a cluster that was refused. One whose create got no
// answer is left out until it shows.
func writeStatus(d *draft.Draft, s *stock, created draft.Step) {
	pool := s.pool
	counts := fleet.Counts{
		Size:    max(pool.Stock()-d.Unconfirmed(pool.Ref()), 0),
		Standby: pool.Count(view.Standby) + pool.Count(view.Unfit),
		Ready:   pool.Count(view.Ready),
	}
	if counts != pool.Counts && !d.Store.NoCounts {
		a := fleet.NewAction(fleet.SetCounts, pool.Pool, fleet.Reason{Code: fleet.ReasonObserved, Subject: "the stock after this plan"})
		a.Counts = counts
		d.Add(a, created)
	}
	if !pool.Deleting() {
		d.Observe(pool.Pool, capacityAvailable(pool), created)
		d.Observe(pool.Pool, allClustersCurrent(s))
	}
}

func capacityAvailable(pool *view.Pool) fleet.Condition {
	c := fleet.Condition{Type: fleet.ConditionCapacityAvailable}
	if maxSizeLimit(pool).left > 0 {
		c.Status, c.Reason, c.Message = fleet.True, "Available", "the pool has room for more clusters"
	} else {
		c.Status, c.Reason, c.Message = fleet.False, "MaxCapacity", "the pool has reached its maxSize"
	}
	return c
}

// allClustersCurrent goes by versions alone: an unlisted slot does not count.
func allClustersCurrent(s *stock) fleet.Condition {
	c := fleet.Condition{Type: fleet.ConditionAllClustersCurrent}
	switch {
	case s.outdated.anyInStock(view.OtherVersion):
		c.Status, c.Reason, c.Message = fleet.False, "SomeClusterDeploymentsStale", "some stock is of another version"
	case s.outdated.anyInStock(view.UnknownVersion):
		c.Status, c.Reason, c.Message = fleet.Unknown, "SomeClusterDeploymentsUnknown", "some stock is of no known version"
	case s.pool.Version == "":
		c.Status, c.Reason, c.Message = fleet.Unknown, "PoolVersionUnknown", "the pool has no version to compare its stock with"
	default:
		c.Status, c.Reason, c.Message = fleet.True, "ClusterDeploymentsCurrent", "all stock is of the pool's version"
	}
	return c
}
