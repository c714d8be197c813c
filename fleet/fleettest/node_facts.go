package fleettest

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// This file restates the terms in which the invariants speak of nodes. It is a second
// opinion: keep it apart from the planners' code.

func validNodePool(s fleet.Snapshot, p *fleet.NodePool) bool {
	a, repair := ptr.Or(p.Autoscaling, fleet.Autoscaling{}), ptr.Or(p.Repair, fleet.Repair{})
	return readable(s.NodePools, p) && min(p.Replicas, p.ObservedReplicas, a.Min, ptr.Or(p.Surge, 0)) >= 0 && a.Min <= a.Max &&
		min(ptr.Or(p.Expiry.MaxAge, 0), p.Expiry.Spread, p.Expiry.ForceAfter, ptr.Or(p.IdleDelay, 0), p.JoinTimeout, repair.After) >= 0 &&
		!outOfRange(repair.MaxDown) && !beyondTheStore(s, p)
}

// beyondTheStore reports whether a node pool builds its replacements first, in a store that has no memory for them.
func beyondTheStore(s fleet.Snapshot, p *fleet.NodePool) bool {
	return s.Store.NoMemory && (ptr.Or(p.Surge, 0) > 0 || p.Surge == nil && p.Version != "")
}

// nodesOf returns the nodes that name a pool.
func nodesOf(s fleet.Snapshot, p *fleet.NodePool) (nodes []*fleet.Node) {
	for n := range each(s.Nodes) {
		if n.NodePool == p.Key() {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// stayingNodes returns those of a pool's nodes that are not being deleted.
func stayingNodes(s fleet.Snapshot, p *fleet.NodePool) []*fleet.Node {
	return slices.DeleteFunc(nodesOf(s, p), func(n *fleet.Node) bool { return n.Deleting() })
}

// disruptedNodes yields the nodes that were deleted or taken out of service between two
// states, each with its pool, which is nil if that is missing.
func disruptedNodes(before, after fleet.Snapshot) iter.Seq2[*fleet.NodePool, *fleet.Node] {
	return func(yield func(*fleet.NodePool, *fleet.Node) bool) {
		for n := range each(before.Nodes) {
			later := same(after.Nodes, n)
			disrupted := later != nil && later.Disrupting && !goingAway(n) && readable(before.Nodes, n)
			if (disrupted || newlyDeleted(n, after.Nodes) && !n.Disrupting) && !yield(find(before.NodePools, n.NodePool), n) {
				return
			}
		}
	}
}

// minimumOf is the fewest nodes that a pool's settings ask for. Emptiness stops there.
func minimumOf(p *fleet.NodePool) int {
	if p.Autoscaling != nil {
		return p.Autoscaling.Min
	}
	return p.Replicas
}

func working(n *fleet.Node) bool { return n.Joined && n.Ready }

func goingAway(n *fleet.Node) bool { return n.Deleting() || n.Disrupting || n.Terminating }

// soaked reports whether a node that is ready has been so for some time.
func soaked(s fleet.Snapshot, n *fleet.Node, soak time.Duration) bool {
	return soak <= 0 || passed(cmp.Or(n.ReadySince, n.Created), soak, s.Now)
}

// downSince is zero for a node that works, and where the time is unknown.
func downSince(n *fleet.Node) time.Time {
	switch {
	case !n.Joined:
		return n.Created
	case !n.Ready:
		return n.DownSince
	}
	return time.Time{}
}

// dead reports whether a node is known to have been down for long enough not to use up its own room.
func dead(s fleet.Snapshot, n *fleet.Node) bool { return passed(downSince(n), 10*time.Minute, s.Now) }

// mayBePartitioned reports whether so many nodes of a pool are down that this one, which
// is down too, must stay. A working node that was made since shows that it need not.
func mayBePartitioned(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, r reading) bool {
	down, size := countDown(s, p, r)
	most := size / 2
	if p.Repair != nil && p.Repair.MaxDown != nil {
		most, _ = shareOf(p.Repair.MaxDown, size)
	}
	since := downSince(n)
	return down > max(most, 1) && !slices.ContainsFunc(nodesOf(s, p), func(other *fleet.Node) bool {
		if r == strict && (goingAway(other) || other.Created.Equal(since) || !readable(s.Nodes, other)) {
			return false
		}
		return working(other) && !since.IsZero() && !other.Created.Before(since)
	})
}

// countDown returns how many nodes of a pool are down, and of how many. A node that has
// not joined is down, unless it is a replacement.
func countDown(s fleet.Snapshot, p *fleet.NodePool, r reading) (down, of int) {
	c := countNodes(s, p, 0)
	if r == strict {
		return countOf(nodesOf(s, p), func(n *fleet.Node) bool { return !working(n) }) + c.unreadable, c.available + c.down
	}
	joining := countOf(stayingNodes(s, p), func(n *fleet.Node) bool {
		return !n.Joined && n.Replaces.Name == "" && !goingAway(n) && readable(s.Nodes, n)
	})
	if mayHaveUnlinkedReplacements(p) {
		joining = max(joining-max(len(stayingNodes(s, p))-p.Replicas, 0), 0)
	}
	return c.down + joining, max(c.all(), wantedNodes(p, c, lenient))
}

// aged reports whether a node has lived for its maximum age, plus extra.
func aged(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, extra time.Duration) bool {
	maxAge := cmp.Or(n.MaxAge, p.Expiry.MaxAge)
	return maxAge != nil && !n.Created.IsZero() && s.Now.Sub(n.Created)-extra >= *maxAge
}

func pastHardDeadline(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return p.Expiry.ForceAfter > 0 && aged(s, p, n, p.Expiry.ForceAfter)
}

// drifted reports whether a pool would no longer build a node, and is to replace it for that.
func drifted(p *fleet.NodePool, n *fleet.Node) bool {
	return p.Version != "" && n.Version != "" && n.Version != p.Version || n.Drifted && p.Surge != nil
}

// optedOut reports whether a node is protected or cannot be drained, and its grace period has not ended that.
func optedOut(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, r reading) bool {
	held := n.Protected || s.Now.Before(n.ProtectedUntil) || n.DrainBlockedBy != "" && !dead(s, n)
	if !held || n.GracePeriod == nil || n.NeverExpire {
		return held
	}
	if r == strict {
		return !aged(s, p, n, *n.GracePeriod)
	}
	return !aged(s, p, n, *n.GracePeriod-p.Expiry.Spread)
}

// empty reports whether a node has been idle for its pool's delay, and joined at least a minute ago.
func empty(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	if p.IdleDelay == nil || !n.Joined || n.Workload != fleet.Idle || !soaked(s, n, time.Minute) {
		return false
	}
	if n.IdleSince.IsZero() {
		return *p.IdleDelay == 0
	}
	return s.Now.Sub(n.IdleSince) >= *p.IdleDelay
}

// dueFor returns what a node is due for. Opt-outs count. A spread may make it expire early.
func dueFor(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, r reading) (reasons []fleet.Disruption) {
	if optedOut(s, p, n, r) || r == strict && n.Created.IsZero() {
		return nil
	}
	early := p.Expiry.Spread
	if r == strict {
		early = 0
	}
	for why, due := range map[fleet.Disruption]bool{
		fleet.DisruptionExpired:   !n.NeverExpire && aged(s, p, n, -early),
		fleet.DisruptionEmpty:     empty(s, p, n) && !awaitsWork(s, p, n, r) && (r == lenient || surelySpare(s, p)),
		fleet.DisruptionDrifted:   drifted(p, n),
		fleet.DisruptionUnhealthy: p.Repair != nil && (r == lenient || n.Joined || n.Replaces.Name == "") && passed(downSince(n), cmp.Or(p.Repair.After, 10*time.Minute), s.Now),
	} {
		if due {
			reasons = append(reasons, why)
		}
	}
	slices.Sort(reasons)
	return reasons
}

// awaitsWork reports whether a working node replaces one that is still there and has work to hand over.
func awaitsWork(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node, r reading) bool {
	old := predecessorOf(s, n)
	if old == nil || r == strict {
		return old != nil
	}
	due := !optedOut(s, p, old, strict) && (drifted(p, old) || !old.NeverExpire && aged(s, p, old, 0))
	return n.Ready && !neededForReplicas(s, p, n) && old.Workload != fleet.Idle && (due || old.Deleting())
}

// surelySpare reports whether a pool has more working nodes than its minimum, none of which may be a replacement.
func surelySpare(s fleet.Snapshot, p *fleet.NodePool) bool {
	return countNodes(s, p, 0).available-nodesBeingReplaced(s, p) > minimumOf(p) && !mayHaveUnlinkedReplacements(p)
}

// surgeFor returns how many extra nodes a pool may build for a reason. With 0 it deletes first.
func surgeFor(p *fleet.NodePool, why fleet.Disruption) int {
	switch why {
	case fleet.DisruptionEmpty:
		return 0
	case fleet.DisruptionDrifted:
		return ptr.Or(p.Surge, 1)
	}
	return ptr.Or(p.Surge, 0)
}

// predecessorOf returns the node that this one replaces, if that is still there.
// A node of that name that is younger is another.
func predecessorOf(s fleet.Snapshot, n *fleet.Node) *fleet.Node {
	if old := find(s.Nodes, n.Replaces); old != nil && old != n && old.NodePool == n.NodePool && !old.Created.After(n.Created) {
		return old
	}
	return nil
}

// replacementsOf returns the nodes that name this one as the node they replace, and are not going away.
func replacementsOf(s fleet.Snapshot, p *fleet.NodePool, old *fleet.Node) []*fleet.Node {
	return slices.DeleteFunc(stayingNodes(s, p), func(n *fleet.Node) bool { return goingAway(n) || predecessorOf(s, n) != old })
}

// neededForReplicas reports whether a working replacement may have become an ordinary
// node, because its pool has no more nodes that have joined than it wants.
func neededForReplicas(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return working(n) && p.Autoscaling == nil && countOf(stayingNodes(s, p), func(n *fleet.Node) bool { return n.Joined && !goingAway(n) }) <= p.Replicas
}

// mayHaveUnlinkedReplacements reports whether a pool takes a node beyond its replicas as a replacement.
func mayHaveUnlinkedReplacements(p *fleet.NodePool) bool {
	return p.Autoscaling == nil && p.Replicas > 0 && (p.Version != "" || p.Surge != nil)
}

// mayBeExtra reports whether a node may be the replacement of one that is still there.
func mayBeExtra(s fleet.Snapshot, n *fleet.Node) bool {
	p := find(s.NodePools, n.NodePool)
	return predecessorOf(s, n) != nil || p != nil && mayHaveUnlinkedReplacements(p)
}

// nodesBeingReplaced is the most nodes of a pool that stay and may have a replacement.
func nodesBeingReplaced(s fleet.Snapshot, p *fleet.NodePool) int {
	staying := stayingNodes(s, p)
	linked := countOf(staying, func(n *fleet.Node) bool { return len(replacementsOf(s, p, n)) > 0 })
	if mayHaveUnlinkedReplacements(p) {
		return max(linked, len(staying)-p.Replicas)
	}
	return linked
}

// joinTimedOut reports whether a node is a replacement that has had its time to join.
func joinTimedOut(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) bool {
	return n.Replaces.Name != "" && !n.Joined && passed(n.Created, cmp.Or(p.JoinTimeout, 20*time.Minute), s.Now)
}
