// Package draft is a plan in the making. It holds what every planner does the
// same way: scope, pending writes, the order of actions, and waking.
package draft

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/grow"
)

// Draft collects one planner's decisions about one snapshot.
type Draft struct {
	// Snapshot is the snapshot to decide on: the caller's, as it will be if every
	// outstanding write lands. Such a write may be lost, so ask [Draft.InFlight]
	// before a deletion or a verdict rests on an object.
	fleet.Snapshot

	plan  fleet.Plan
	scope map[fleet.Ref]bool
	// inFlight has the objects with outstanding writes, and when the last expires.
	inFlight map[fleet.Ref]time.Time
	// held has the objects on which an action was left out, as later ones must be.
	held map[fleet.Ref]bool
}

// Run lets decide fill in a zero Draft about a snapshot, and returns the finished
// plan. A snapshot without a time is a problem, and is not decided on. The draft
// is no argument of decide, because that would move it to the heap.
func (d *Draft) Run(s *fleet.Snapshot, decide func()) fleet.Plan {
	d.Snapshot, d.plan.Now = *s, s.Now
	if d.Now.IsZero() {
		d.Report(fleet.Ref{}, fleet.Fault{Field: "now", Cause: "the snapshot has no time", Remedy: "set Snapshot.Now"})
		return d.plan
	}
	if len(d.Scope) > 0 {
		d.readScope()
	}
	if len(d.Pending) > 0 {
		d.assumePending()
	}
	decide()
	return d.finish()
}

func (d *Draft) readScope() {
	d.scope = make(map[fleet.Ref]bool, len(d.Scope))
	for _, owner := range d.Scope {
		d.scope[owner] = true
		if !slices.Contains([]fleet.Kind{fleet.KindPool, fleet.KindNodePool, fleet.KindPlacement, fleet.KindCluster}, owner.Kind) {
			d.Report(fleet.Ref{}, fleet.Fault{
				Field: "scope", Cause: fmt.Sprintf("%q is no owner", owner), Remedy: "name a pool, node pool, placement or cluster",
			})
		}
	}
}

func (d *Draft) assumePending() {
	outstanding := d.Outstanding()
	if len(outstanding) == 0 {
		return
	}
	d.inFlight = make(map[fleet.Ref]time.Time, len(outstanding))
	actions := make([]fleet.Action, len(outstanding))
	for i, p := range outstanding {
		actions[i] = p.Action
		d.inFlight[p.Action.Object] = p.Expires
		d.Wake(p.Expires)
	}
	d.Pending = nil
	listed := len(d.Clusters)
	d.Snapshot = fleet.Apply(d.Snapshot, actions)
	// A cluster on its way is dated by its write. Dated now, it would move through
	// the order of age as time passes, and change the plan before WakeAt.
	for i := listed; i < len(d.Clusters); i++ {
		c := &d.Clusters[i]
		c.Created = d.inFlight[c.Ref()].Add(-fleet.PendingFor)
	}
}

// InScope reports whether an owner is to be planned.
func (d *Draft) InScope(owner fleet.Ref) bool { return d.scope == nil || d.scope[owner] }

// ClusterInScope reports whether a cluster is to be planned: with its pool, or by its own name.
func (d *Draft) ClusterInScope(c *fleet.Cluster) bool {
	if c.Pool.Name == "" {
		return d.InScope(c.Ref())
	}
	return d.InScope(fleet.Ref{Kind: fleet.KindPool, Key: c.Pool})
}

// AnyInFlight reports whether any write is outstanding.
func (d *Draft) AnyInFlight() bool { return d.inFlight != nil }

// InFlight reports whether an object has an outstanding write.
func (d *Draft) InFlight(object fleet.Ref) bool {
	return d.inFlight != nil && !d.inFlight[object].IsZero()
}

// InFlightUntil returns when an object's outstanding writes expire, or zero if it has none.
func (d *Draft) InFlightUntil(object fleet.Ref) time.Time { return d.inFlight[object] }

// Hold records what is wanted but not done, and wakes when time may lift it.
func (d *Draft) Hold(h fleet.Hold) {
	grow.Append(&d.plan.Holds, h)
	d.Wake(h.Until)
}

// HoldForWrite holds an action on object until the outstanding writes to blocker settle.
func (d *Draft) HoldForWrite(wanted fleet.ActionKind, object, blocker fleet.Ref) {
	d.Hold(fleet.Hold{
		Object: object, Wanted: wanted,
		Reason: fleet.Reason{Code: fleet.ReasonWritePending}, Until: d.inFlight[blocker],
	})
}

// Report records each fault as a problem of object.
func (d *Draft) Report(object fleet.Ref, faults ...fleet.Fault) {
	for _, fault := range faults {
		d.plan.Problems = append(d.plan.Problems, fleet.Problem{Object: object, Fault: fault})
	}
}

// Wake asks for another plan at the given instant. One that is zero or not in the future is ignored.
func (d *Draft) Wake(at time.Time) { d.plan.Wake(at) }

// finish sorts holds and problems and drops repeats, so that planners may find
// them in the order of the lists.
func (d *Draft) finish() fleet.Plan {
	d.plan.Holds = sortedSet(d.plan.Holds, compareHolds)
	d.plan.Problems = sortedSet(d.plan.Problems, compareProblems)
	// Equal instants may come in different zones, in the order of the lists.
	d.plan.WakeAt = d.plan.WakeAt.UTC()
	return d.plan
}

func sortedSet[T any](list []T, compare func(a, b T) int) []T {
	slices.SortFunc(list, compare)
	return slices.CompactFunc(list, func(a, b T) bool { return compare(a, b) == 0 })
}

func compareHolds(a, b fleet.Hold) int {
	if a.Object != b.Object {
		return a.Object.Compare(b.Object)
	}
	return cmp.Or(
		cmp.Compare(a.Wanted, b.Wanted), cmp.Compare(a.Reason.Code, b.Reason.Code),
		cmp.Compare(a.Reason.Subject, b.Reason.Subject), cmp.Compare(a.Count, b.Count), a.Until.Compare(b.Until),
	)
}

func compareProblems(a, b fleet.Problem) int {
	return cmp.Or(
		a.Object.Compare(b.Object), cmp.Compare(a.Field, b.Field),
		cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Remedy, b.Remedy),
	)
}
