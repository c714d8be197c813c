package fleettest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// TrueProgress is the [Invariant] that the conditions of each pool and node pool are
// true of its members. EnoughReady is False exactly while too few are ready. A group
// is stalled only while that is so or its replacements fail: not before the shortest
// of its thresholds has passed without progress, and always after the longest. Only a
// complete group, for which no claim waits, is AsExpected.
func TrueProgress(before, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 || after.Store.NoConditions {
		return nil
	}
	earlier := make(map[fleet.Ref]fleet.Conditions)
	for _, owner := range slices.Concat(asObjects(before.Pools), asObjects(before.NodePools)) {
		earlier[owner.Ref()] = owner.Metadata().Conditions
	}
	var errs []error
	for _, p := range plannedPools(after) {
		if g, known := poolGroup(after, p); known {
			errs = append(errs, g.judge(after.Now, earlier[p.Ref()]))
		}
	}
	for p := range each(after.NodePools) {
		if g, known := nodePoolGroup(after, p); known {
			errs = append(errs, g.judge(after.Now, earlier[p.Ref()]))
		}
	}
	return errors.Join(errs...)
}

// group is a pool or node pool as [TrueProgress] sees it.
type group struct {
	owner       fleet.Object
	progress    fleet.Progress
	unexplained time.Duration
	// wanted has each number of members that it may want, as a claim with fallbacks may wait on
	// any of its pools, and a stock that follows demand has only bounds.
	wanted                  []int
	members, ready, waiting int
	// mayBeStalled is the most of the ready ones that may count as down, because claims have waited for them in vain.
	mayBeStalled int
	// cameUp has the instants at which a member became ready, and built those at which the ready ones were created.
	cameUp, built []time.Time

	upgrading bool
	// anyFailed says that a member has failed, or that the owner may remember one that did.
	anyFailed bool
	// newFailures has the instants at which members of the new version failed.
	newFailures []time.Time
	// mayRememberTimeout says that a replacement node may have timed out, which is a stall at once.
	mayRememberTimeout bool
}

func poolGroup(s fleet.Snapshot, p *fleet.Pool) (g group, known bool) {
	g = group{owner: p, progress: p.Progress, unexplained: 90 * time.Minute, anyFailed: p.Memory != ""}
	claimed := 0
	for c := range each(s.Clusters) {
		switch {
		case c.Pool != p.Key():
		case !readable(s.Clusters, c):
			return g, false
		case c.Claim.Name != "":
			if claimed++; c.Installed {
				g.addSuccess(c.Created, c.InstalledAt)
			}
		default:
			g.addStock(s, p, c)
		}
	}
	demand := demandOn(s, p)
	for asked := leastSizeOf(s, p) + demand.least; asked <= sizeOf(s, p)+demand.most; asked++ {
		wanted := asked
		for wanted > 0 && (p.MaxSize != nil && wanted+claimed > *p.MaxSize || usesSlots(p) && wanted+claimed > len(p.Inventory)) {
			wanted--
		}
		g.wanted = append(g.wanted, wanted)
	}
	g.waiting, g.mayBeStalled = demand.least, min(mayHaveStalled(s, p), g.ready)
	return g, !p.Progress.Off
}

func (g *group) addStock(s fleet.Snapshot, p *fleet.Pool, c *fleet.Cluster) {
	g.anyFailed = g.anyFailed || c.Failure != nil || c.InstallStopped
	if !unclaimed(c) {
		return
	}
	g.members++
	g.upgrading = g.upgrading || stale(p, c)
	switch {
	case c.Failure != nil && !stale(p, c):
		g.newFailures = append(g.newFailures, cmp.Or(c.Failure.At, c.Created))
	case c.Failure == nil && c.Installed && !wakingFor(s, c, 30*time.Minute) && !wakingFor(s, c, p.ResumeTimeout):
		g.ready++
		g.addSuccess(c.Created, c.InstalledAt)
	}
}

func (g *group) addSuccess(created, readyAt time.Time) {
	g.built, g.cameUp = append(g.built, created), append(g.cameUp, cmp.Or(readyAt, created))
}

func nodePoolGroup(s fleet.Snapshot, p *fleet.NodePool) (g group, known bool) {
	g = group{
		owner: p, progress: p.Progress, unexplained: 45 * time.Minute, wanted: []int{p.Replicas},
		upgrading: p.Upgrading, mayRememberTimeout: p.Memory != "" && (p.Version != "" || p.Surge != nil),
	}
	nodes := nodesOf(s, p)
	for _, n := range nodes {
		if !readable(s.Nodes, n) {
			return g, false
		}
		if !n.Deleting() {
			g.addNode(s, p, n)
		}
	}
	if a := p.Autoscaling; a != nil {
		g.wanted = []int{max(a.Min, min(g.members, a.Max))}
	}
	return g, validNodePool(s, p) && inScope(s, p) && !p.Deleting() && !p.Progress.Off && (nodes != nil || p.ObservedReplicas == 0)
}

