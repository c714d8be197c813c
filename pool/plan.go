package pool

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// poolPlan is one valid pool's creates and deletes, and the parts that they are
// decided from. They reach the draft only when all are known, because the pool's
// memory depends on them and has to be written first.
type poolPlan struct {
	pool    *view.Pool
	stock   *stock
	builder *builder
	gate    *disruption.Owner
	memory  *poolMemory
	// inScope is false for a pool that is here only for what it shares with others.
	inScope bool

	changes []change
	holds   []hold
}

// change is a create or a delete.
type change struct {
	kind    fleet.ActionKind
	cluster *view.Cluster
	why     fleet.Reason
	// disruption is set for a delete that counts against budgets.
	disruption fleet.Disruption
	// freesStock is set for the delete of a cluster that counted as stock.
	freesStock bool
}

func newPoolPlan(d *draft.Draft, pool *view.Pool, gate *disruption.Owner, common *shared) *poolPlan {
	memory := readMemory(pool.Memory)
	builder := newBuilder(pool, common, memory)
	target := chooseTarget(d, pool, memory)
	gate.SetWanted(target.Size)
	return &poolPlan{
		pool: pool, stock: newStock(d, pool, target, gate, builder.backoff.active()), builder: builder,
		gate: gate, memory: memory, inScope: d.InScope(pool.Ref()),
	}
}

// rule is one reason to create or delete a cluster. The tables of rules say which parts of the plan each one reads.
type rule struct {
	decide func(*poolPlan) decision
	// exhaustive rules act as often as they can before an earlier rule is asked again.
	exhaustive bool
}

// upkeepRules bring the stock to its size. The most urgent comes first.
var upkeepRules = []rule{
	{decide: func(p *poolPlan) decision { return deleteReleased(p.stock) }},
	{decide: func(p *poolPlan) decision { return createMissing(p.stock, p.builder) }},
	{decide: func(p *poolPlan) decision { return deleteBroken(p.stock) }, exhaustive: true},
	{decide: func(p *poolPlan) decision { return deletePastDeadline(p.stock) }},
	{decide: func(p *poolPlan) decision { return deleteSurplus(p.stock, p.gate) }},
	{decide: func(p *poolPlan) decision { return holdForUnreadableClusters(p.stock) }},
	{decide: func(p *poolPlan) decision { return holdForUnreadableClaims(p.stock) }},
}

// allRules also replace stale and aged stock.
var allRules = slices.Concat(upkeepRules, []rule{
	{decide: func(p *poolPlan) decision { return replaceOutdated(p.stock, p.builder, p.gate, fleet.DisruptionStale) }},
	{decide: func(p *poolPlan) decision {
		return replaceOutdated(p.stock, p.builder, p.gate, fleet.DisruptionExpired)
	}},
	{decide: func(p *poolPlan) decision { return keepReserved(p.stock) }},
	{decide: func(p *poolPlan) decision { return finishStaleInstalls(p.stock) }},
})

// drainRules are the only ones for a pool that is being deleted.
var drainRules = []rule{
	{decide: func(p *poolPlan) decision { return deleteReleased(p.stock) }},
	{decide: func(p *poolPlan) decision { return drain(p.stock, p.stock.spareQueue()) }},
	{decide: func(p *poolPlan) decision { return drain(p.stock, p.stock.brokenQueue()) }},
}

// restock makes one change at a time, each by the first rule that has one, until
// no rule has. What the rules answered in that last round are the pool's holds.
func (p *poolPlan) restock(rules []rule) {
	if p.pool.Deleting() {
		rules = drainRules
	}
	for changed := p.inScope; changed; {
		p.holds = p.holds[:0]
		changed = slices.ContainsFunc(rules, p.follow)
	}
}

// follow carries out what a rule decides, and reports whether that was a change.
func (p *poolPlan) follow(r rule) (changed bool) {
	for !changed || r.exhaustive {
		switch next := r.decide(p); {
		case next.change.kind == fleet.Create:
			p.create(next.change.why)
		case next.change.kind == fleet.Delete:
			p.delete(next.change)
		case next.hold.count > 0 && next.hold.by.blocks():
			p.holds = append(p.holds, next.hold)
			return changed
		default:
			return changed
		}
		changed = true
	}
	return true
}

// create adds a cluster. Its power is chosen later, with the rest of the stock.
func (p *poolPlan) create(why fleet.Reason) {
	p.changes = append(p.changes, change{kind: fleet.Create, cluster: p.pool.Add(p.builder.build()), why: why})
}

// retiring returns the ready cluster that is kept only until another has woken, or nil.
func (p *poolPlan) retiring() *view.Cluster {
	for _, h := range p.holds {
		if h.ready != nil && isLastReady(p.stock, h.ready) {
			return h.ready
		}
	}
	return nil
}

// delete takes a cluster out. The rule that chose it has asked the gate already.
func (p *poolPlan) delete(c change) {
	if c.disruption != "" {
		request := disruption.Request{Member: c.cluster, Why: c.disruption}
		if c.why.Code == fleet.ReasonForced {
			request.Exemption = disruption.Forced
		}
		p.gate.Admit(request)
	}
	if q := p.builder.quota; q != nil && (c.disruption == fleet.DisruptionStale || c.disruption == fleet.DisruptionExpired) {
		q.lend(p.pool.NewWeight())
	}
	c.freesStock = c.cluster.Class.InStock()
	p.changes = append(p.changes, c)
	p.stock.remove(c.cluster)
}
