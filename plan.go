// Package fleetplan decides what to do about a fleet of clusters, and does none
// of it. [Plan] takes a snapshot of pools, clusters, claims, nodes and budgets,
// and returns the writes to make, what it held back and why, and when to ask again.
//
// The types, and the duties of a caller that carries plans out, are in package
// [github.com/fleetplan/fleetplan/fleet]. Each planner is a package of its
// own, which can be imported alone or chained with your own.
package fleetplan

import (
	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/eviction"
	"github.com/fleetplan/fleetplan/expiry"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/pool"
	"github.com/fleetplan/fleetplan/sizing"
)

// Plan runs every planner, each on the state that the earlier ones leave. It is
// pure, safe for concurrent use, and gives the same plan however the lists are
// ordered. Planning again after [fleet.Apply] gives no actions.
func Plan(s fleet.Snapshot) fleet.Plan {
	return fleet.Chain(
		claim.Plan,
		eviction.Plan,
		expiry.Plan,
		pool.Plan,
		sizing.Plan,
		conditions.Plan,
	)(s)
}
