package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// poolGroup is the group of a pool, and what counting its clusters needs.
type poolGroup struct {
	*group
	pool    *fleet.Pool
	spec    view.Spec
	claimed int
}

// poolGroups returns the pools that get conditions, with their clusters counted. It
// builds no index of the clusters: those that share a name are counted as they are,
// and the pool planner reports them.
func poolGroups(d *draft.Draft) (counted []*group) {
	inScope := func(pool *fleet.Pool) bool { return d.InScope(pool.Ref()) }
	pools := view.IndexWhere(d.Pools, inScope)
	groups := make([]*poolGroup, len(d.Pools))
	for i := range d.Pools {
		if pool := &d.Pools[i]; inScope(pool) {
			groups[i] = newPoolGroup(d, pool, pools.Faults(i))
		}
	}
	if !slices.ContainsFunc(groups, func(g *poolGroup) bool { return g != nil }) {
		return nil
	}
	for i := range d.Clusters {
		if j, found := pools.Find(d.Clusters[i].Pool); found && groups[j] != nil {
			groups[j].addCluster(d, &d.Clusters[i])
		}
	}
	groups = slices.DeleteFunc(groups, func(g *poolGroup) bool { return g == nil })
	countWaitingClaims(d, groups)
	for _, g := range groups {
		g.readPool(d)
		counted = append(counted, g.group)
	}
	return counted
}

// newPoolGroup returns nil for a pool that gets no conditions.
func newPoolGroup(d *draft.Draft, pool *fleet.Pool, faults []fleet.Fault) *poolGroup {
	if faults == nil {
		faults = view.PoolFaults(pool)
	}
	// A healthy install can take an hour.
	g := newGroup(d, pool, kind{members: "clusters", unexplained: 90 * time.Minute}, pool.Progress, faults)
	if g == nil {
		return nil
	}
	return &poolGroup{group: g, pool: pool, spec: view.SpecOf(pool)}
}

// countWaitingClaims takes each claim as waiting on the pool that the pool planner builds in.
func countWaitingClaims(d *draft.Draft, groups []*poolGroup) {
	// Linking the whole stock is costly, and no claim waits while each names a cluster.
	if !slices.ContainsFunc(d.Claims, func(c fleet.Claim) bool { return c.Cluster.Name == "" }) {
		return
	}
	stock := d.Stock(view.UntilDeleted)
	for _, g := range groups {
		pool := stock.FindPool(g.pool.Key())
		g.waiting = len(pool.Waiting)
		g.discountStalledWakes(d, pool)
	}
	d.Wake(stock.WaitingChanges)
}

// discountStalledWakes counts a cluster as down, and not as ready, once claims have waited for it in vain.
func (g *poolGroup) discountStalledWakes(d *draft.Draft, pool *view.Pool) {
	for _, c := range pool.Members {
		if d.HasStalled(c) {
			g.ready--
			g.down = append(g.down, member{created: c.Created, downAt: d.StallsAt(c, c.Power), wasUp: true})
		}
	}
}

func (g *poolGroup) addCluster(d *draft.Draft, c *fleet.Cluster) {
	faults := clusterFaults(c)
	if c.Claim.Name != "" {
		g.addClaimed(c, faults == nil)
		return
	}
	if faults != nil {
		d.Report(c.Ref(), faults...)
	}
	current := g.spec.StalenessOf(c) == view.Current
	switch {
	case c.Deleting() || c.Released:
		g.addLeaving(c, current)
		return
	case faults != nil:
		g.addInvalid(c.Ref())
		return
	case !c.Installed || c.Failure != nil:
		g.down = append(g.down, notInstalled(c, current))
	default:
		g.addInstalled(d, c, current)
	}
	g.upgrading = g.upgrading || !current
}

func clusterFaults(c *fleet.Cluster) []fleet.Fault {
	if len(c.Invalid) > 0 {
		return c.Invalid
	}
	return view.FailureFaults(c.Failure)
}

// addInstalled counts a cluster as ready, asleep or not, unless it is overdue in waking.
func (g *poolGroup) addInstalled(d *draft.Draft, c *fleet.Cluster, current bool) {
	overdue := view.OverdueAt(c, g.pool)
	if window.Reached(overdue, g.now) {
		g.down = append(g.down, member{created: c.Created, downAt: overdue, wasUp: true, isNew: current})
		return
	}
	d.Wake(overdue)
	g.ready++
	g.noteSuccess(c.Created, c.InstalledAt)
}

// addClaimed takes a claimed cluster as proof that installs work. Otherwise a busy pool,
// whose clusters go as fast as they come, would look stalled.
func (g *poolGroup) addClaimed(c *fleet.Cluster, valid bool) {
	g.claimed++
	if valid && c.Installed {
		g.noteSuccess(c.Created, c.InstalledAt)
		g.claimedProgress = window.MostRecent(g.claimedProgress, cmp.Or(c.InstalledAt, c.Created))
		g.handedOver = g.handedOver || !c.ClaimedAt.Before(g.now)
	}
}

func (g *group) addLeaving(c *fleet.Cluster, current bool) {
	g.leaving++
	if m := notInstalled(c, current); !c.Installed && m.failure != nil {
		g.failedAndLeaving = append(g.failedAndLeaving, m)
	}
}

// notInstalled describes a cluster whose install is under way or has failed.
func notInstalled(c *fleet.Cluster, current bool) member {
	m := member{created: c.Created, downAt: c.Created, failure: c.Failure, isNew: current}
	if m.failure == nil && c.InstallStopped {
		m.failure = &fleet.Failure{}
	}
	return m
}

// readPool reads what the pool itself says. It wants its size and a cluster for each
// waiting claim, but no more than its limits leave room for beside its claimed clusters.
func (g *poolGroup) readPool(d *draft.Draft) {
	target := view.Target(g.pool, g.now)
	d.Wake(target.Changes)
	// A pool whose stock follows demand is content with any stock from the one that it builds to the one that it keeps.
	wanted := min(max(g.ready+len(g.down), target.Size+g.waiting), target.Keep+g.waiting)
	g.setWanted(max(min(wanted, view.Ceiling(g.pool)-g.claimed), 0))
	g.controllerError = g.pool.ControllerError
	if failure, failing := view.FailingInstalls(g.pool); failing {
		g.remembered = &fleet.Failure{Class: failure.Class}
	}
}
