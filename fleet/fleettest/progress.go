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

// TrueProgress is the [Invariant] that the conditions of each pool and node pool
// are true of its members. EnoughReady is False exactly while too few are ready.
// Only such a group is stalled: not before the shortest of its thresholds has passed
// without progress, and always after the longest. Only a complete one is AsExpected.
func TrueProgress(before, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 {
		return nil
	}
	wasStalled := make(map[fleet.Ref]bool)
	for _, owner := range slices.Concat(asObjects(before.Pools), asObjects(before.NodePools)) {
		wasStalled[owner.Ref()] = saysStalled(owner.Metadata())
	}
	var errs []error
	for _, p := range plannedPools(after) {
		if h, known := poolHeadcount(after, p); known {
			errs = append(errs, h.judge(after.Now, wasStalled[p.Ref()]))
		}
	}
	for p := range each(after.NodePools) {
		if h, known := nodePoolHeadcount(after, p); known {
			errs = append(errs, h.judge(after.Now, wasStalled[p.Ref()]))
		}
	}
	return errors.Join(errs...)
}

// headcount is a group as [TrueProgress] sees it.
type headcount struct {
	owner                  fleet.Object
	progress               fleet.Progress
	unexplained            time.Duration
	wanted, members, ready int
	// cameUp has the instants at which something of the group's became ready.
	cameUp []time.Time
}

func poolHeadcount(s fleet.Snapshot, p *fleet.Pool) (h headcount, known bool) {
	h = headcount{owner: p, progress: p.Progress, unexplained: 90 * time.Minute}
	claimed := 0
	for c := range each(s.Clusters) {
		switch {
		case c.Pool != p.Key():
			continue
		case !readable(s.Clusters, c):
			return h, false
		case c.Claim.Name != "":
			claimed++
		case c.Deleting():
			continue
		case c.Installed:
			h.members, h.ready = h.members+1, h.ready+1
		default:
			h.members++
		}
		if c.Installed {
			h.cameUp = append(h.cameUp, cmp.Or(c.InstalledAt, c.Created))
		}
	}
	h.wanted = sizeOf(s, p)
	for h.wanted > 0 && (p.MaxSize != nil && h.wanted+claimed > *p.MaxSize || len(p.Inventory) > 0 && h.wanted+claimed > len(p.Inventory)) {
		h.wanted--
	}
	return h, !p.Progress.Off
}

func nodePoolHeadcount(s fleet.Snapshot, p *fleet.NodePool) (h headcount, known bool) {
	h = headcount{owner: p, progress: p.Progress, unexplained: 45 * time.Minute, wanted: p.Replicas}
	listed := false
	for n := range each(s.Nodes) {
		if n.NodePool != p.Key() {
			continue
		}
		if listed = true; !readable(s.Nodes, n) {
			return h, false
		}
		if n.Deleting() {
			continue
		}
		if h.members++; n.Joined && n.Ready {
			h.ready, h.cameUp = h.ready+1, append(h.cameUp, cmp.Or(n.ReadySince, n.Created))
		}
	}
	if a := p.Autoscaling; a != nil {
		h.wanted = max(a.Min, min(h.members, a.Max))
	}
	return h, validNodePool(s, p) && inScope(s, p) && !p.Deleting() && !p.Progress.Off && (listed || p.ObservedReplicas == 0)
}

func saysStalled(meta *fleet.Meta) bool {
	progressing := meta.Conditions.Find(fleet.ConditionProgressing)
	return progressing.Status == fleet.False && progressing.Reason != "AsExpected"
}

func (h headcount) short() bool {
	percent := ptr.Or(h.progress.StalledAt, -1)
	if percent < 0 || percent > 100 {
		percent = 40
	}
	return h.ready < h.wanted && 100*h.ready <= percent*h.wanted
}

func (h headcount) judge(now time.Time, wasStalled bool) error {
	meta := h.owner.Metadata()
	enough, progressing := meta.Conditions.Find(fleet.ConditionEnoughReady), meta.Conditions.Find(fleet.ConditionProgressing)
	wrong := func(format string, args ...any) error {
		return fmt.Errorf("%s has %d members, %d ready of %d wanted, but %s", h.owner.Ref(), h.members, h.ready, h.wanted, fmt.Sprintf(format, args...))
	}
	quiet := max(0, now.Sub(slices.MaxFunc(append(h.cameUp, enough.LastTransitionTime), time.Time.Compare)))
	shortest, longest := h.thresholds()
	switch stalled := saysStalled(meta); {
	case enough.Status == "" || progressing.Status == "":
		return wrong("lacks EnoughReady or Progressing")
	case h.short() != (enough.Status == fleet.False):
		return wrong("EnoughReady is %s", enough.Status)
	case stalled && !h.short():
		return wrong("is stalled as %s", progressing.Reason)
	case stalled && !wasStalled && quiet < shortest:
		return wrong("is stalled as %s after only %s without progress", progressing.Reason, quiet)
	case !stalled && h.short() && quiet >= longest:
		return wrong("is not stalled after %s without progress", quiet)
	case progressing.Reason == "AsExpected" && (h.ready != h.wanted || h.members != h.wanted):
		return wrong("is reported as complete")
	}
	return nil
}

func (h headcount) thresholds() (shortest, longest time.Duration) {
	t := h.progress.Thresholds
	or := func(configured, standard time.Duration) time.Duration { return cmp.Or(max(configured, 0), standard) }
	all := []time.Duration{
		or(t.Missing, 5*time.Minute), or(t.Quota, 15*time.Minute), or(t.Capacity, 30*time.Minute),
		or(t.Controller, 45*time.Minute), or(t.Other, 45*time.Minute), or(t.Unexplained, h.unexplained),
	}
	return slices.Min(all), slices.Max(all)
}
