package pool

import (
	"cmp"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/memory"
	"github.com/fleetplan/fleetplan/internal/view"
)

// write chooses the power of a pool's stock, and puts all that was decided into the
// draft. Of a pool that is out of scope, only the times that can affect others are noted.
func write(d *draft.Draft, p *poolPlan, claims *claimFinder, claimsWait bool) {
	var switches []powerSwitch
	if !p.pool.Deleting() {
		retiring := p.retiring()
		if switches = choosePower(p.stock, retiring); retiring != nil {
			// A budget that holds the delete also ends the need to wake another cluster for it.
			d.Wake(p.gate.NextPhase())
		}
		d.Wake(p.stock.target.Changes)
		wakeForRetries(d, p)
	}
	watchWakes(d, p, switches)
	wakeForStarts(d, p.pool, switches, claimsWait || p.stock.backsOff || p.pool.Deleting() || len(p.stock.outdated.left) == 1)
	if !p.inScope {
		return
	}
	created := writeChanges(d, p, writeMemory(d, p), claims)
	for _, s := range switches {
		d.SetPower(s.cluster.Cluster, s.to, s.why)
	}
	writeHolds(d, p.pool, p.holds)
	reportDefects(d, p.pool)
	writeStatus(d, p.stock, created)
}

// wakeForRetries wakes when a pool may build again, also if some other limit is the one that its hold names.
func wakeForRetries(d *draft.Draft, p *poolPlan) {
	if p.pool.Count(view.Broken) > 0 {
		for _, c := range p.pool.Members {
			d.Wake(d.KeptAsFailed(c))
		}
	}
	if p.stock.mustBuildFirst() {
		d.Wake(p.stock.replacingPaused().until)
	}
	if p.stock.shortfall() <= 0 {
		return
	}
	d.Wake(p.builder.namer.retryAt())
	if p.stock.backsOff {
		d.Wake(p.builder.backoff.nextProbe())
	}
}

// writeMemory writes the memory if it has changed, as it has before any create. The
// creates come after it, so that they fail if this view of the pool is old.
func writeMemory(d *draft.Draft, p *poolPlan) draft.Step {
	if why, changed := p.gate.Record(&p.memory.record); changed {
		p.memory.note(why)
	}
	if p.memory.err != nil {
		d.Report(p.pool.Ref(), memory.Fault(p.memory.err))
		p.memory.note(fleet.Reason{Code: fleet.ReasonMemoryReset})
	}
	for _, c := range p.changes {
		if c.kind == fleet.Delete {
			p.builder.namer.retire(c.cluster.Name)
		}
	}
	why := p.memory.change
	if first := slices.IndexFunc(p.changes, func(c change) bool { return c.kind == fleet.Create }); first >= 0 {
		p.builder.namer.rememberAsked(!slices.ContainsFunc(p.changes[:first], func(c change) bool { return c.freesStock }))
		why.Code = cmp.Or(why.Code, fleet.ReasonBeforeCreate)
	}
	if why.Code == "" {
		return 0
	}
	return d.Remember(p.pool.Pool, p.memory.record.Text(), why)
}

// writeChanges puts the creates and deletes into the plan, after the Remember that accounts
// for them, and returns the last create.
//
// Creates form a chain, so that the first duplicate name stops the rest. Each also
// waits for the deletes that made the pool short, so that a refused delete is not
// followed by a needless replacement.
func writeChanges(d *draft.Draft, p *poolPlan, remembered draft.Step, claims *claimFinder) (created draft.Step) {
	beforeCreate := []draft.Step{remembered}
	var beforeDelete draft.Step
	if p.memory.changed() {
		beforeDelete = remembered
	}
	for _, c := range p.changes {
		if c.kind == fleet.Create {
			created = d.Add(createAction(c, p.stock.target), beforeCreate...)
			beforeCreate = append(beforeCreate[:0], created)
			continue
		}
		deleted := d.Add(fleet.NewAction(fleet.Delete, c.cluster.Cluster, p.stock.target.explain(c.why, false)), beforeDelete)
		if c.freesStock {
			beforeCreate = append(beforeCreate, deleted)
		}
		tellClaims(d, claims.naming(c.cluster), deleted)
	}
	return created
}

func createAction(c change, t target) fleet.Action {
	cluster := c.cluster
	a := fleet.NewAction(fleet.Create, cluster.Cluster, t.explain(c.why, runs(cluster)))
	a.Pool = view.PoolRef(cluster.Pool)
	a.Power, a.Version, a.Slot, a.Weight = cluster.Power, cluster.Version, cluster.Slot, cluster.Weight
	return a
}

// tellClaims lets the claims that name a deleted cluster know.
func tellClaims(d *draft.Draft, claims []*view.Claim, deleted draft.Step) {
	for _, claim := range claims {
		if d.InScope(view.PoolRef(claim.Pool)) {
			d.Observe(claim.Claim, view.ClusterDeleting(), deleted)
		}
	}
}

// claimFinder finds the live claims that name a cluster.
type claimFinder struct {
	claims []view.Claim
	// byCluster is nil until the first delete is written.
	byCluster map[*view.Cluster][]*view.Claim
}

// naming returns the claims oldest first.
func (f *claimFinder) naming(cluster *view.Cluster) []*view.Claim {
	if f.byCluster == nil {
		f.byCluster = make(map[*view.Cluster][]*view.Claim)
		for i := range f.claims {
			c := &f.claims[i]
			lives := c.State == view.Linked || c.State == view.Stuck
			if lives && c.Target != nil {
				f.byCluster[c.Target] = append(f.byCluster[c.Target], c)
			}
		}
	}
	slices.SortFunc(f.byCluster[cluster], view.ClaimsByAge)
	return f.byCluster[cluster]
}
