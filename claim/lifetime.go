package claim

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/stock"
)

// Lifetime returns how long a claim on a pool may keep its cluster: its own
// lifetime, else the pool's default, cut to the pool's maximum. With only a
// maximum, that is the lifetime. Zero means that it never ends, which is also the
// answer when it depends on a negative, that is unreadable, value.
func Lifetime(c *fleet.Claim, p *fleet.Pool) time.Duration {
	wanted, most := cmp.Or(c.Lifetime, p.ClaimLifetime), p.MaxClaimLifetime
	switch {
	case wanted < 0 || most < 0:
		return 0
	case wanted == 0 || most == 0:
		return max(wanted, most)
	default:
		return min(wanted, most)
	}
}

// lifetimeOf applies the rules of the pool that the cluster comes from, which may be a fallback.
func lifetimeOf(s *stock.Survey, c *stock.Claim, cluster *stock.Cluster) time.Duration {
	var pool *stock.Pool
	if cluster != nil && c.Asks(cluster) {
		pool = cluster.Owner
	} else {
		pool = s.FindPool(c.Pool)
	}
	switch {
	case pool == nil:
		return c.Lifetime
	case pool.Repeated:
		return 0
	default:
		return Lifetime(c.Claim, pool.Pool)
	}
}

// heldSince is when a claim's clock started, or zero if it does not run.
func heldSince(c *stock.Claim) time.Time {
	if pending := c.Conditions.Find(fleet.ConditionPending); pending.Status == fleet.False {
		return pending.LastTransitionTime
	}
	return time.Time{}
}

// expiryOf is when a claim ends. One that names no cluster does not, so waiting is free.
func expiryOf(s *stock.Survey, c *stock.Claim) time.Time {
	span := lifetimeOf(s, c, c.Target)
	if span == 0 || c.Cluster.Name == "" {
		return time.Time{}
	}
	since := heldSince(c)
	if since.IsZero() {
		return time.Time{}
	}
	return since.Add(span)
}
