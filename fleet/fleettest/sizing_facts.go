package fleettest

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file restates the terms of sizing as plainly as possible, as a second
// opinion. It knows nothing of the order in which clusters take their turns.

// validSizing tries each node count at which a range begins or ends: exactly one size must hold it.
func validSizing(policy *fleet.Sizing) bool {
	if policy == nil || len(policy.Invalid) > 0 || min(policy.IncreaseDelay, policy.DecreaseDelay) < 0 ||
		policy.Rate != nil && (policy.Rate.Count < 1 || policy.Rate.Per < 0) {
		return false
	}
	borders := []int{0}
	for size := range each(policy.Sizes) {
		if size.Name == "" || sizeNamed(policy, size.Name) != size || size.From < 0 || !holdsNodes(size, size.From) {
			return false
		}
		if borders = append(borders, size.From); size.To != nil {
			borders = append(borders, *size.To+1)
		}
	}
	for _, nodes := range borders {
		if count(policy.Sizes, func(size *fleet.Size) bool { return holdsNodes(size, nodes) }) != 1 {
			return false
		}
	}
	return true
}

func holdsNodes(size *fleet.Size, nodes int) bool {
	return size.From <= nodes && (size.To == nil || nodes <= *size.To)
}

func sizeNamed(policy *fleet.Sizing, name string) *fleet.Size {
	for size := range each(policy.Sizes) {
		if size.Name == name {
			return size
		}
	}
	return nil
}

// sizeIn returns the size and the time that a condition holds, or zero values unless it is True.
func sizeIn(c *fleet.Cluster, t fleet.ConditionType) (size string, since time.Time) {
	if condition := c.Conditions.Find(t); condition.Status == fleet.True {
		return condition.Reason, condition.LastTransitionTime
	}
	return "", time.Time{}
}

// resizable reports whether a cluster is one that sizing may write to.
func resizable(s fleet.Snapshot, c *fleet.Cluster) bool {
	for _, t := range []fleet.ConditionType{fleet.ConditionSizeComputed, fleet.ConditionSizeRequired} {
		if size, since := sizeIn(c, t); size != "" && since.IsZero() {
			return false
		}
	}
	return c.Sizing != nil && validSizing(s.Sizing) && !s.Store.NoConditions && readable(s.Clusters, c) && !c.Deleting() &&
		!c.Sizing.Paused && !s.Now.Before(c.Sizing.PausedUntil) && (c.Sizing.NodeCount == nil || *c.Sizing.NodeCount >= 0)
}

// sizeDue returns the size that a resizable cluster should have, which is nil if
// it should keep its own. known is false when its nodes cannot be counted.
func sizeDue(s fleet.Snapshot, c *fleet.Cluster) (due *fleet.Size, known bool) {
	switch {
	case c.Sizing.Override != "":
		return sizeNamed(s.Sizing, c.Sizing.Override), true
	case c.Sizing.ByLoad && sizeNamed(s.Sizing, c.Sizing.Recommended) == nil:
		return &s.Sizing.Sizes[0], true
	case c.Sizing.ByLoad:
		return sizeNamed(s.Sizing, c.Sizing.Recommended), true
	}
	nodes, observed, known := nodesUnder(s, c)
	uncounted := isUncounted(s, c)
	if uncounted || observed && !c.Sizing.APIServerUp {
		if current, _ := sizeIn(c, fleet.ConditionSizeComputed); current != "" {
			return nil, known
		}
		nodes = max(nodes, nodesOnRecord(s.Sizing, c))
	}
	for size := range each(s.Sizing.Sizes) {
		if holdsNodes(size, nodes) {
			due = size
		}
	}
	return due, known
}

// nodesOnRecord returns the fewest nodes that a cluster had, to judge by the sizes that it is published as and waits for.
func nodesOnRecord(policy *fleet.Sizing, c *fleet.Cluster) (nodes int) {
	required, _ := sizeIn(c, fleet.ConditionSizeRequired)
	for size := range each(policy.Sizes) {
		if size.Name == c.Sizing.Published || size.Name == required {
			nodes = max(nodes, size.From)
		}
	}
	return nodes
}

// isUncounted reports whether a cluster gives no count, in a snapshot whose node pools tell nothing.
func isUncounted(s fleet.Snapshot, c *fleet.Cluster) bool {
	return c.Sizing.NodeCount == nil && count(s.NodePools, func(p *fleet.NodePool) bool { return !unlinkedAndInvalid(s, p) }) == 0
}

// unlinkedAndInvalid reports whether a node pool may belong to any cluster of its namespace.
func unlinkedAndInvalid(s fleet.Snapshot, p *fleet.NodePool) bool {
	return p.Cluster.Name == "" && (len(p.Invalid) > 0 || beyondTheStore(s, p))
}

func nodesUnder(s fleet.Snapshot, c *fleet.Cluster) (nodes int, observed, known bool) {
	if c.Sizing.NodeCount != nil {
		return *c.Sizing.NodeCount, false, true
	}
	for pool := range each(s.NodePools) {
		if unlinkedAndInvalid(s, pool) && pool.Namespace == c.Namespace {
			return 0, false, false
		}
		if pool.Cluster != c.Key() {
			continue
		}
		n := pool.Replicas
		if pool.Autoscaling != nil {
			n, observed = pool.ObservedReplicas, true
		}
		if n < 0 || !readable(s.NodePools, pool) || beyondTheStore(s, pool) {
			return 0, false, false
		}
		nodes += n
	}
	return nodes, observed, true
}

// mayMoveFrom returns the first instant at which a cluster's delay lets it move
// to a size. Zero is any. A start later than now counts as now.
func mayMoveFrom(policy *fleet.Sizing, c *fleet.Cluster, to *fleet.Size, now time.Time) time.Time {
	current, start := sizeIn(c, fleet.ConditionSizeComputed)
	from, delay := sizeNamed(policy, current), policy.IncreaseDelay
	shrinks := to.From == 0 || from != nil && from.From > to.From
	if shrinks {
		delay = policy.DecreaseDelay
	}
	switch required, since := sizeIn(c, fleet.ConditionSizeRequired); {
	case required == to.Name:
		start = since
	case start.IsZero():
		return start
	case shrinks:
		start = now
	}
	if start.After(now) {
		start = now
	}
	return start.Add(delay)
}

// resizedWithin reports whether a cluster is in the window at an instant.
func resizedWithin(c *fleet.Cluster, window time.Duration, at time.Time) bool {
	_, changed := sizeIn(c, fleet.ConditionSizeComputed)
	return window > 0 && !changed.IsZero() && at.Sub(changed) < window
}

// resize is a cluster that was given a size between two states.
type resize struct {
	was *fleet.Cluster
	to  string
	// at is when it was decided, which a write that lands late does not change.
	at time.Time
}

func resizesBetween(before, after fleet.Snapshot) (resizes []resize) {
	for was := range each(before.Clusters) {
		is := same(after.Clusters, was)
		if was.Sizing == nil || is == nil || !readable(before.Clusters, was) {
			continue
		}
		from, _ := sizeIn(was, fleet.ConditionSizeComputed)
		if to, at := sizeIn(is, fleet.ConditionSizeComputed); to != from {
			resizes = append(resizes, resize{was, to, at})
		}
	}
	return resizes
}
