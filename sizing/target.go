package sizing

import (
	"github.com/fleetplan/fleetplan/fleet"
)

// target is the size that a cluster should have, and why.
type target struct {
	// size is nil when the cluster must keep its size and conditions. why is then
	// what holds it, if anything does.
	size *fleet.Size
	why  fleet.Reason
}

// usesNodePools reports whether a cluster's target depends on its node pools.
func usesNodePools(c *fleet.ClusterSizing) bool {
	return c.Override == "" && !c.ByLoad && c.NodeCount == nil
}

// targetOf takes the first source that a cluster has: an override, its load, the
// count of its control plane, the sum of its node pools.
func (p *policy) targetOf(c *cluster, pools nodeCount) target {
	switch facts := c.Sizing; {
	case usesNodePools(facts) && pools.unknown:
		return p.withoutCount(c)
	case usesNodePools(facts):
		return p.byNodePools(c, pools)
	case facts.Override != "":
		return p.byOverride(facts.Override)
	case facts.ByLoad:
		return p.byLoad(facts.Recommended)
	default:
		return p.byNodes(*facts.NodeCount)
	}
}

func (p *policy) byOverride(name string) target {
	if size := p.named[name]; size != nil {
		return targetFor(size, fleet.ReasonSizeOverridden)
	}
	return target{why: fleet.Reason{Code: fleet.ReasonSizeUnknown, Subject: name}}
}

func (p *policy) byLoad(recommended string) target {
	if size := p.named[recommended]; size != nil {
		return targetFor(size, fleet.ReasonSizeRecommended)
	}
	return targetFor(&p.Sizes[0], fleet.ReasonSizeDefault)
}

func (p *policy) byNodes(nodes int) target {
	t := targetFor(p.holding(nodes), fleet.ReasonSizeForNodes)
	t.why.Have = nodes
	return t
}

// byNodePools distrusts observed counts while the API server is down: nodes then
// seem to vanish, and a smaller control plane would deepen the outage. Any size is
// better than none, though.
func (p *policy) byNodePools(c *cluster, pools nodeCount) target {
	t := p.byNodes(pools.nodes)
	switch {
	case c.Sizing.APIServerUp || !pools.observed:
		return t
	case c.current.size == "":
		return p.noSmallerThanBefore(c, t)
	case t.size.Name == c.current.size:
		return target{}
	default:
		t.why.Code = fleet.ReasonSizeUntrusted
		return target{why: t.why}
	}
}

// withoutCount keeps a cluster's size, since an unknown count is not zero.
func (p *policy) withoutCount(c *cluster) target {
	if c.current.size != "" {
		return target{why: fleet.Reason{Code: fleet.ReasonSizeUncounted}}
	}
	return p.noSmallerThanBefore(c, targetFor(p.ascending[0], fleet.ReasonSizeUncounted))
}

// noSmallerThanBefore raises a guess at a first size to the size that the cluster is
// published as, or already waits for. Such a cluster is not new. It has only lost its
// conditions, as in a restore from a backup, and a guess must not shrink it.
func (p *policy) noSmallerThanBefore(c *cluster, guess target) target {
	for _, name := range [...]string{c.Sizing.Published, c.required.size} {
		if before := p.named[name]; before != nil && before.From > guess.size.From {
			guess = targetFor(before, fleet.ReasonSizeUncounted)
		}
	}
	return guess
}

func targetFor(size *fleet.Size, code fleet.ReasonCode) target {
	return target{size: size, why: fleet.Reason{Code: code, Subject: size.Name}}
}
