package disruption

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

const (
	defaultRepairAfter = 10 * time.Minute
	// landingTime is how long the work that a node came up for may take to land on it.
	landingTime = time.Minute
)

// Reason is one reason for which a node is disrupted.
type Reason struct {
	Why fleet.Disruption
	// Due returns the instant from which a node is due, opt-outs aside. Zero is never.
	// The nodes that have been due for longest go first, unless ByName is set.
	Due    func(n *fleet.Node, pool *fleet.NodePool, now time.Time) time.Time
	ByName bool
	// Explain returns the reason of the delete.
	Explain func(n *fleet.Node, pool *fleet.NodePool) fleet.Reason
	// Replaced says that the node's work needs a successor, so that the pool's surge applies.
	Replaced bool
}

// Reasons lists them in the order in which they get a budget's room.
var Reasons = [...]Reason{
	{Why: fleet.DisruptionUnhealthy, Due: unhealthyAt, Explain: explainUnhealthy, Replaced: true},
	{Why: fleet.DisruptionExpired, Due: expiredAt, Explain: explainExpired, Replaced: true},
	{Why: fleet.DisruptionDrifted, Due: driftedAt, Explain: explainDrifted, Replaced: true},
	{Why: fleet.DisruptionEmpty, Due: emptyAt, Explain: explainEmpty, ByName: true},
}

// NextDue returns the first instant from which a node is due and not opted out, and
// for which reason. The instant is zero for never.
func NextDue(n *fleet.Node, pool *fleet.NodePool, now time.Time) (at time.Time, why fleet.Disruption) {
	for i := range Reasons {
		if due := Reasons[i].AfterOptOuts(Reasons[i].Due(n, pool, now), n, pool); !window.Earlier(at, due).Equal(at) {
			at, why = due, Reasons[i].Why
		}
	}
	return at, why
}

// AfterOptOuts puts the instant that Due gave off for as long as the node opts out.
func (r *Reason) AfterOptOuts(due time.Time, n *fleet.Node, pool *fleet.NodePool) time.Time {
	if ends, optedOut := optOutEnds(n, pool, r.Why); optedOut {
		return window.Later(due, ends)
	}
	return due
}

// ExpiryOf lets a node's own maximum age replace that of its pool.
func ExpiryOf(n *fleet.Node, pool *fleet.NodePool) fleet.Expiry {
	e := pool.Expiry
	e.MaxAge = cmp.Or(n.MaxAge, e.MaxAge)
	return e
}

func expiredAt(n *fleet.Node, pool *fleet.NodePool, _ time.Time) time.Time {
	due, _ := view.Deadlines(&n.Meta, ExpiryOf(n, pool))
	return due
}

func explainExpired(n *fleet.Node, pool *fleet.NodePool) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonExpired, Duration: *ExpiryOf(n, pool).MaxAge}
}

func emptyAt(n *fleet.Node, pool *fleet.NodePool, now time.Time) time.Time {
	if pool.IdleDelay == nil || !n.Joined || n.Workload != fleet.Idle || n.IdleSince.IsZero() && *pool.IdleDelay > 0 {
		return time.Time{}
	}
	return window.Later(cmp.Or(n.IdleSince, now).Add(*pool.IdleDelay), view.ReadySince(n).Add(landingTime))
}

func explainEmpty(_ *fleet.Node, pool *fleet.NodePool) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonEmpty, Duration: *pool.IdleDelay}
}

// driftedAt dates drift from the node's creation, so that the oldest goes first.
func driftedAt(n *fleet.Node, pool *fleet.NodePool, _ time.Time) time.Time {
	if IsDrifted(n, pool) {
		return n.Created
	}
	return time.Time{}
}

// IsDrifted takes another controller's word for it only in a pool that sets a surge,
// because that controller's users have asked for nothing.
func IsDrifted(n *fleet.Node, pool *fleet.NodePool) bool {
	return hasOtherVersion(n, pool) || n.Drifted && pool.Surge != nil
}

func hasOtherVersion(n *fleet.Node, pool *fleet.NodePool) bool {
	return view.VersionsDiffer(n.Version, pool.Version)
}

func explainDrifted(n *fleet.Node, pool *fleet.NodePool) fleet.Reason {
	if hasOtherVersion(n, pool) {
		return fleet.Reason{Code: fleet.ReasonDrifted, Subject: n.Version}
	}
	return fleet.Reason{Code: fleet.ReasonDrifted}
}

func unhealthyAt(n *fleet.Node, pool *fleet.NodePool, _ time.Time) time.Time {
	since := view.DownSince(n)
	if pool.Repair == nil || since.IsZero() {
		return time.Time{}
	}
	// A node that is dated ahead of the clock would look younger than its own replacement.
	return window.MostRecent(since.Add(repairAfter(pool)), n.Created)
}

func explainUnhealthy(_ *fleet.Node, pool *fleet.NodePool) fleet.Reason {
	return fleet.Reason{Code: fleet.ReasonUnhealthy, Duration: repairAfter(pool)}
}

// repairAfter is how long a node may be down in a pool that has a repair policy.
func repairAfter(pool *fleet.NodePool) time.Duration {
	return cmp.Or(pool.Repair.After, defaultRepairAfter)
}
