package pool

import (
	"math"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// createMissing builds what the stock lacks. A pool with a quota waits for shareQuotas, which takes turns among pools.
func createMissing(s *stock, b *builder) decision {
	missing := s.shortfall()
	if missing <= 0 {
		return decision{}
	}
	if by := b.blocker(); by.blocks() {
		return holdingCreates(missing, by)
	}
	return creating(whyCreate(s, b))
}

func whyCreate(s *stock, b *builder) fleet.Reason {
	switch {
	case b.backoff.active():
		return fleet.Reason{Code: fleet.ReasonProbe, Have: b.backoff.failures.Count}
	case s.pool.Stock() >= s.needed():
		return fleet.Reason{Code: fleet.ReasonSurge, Have: len(s.outdated.left)}
	default:
		return fleet.Reason{Code: fleet.ReasonBelowSize, Have: s.pool.Stock(), Want: s.needed()}
	}
}

// shared is what the new clusters of all pools draw on during one plan.
type shared struct {
	view   *view.View
	slots  *view.Slots
	names  *namesInUse
	quotas map[fleet.Key]*quota
	// slotRivals has the pools that lack a slot once all have built what they could.
	slotRivals []slotRival
	// created counts toward the limit of one plan.
	created int
}

func newShared(v *view.View, pools []view.Pool) *shared {
	return &shared{view: v, slots: v.FreeSlots(), names: &namesInUse{view: v}, quotas: findQuotas(v, pools)}
}

// builder knows the limits on one pool's creates, and makes its new clusters.
type builder struct {
	pool    *view.Pool
	shared  *shared
	namer   *namer
	backoff *backoff
	// quota is nil for a pool without one.
	quota *quota
	// reservedSlots are taken already, for the clusters that its waiting claims need.
	reservedSlots []string
}

func newBuilder(pool *view.Pool, common *shared, memory *poolMemory) *builder {
	return &builder{
		pool: pool, shared: common, quota: common.quotas[pool.Quota],
		namer: newNamer(pool, common.names, memory), backoff: newBackoff(common.view, pool, memory),
	}
}

// limit is how many more clusters one setting allows, and what to say once that is none.
type limit struct {
	left int
	by   blocker
}

// blocker is zero while the limit allows one more.
func (l limit) blocker() blocker {
	if l.left > 0 {
		return blocker{}
	}
	return l.by
}

var noLimit = limit{left: math.MaxInt}

// limitOf is for an optional setting, of which some is used.
func limitOf(code fleet.ReasonCode, setting *int, used int) limit {
	if setting == nil {
		return noLimit
	}
	return limit{*setting - used, blockedBy(code, used, *setting)}
}

// maxSizeLimit counts every cluster, so a delete frees nothing until the cluster is gone.
func maxSizeLimit(pool *view.Pool) limit {
	return limitOf(fleet.ReasonMaxSize, pool.MaxSize, pool.Total())
}

// roomLimit applies to creates and deletes alike.
func roomLimit(pool *view.Pool) limit {
	return limitOf(fleet.ReasonMaxConcurrent, pool.MaxConcurrent, pool.Busy())
}

func (b *builder) planLimit() limit {
	created := b.shared.created
	return limit{fleet.MaxPoolSize - created, blockedBy(fleet.ReasonPlanLimit, created, fleet.MaxPoolSize)}
}

// ownLimit is the tightest limit but for the quota. Of several that allow nothing it
// is the one that lasts longest, because that is the one to tell a person of.
func (b *builder) ownLimit() limit {
	tightest := noLimit
	for _, l := range [...]limit{
		maxSizeLimit(b.pool), b.slotLimit(), b.namer.limit(), b.backoff.limit(), roomLimit(b.pool), b.planLimit(),
	} {
		if l.left <= 0 {
			return limit{0, l.by}
		}
		tightest.left = min(tightest.left, l.left)
	}
	if by := pendingWrite(b.shared.view, b.pool); by.blocks() {
		return limit{0, by}
	}
	return tightest
}

// lastingLimit leaves out the limits that only make the pool wait.
func (b *builder) lastingLimit() int {
	if b.pool.Frozen() {
		return 0
	}
	return min(maxSizeLimit(b.pool).left, b.slotLimit().left, b.namer.left())
}

// blocker is what keeps the pool from building a cluster by its own decision.
func (b *builder) blocker() blocker {
	if own := b.ownLimit(); own.left <= 0 || b.quota == nil {
		return own.by
	}
	return b.quota.blocker()
}

// build returns a new cluster, with a name and a slot that no other will get.
func (b *builder) build() *fleet.Cluster {
	pool := b.pool
	c := &fleet.Cluster{Pool: pool.Key(), Version: pool.Version, Weight: pool.Weight}
	c.Name, c.Namespace, c.Created = b.namer.take(), pool.Namespace, b.shared.view.Now
	if pool.NamespacePerCluster {
		c.Namespace = c.Name
	}
	if pool.UsesSlots() {
		c.Slot = b.takeSlot()
	}
	if b.quota != nil {
		c.Weight = int(pool.NewWeight())
		b.quota.Used += pool.NewWeight()
	}
	b.shared.created++
	return c
}
