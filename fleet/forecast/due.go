package forecast

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// nextDue returns when an object becomes due for deletion, and why. Both are zero unless that lies ahead.
func nextDue(s fleet.Snapshot, ref fleet.Ref) (at time.Time, why fleet.ReasonCode) {
	object := store.Find(&s, ref)
	if object == nil || object.Metadata().Deleting() || len(object.Metadata().Invalid) > 0 || s.Now.IsZero() {
		return time.Time{}, ""
	}
	switch o := object.(type) {
	case *fleet.Node:
		at, why = nodeDue(&s, o)
	case *fleet.Claim:
		stock := view.Of(s).Stock(view.UntilExpired)
		at, why = stock.FindClaim(ref.Key).Expires, fleet.ReasonLifetimeOver
	case *fleet.Cluster:
		stock := view.Of(s).Stock(view.UntilExpired)
		at, why = clusterDue(&stock.Clusters[s.List(ref.Kind).Index(ref.Key)])
	}
	if !at.After(s.Now) {
		return time.Time{}, ""
	}
	return at, why
}

func nodeDue(s *fleet.Snapshot, n *fleet.Node) (time.Time, fleet.ReasonCode) {
	pool, found := store.Find(s, view.OwnerOf(n)).(*fleet.NodePool)
	if !found {
		return time.Time{}, ""
	}
	at, why := disruption.NextDue(n, pool, s.Now)
	// Each disruption of a node has a reason of its name.
	return at, fleet.ReasonCode(why)
}

// clusterDue has a claimed cluster go with its claim, and one in stock at its pool's maximum age.
func clusterDue(c *view.Cluster) (time.Time, fleet.ReasonCode) {
	switch {
	case c.Protected:
	case c.Holder != nil:
		return c.Holder.Expires, fleet.ReasonClaimEnded
	case c.Owner != nil && c.Owner.Valid && c.Class.InStock():
		at, _ := view.Deadlines(&c.Meta, c.Owner.Expiry)
		return at, fleet.ReasonExpired
	}
	return time.Time{}, ""
}