func (g *group) addNode(s fleet.Snapshot, p *fleet.NodePool, n *fleet.Node) {
	g.members++
	g.upgrading = g.upgrading || drifted(p, n)
	switch old := find(s.Nodes, n.Replaces); {
	case working(n):
		g.ready++
		g.addSuccess(n.Created, n.ReadySince)
	case n.Joined && old != nil && old.NodePool == n.NodePool && !old.Deleting():
		// A replacement that died before it took over is a failed upgrade, whatever the versions.
		g.upgrading, g.anyFailed = true, true
		g.newFailures = append(g.newFailures, cmp.Or(ptr.Or(n.Failure, fleet.Failure{}).At, n.DownSince, n.Created))
	case n.Failure != nil:
		if g.anyFailed = true; !n.Joined && !drifted(p, n) {
			g.newFailures = append(g.newFailures, cmp.Or(n.Failure.At, n.DownSince, n.Created))
		}
	}
}

func saysStalled(conditions fleet.Conditions) bool {
	progressing := conditions.Find(fleet.ConditionProgressing)
	return progressing.Status == fleet.False && progressing.Reason != "AsExpected"
}

func (g *group) isShortOf(wanted int) bool {
	percent := ptr.Or(g.progress.StalledAt, -1)
	if percent < 0 || percent > 100 {
		percent = 40
	}
	return g.ready < wanted && 100*g.ready <= percent*wanted
}

// upgradeFails reports whether a new member has failed, and none that was built since is ready.
func (g *group) upgradeFails() bool {
	return g.upgrading && slices.ContainsFunc(g.newFailures, func(failed time.Time) bool {
		return !slices.ContainsFunc(g.built, func(built time.Time) bool { return built.After(failed) })
	})
}

// judge accepts conditions that are true for any numbers that the group may want and have ready.
func (g *group) judge(now time.Time, earlier fleet.Conditions) (err error) {
	for stalled := g.mayBeStalled; stalled >= 0; stalled-- {
		seen := *g
		seen.ready -= stalled
		for _, wanted := range g.wanted {
			untruth := seen.untruth(wanted, now, earlier)
			if untruth == "" {
				return nil
			}
			err = fmt.Errorf("%s has %d members, %d ready of %d wanted, but %s", g.owner.Ref(), g.members, seen.ready, wanted, untruth)
		}
	}
	return err
}

// untruth says what is wrong with the conditions, and is empty if nothing is.
func (g *group) untruth(wanted int, now time.Time, earlier fleet.Conditions) string {
	conditions := g.owner.Metadata().Conditions
	enough, progressing := conditions.Find(fleet.ConditionEnoughReady), conditions.Find(fleet.ConditionProgressing)
	quiet := max(0, now.Sub(slices.MaxFunc(append(g.cameUp, enough.LastTransitionTime), time.Time.Compare)))
	shortest, longest := g.thresholds()
	short, stalled := g.isShortOf(wanted), saysStalled(conditions)
	failedEarlier := earlier.Find(fleet.ConditionEnoughReady).Reason == "ReplacementsFailing"
	switch {
	case enough.Status == "" || progressing.Status == "":
		return "lacks EnoughReady or Progressing"
	case short != (enough.Status == fleet.False):
		return "EnoughReady is " + string(enough.Status)
	case stalled && g.mayRememberTimeout:
		return ""
	case stalled && !short && (!g.upgrading || !g.anyFailed && !failedEarlier):
		return "is stalled as " + progressing.Reason
	case stalled && !saysStalled(earlier) && quiet < shortest:
		return fmt.Sprintf("is stalled as %s after only %s without progress", progressing.Reason, quiet)
	case !stalled && (short || g.upgradeFails()) && quiet >= longest:
		return fmt.Sprintf("is not stalled after %s without progress", quiet)
	case !short && g.upgradeFails() && enough.Reason != "ReplacementsFailing":
		return "does not say that its replacements fail"
	case progressing.Reason == "AsExpected" && (g.ready != wanted || g.members != wanted || g.waiting > 0):
		return "is reported as complete"
	}
	return ""
}

func (g *group) thresholds() (shortest, longest time.Duration) {
	t := g.progress.Thresholds
	or := func(configured, standard time.Duration) time.Duration { return cmp.Or(max(configured, 0), standard) }
	all := []time.Duration{
		or(t.Missing, 5*time.Minute), or(t.Quota, 15*time.Minute), or(t.Capacity, 30*time.Minute),
		or(t.Controller, 45*time.Minute), or(t.Other, 45*time.Minute), or(t.Unexplained, g.unexplained),
	}
	return slices.Min(all), slices.Max(all)
}
