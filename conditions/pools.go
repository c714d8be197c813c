package conditions

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/roster"
	"github.com/fleetplan/fleetplan/internal/stock"
)

// census is what counting a pool's clusters needs beside its group.
type census struct {
	spec    stock.Spec
	claimed int
}

// poolGroups returns a group for each pool, by position. It runs on every plan of
// a settled pool, so it reads each cluster once and builds no index of them:
// clusters that share a name are counted as they are, and left to the pool planner to report.
func poolGroups(d *draft.Draft) []group {
	pools := roster.Of(d.Pools)
	groups, counts := make([]group, len(d.Pools)), make([]census, len(d.Pools))
	// A healthy install can take an hour.
	clusters := kind{members: "clusters", unexplained: 90 * time.Minute}
	for i := range groups {
		pool, faults := &d.Pools[i], pools.Faults(i)
		if faults == nil {
			faults = stock.Faults(pool)
		}
		groups[i], counts[i].spec = open(d, pool, clusters, pool.Progress, faults), stock.SpecOf(pool)
	}
	var (
		key   fleet.Key
		j     int
		found bool
	)
	for i := range d.Clusters {
		c := &d.Clusters[i]
		// Most snapshots are of one pool, and comparing is cheaper than hashing.
		if c.Pool != key {
			key = c.Pool
			j, found = pools.Find(key)
		}
		if found && groups[j].owner != nil {
			groups[j].addCluster(d, c, &counts[j])
		}
	}
	for i := range groups {
		if groups[i].owner != nil {
			groups[i].closePool(d, &d.Pools[i], counts[i].claimed)
		}
	}
	return groups
}

func (g *group) addCluster(d *draft.Draft, c *fleet.Cluster, counts *census) {
	if c.Claim.Name != "" {
		counts.claimed++
		g.addClaimed(c)
		return
	}
	faults := c.Invalid
	if len(faults) == 0 {
		faults = failureFaults(c.Failure)
	}
	if faults != nil {
		d.Report(c.Ref(), faults...)
	}
	switch {
	case c.Deleting():
		g.addLeaving(c)
		return
	case faults != nil:
		g.addInvalid(c.Ref())
		return
	case c.Installed:
		g.ready++
		g.noteSuccess(c.Created, c.InstalledAt)
	default:
		g.down = append(g.down, installing(c))
	}
	g.upgrading = g.upgrading || counts.spec.StalenessOf(c) != stock.Current
}

// addClaimed takes a claimed cluster as proof that installs work, or a busy pool
// whose clusters go as fast as they come would look stalled.
func (g *group) addClaimed(c *fleet.Cluster) {
	if c.Installed {
		g.noteSuccess(c.Created, c.InstalledAt)
	}
	g.handedOver = g.handedOver || !c.ClaimedAt.Before(g.now)
}

func (g *group) addLeaving(c *fleet.Cluster) {
	g.leaving++
	if m := installing(c); !c.Installed && m.failure != nil {
		g.discards = append(g.discards, m)
	}
}

func installing(c *fleet.Cluster) member {
	m := member{created: c.Created, downAt: c.Created, failure: c.Failure}
	if m.failure == nil && c.InstallStopped {
		m.failure = &fleet.Failure{}
	}
	return m
}

// closePool wants no more stock than the pool's limits leave room for beside its claimed clusters.
func (g *group) closePool(d *draft.Draft, pool *fleet.Pool, claimed int) {
	target := stock.Target(pool, d.Now)
	d.Wake(target.Changes)
	desired := target.Size
	if pool.MaxSize != nil {
		desired = min(desired, *pool.MaxSize-claimed)
	}
	if len(pool.Inventory) > 0 {
		desired = min(desired, len(pool.Inventory)-claimed)
	}
	g.want(max(desired, 0))
	g.controllerError = pool.ControllerError
	if failure, failing := stock.FailingInstalls(pool); failing {
		g.remembered = &fleet.Failure{Class: failure.Class}
	}
}
