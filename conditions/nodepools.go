package conditions

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
)

// nodePoolGroups returns the node pools that get conditions, with their nodes counted.
func nodePoolGroups(d *draft.Draft) (counted []*group) {
	inScope := func(pool *fleet.NodePool) bool { return d.InScope(pool.Ref()) }
	pools := view.IndexWhere(d.NodePools, inScope)
	groups := make([]*group, len(d.NodePools))
	for i := range d.NodePools {
		if pool := &d.NodePools[i]; inScope(pool) {
			// A healthy node joins within minutes.
			k := kind{members: "machines", unexplained: 45 * time.Minute, countsMachines: true}
			groups[i] = newGroup(d, pool, k, pool.Progress, view.NodePoolFaults(pool, pools.Faults(i)))
		}
	}
	addNodes(d, groups, &pools)
	for i, g := range groups {
		// If the pool reports nodes and none is listed, they are unknown rather than absent.
		if pool := &d.NodePools[i]; g != nil && (pool.ObservedReplicas == 0 || g.members()+g.leaving > 0) {
			g.readNodePool(pool)
			counted = append(counted, g)
		}
	}
	return counted
}

// addNodes counts each node in its pool's group. groups is by position, and has nil for a pool without one.
func addNodes(d *draft.Draft, groups []*group, pools *view.Index[fleet.NodePool, *fleet.NodePool]) {
	hasGroup := func(n *fleet.Node) bool {
		j, found := pools.Find(n.NodePool)
		return found && groups[j] != nil
	}
	nodes := view.IndexWhere(d.Nodes, hasGroup)
	for i := range d.Nodes {
		n := &d.Nodes[i]
		if j, found := pools.Find(n.NodePool); found && groups[j] != nil {
			groups[j].addNode(d, n, &d.NodePools[j], nodes.Faults(i), isAwaited(d, &nodes, n))
		}
	}
}

// isAwaited reports whether a node is the replacement of one that is still there.
func isAwaited(d *draft.Draft, nodes *view.Index[fleet.Node, *fleet.Node], n *fleet.Node) bool {
	old, listed := nodes.Find(n.Replaces)
	return listed && !nodes.Repeated(old) && d.Nodes[old].NodePool == n.NodePool && !d.Nodes[old].Deleting()
}

func (g *group) addNode(d *draft.Draft, n *fleet.Node, pool *fleet.NodePool, faults []fleet.Fault, awaited bool) {
	if faults == nil {
		faults = view.FailureFaults(n.Failure)
	}
	d.Report(n.Ref(), faults...)
	versioned := n.Version != "" && pool.Version != ""
	switch {
	case n.Deleting():
		g.leaving++
		if !n.Joined && n.Replaces.Name != "" && n.Failure != nil && faults == nil {
			g.failedAndLeaving = append(g.failedAndLeaving, member{created: n.Created, downAt: n.Created, failure: n.Failure, isNew: true})
		}
		return
	case faults != nil:
		g.addInvalid(n.Ref())
		return
	case n.Joined && n.Ready:
		g.ready++
		g.noteSuccess(n.Created, n.ReadySince)
	case awaited && n.Joined:
		// It has no join timeout any more and halts the rollout, so it has failed even without an error.
		g.replacementDown = true
		g.down = append(g.down, member{
			created: n.Created, downAt: cmp.Or(n.DownSince, n.Created), wasUp: true, failure: cmp.Or(n.Failure, &fleet.Failure{}), isNew: true,
		})
	default:
		g.down = append(g.down, member{
			created: n.Created, downAt: cmp.Or(n.DownSince, n.Created), wasUp: n.Joined, failure: n.Failure,
			// Without versions, a node that never joined is taken as part of the upgrade.
			isNew: versioned && n.Version == pool.Version || !versioned && !n.Joined,
		})
	}
	g.upgrading = g.upgrading || disruption.IsDrifted(n, pool)
}

// readNodePool reads what the pool itself says. It needs the members to be counted.
func (g *group) readNodePool(pool *fleet.NodePool) {
	g.upgrading, g.controllerError = g.upgrading || pool.Upgrading, pool.ControllerError
	if failure, failing := view.JoinFailures(pool); failing {
		g.remembered, g.joinTimedOut = &failure, true
	}
	if a := pool.Autoscaling; a != nil {
		g.setWanted(min(max(g.members(), a.Min), a.Max))
	} else {
		g.setWanted(pool.Replicas)
	}
}
