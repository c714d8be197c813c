// Package view is a snapshot as every planner sees it: pending writes are assumed
// to have landed, and objects are indexed, validated, linked and classified. What
// two planners must agree on is worked out here, once.
package view

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// View is what one planner decides on.
type View struct {
	// Snapshot is the caller's, as it will be if every outstanding write lands. Such a
	// write may be lost, so ask [View.InFlight] before a deletion or a verdict rests on an object.
	fleet.Snapshot

	// Problems is what has been found wrong with the snapshot so far, in any order.
	Problems []fleet.Problem

	// scope is nil when every owner is to be planned.
	scope map[fleet.Ref]bool
	// partners has the owners that share a budget with one in scope. It is nil until it is asked for.
	partners map[fleet.Ref]bool
	// inFlight has the objects with outstanding writes, and when the last of them expires.
	inFlight map[fleet.Ref]time.Time
	// unconfirmed counts, for each owner, the outstanding creates that got no answer.
	unconfirmed map[fleet.Ref]int
	// firstExpiry is when the first outstanding write expires.
	firstExpiry time.Time
	// successes has the answers of lastSuccess.
	successes map[success]time.Time
}

// Of returns the view of a snapshot that has a time.
func Of(s fleet.Snapshot) *View {
	v := &View{Snapshot: s}
	v.readScope()
	v.assumePending()
	v.adaptToStore()
	return v
}

// Report records each fault as a problem of object.
func (v *View) Report(object fleet.Ref, faults ...fleet.Fault) {
	v.Problems = append(v.Problems, ProblemsOf(object, faults...)...)
}

func (v *View) readScope() {
	if v.Scope == nil {
		return
	}
	v.scope = make(map[fleet.Ref]bool, len(v.Scope))
	for _, owner := range v.Scope {
		v.scope[owner] = true
		if !OwnsMembers(owner.Kind) && owner.Kind != fleet.KindCluster {
			v.Report(fleet.Ref{}, fleet.Fault{
				Field: "scope", Cause: fmt.Sprintf("%q is no owner", owner), Remedy: "name a pool, node pool, placement or cluster",
			})
		}
	}
}

// InScope reports whether an owner is to be planned.
func (v *View) InScope(owner fleet.Ref) bool { return v.scope == nil || v.scope[owner] }

// ClusterInScope reports whether a cluster is to be planned: with its pool, or by its own name.
func (v *View) ClusterInScope(c *fleet.Cluster) bool {
	if c.Pool.Name == "" {
		return v.InScope(c.Ref())
	}
	return v.InScope(PoolRef(c.Pool))
}
