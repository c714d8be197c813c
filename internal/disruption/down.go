package disruption

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// deadAfter is how long a node must be known to have been down before it is taken for
// dead. It then no longer uses up the room that its own delete needs.
const deadAfter = 10 * time.Minute

// longDownAt returns when a node is taken for dead, or zero if it works or nobody knows.
func longDownAt(n *view.Node) time.Time {
	since := view.DownSince(n.Node)
	if since.IsZero() {
		return time.Time{}
	}
	return since.Add(deadAfter)
}

// outage is how many of a pool's nodes are down. Those that are being deleted still
// count, so that deleting some does not talk the gate into deleting the rest.
type outage struct {
	down, nodes int
	// newestWorking is when the youngest working node was made.
	newestWorking time.Time
}

func (o *outage) add(n *view.Node) {
	o.nodes++
	if !n.Working() {
		o.down++
	} else {
		o.newestWorking = window.MostRecent(o.newestWorking, n.Created)
	}
}

// partition holds a node that is down while so many are that the network is the likelier
// cause. A working node that was made since it went down shows that the pool can be reached.
func (o *outage) partition(n *view.Node, repair *fleet.Repair) (hold fleet.Hold, held bool) {
	most := o.nodes / 2
	if repair != nil && repair.MaxDown != nil {
		most = resolve(*repair.MaxDown, o.nodes)
	}
	most = max(most, 1)
	since := view.DownSince(n.Node)
	if n.Working() || o.down <= most || !since.IsZero() && o.newestWorking.After(since) {
		return fleet.Hold{}, false
	}
	return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonTooManyDown, Have: o.down, Want: most}}, true
}
