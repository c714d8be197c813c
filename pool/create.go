package pool

import (
	"github.com/fleetplan/fleetplan/fleet"
)

// limit is how many more clusters one rule lets a pool create.
type limit struct {
	left int
	hold fleet.Hold
}

// creatable is how many of the missing clusters the pool's own limits allow now.
func (k *keeper) creatable() int {
	if k.shortfall() <= 0 || k.pool.Deleting() || k.InFlight(k.pool.Ref()) {
		return 0
	}
	return max(0, min(k.shortfall(), k.tightestLimit().left))
}

// creatableInTime leaves out the limits that only make the pool wait.
func (k *keeper) creatableInTime() int {
	if k.pool.Frozen() {
		return 0
	}
	return min(k.capacity(), k.slotLimit().left, k.nameLimit().left)
}

// tightestLimit returns the limit that allows the fewest creates. Of several that
// allow none it is the one that lasts longest, which is the one to tell a person of.
func (k *keeper) tightestLimit() limit {
	tightest := k.maxSizeLimit()
	for _, l := range [...]limit{k.slotLimit(), k.nameLimit(), k.backoffLimit(), k.roomLimit(), k.planLimit()} {
		if l.left < tightest.left && tightest.left > 0 {
			tightest = l
		}
	}
	return tightest
}

func limitOf(left int, code fleet.ReasonCode, have, want int) limit {
	return limit{left, fleet.Hold{Reason: fleet.Reason{Code: code, Have: have, Want: want}}}
}

func (k *keeper) maxSizeLimit() limit {
	used := len(k.pool.Members)
	return limitOf(k.capacity(), fleet.ReasonMaxSize, used, used+k.capacity())
}

func (k *keeper) roomLimit() limit {
	return limitOf(k.room(), fleet.ReasonMaxConcurrent, k.busy(), k.busy()+k.room())
}

func (k *keeper) planLimit() limit {
	return limitOf(fleet.MaxPoolSize-k.created, fleet.ReasonPlanLimit, k.created, fleet.MaxPoolSize)
}

// create decides on one more cluster. Its power is chosen later, with the rest of the stock.
func (k *keeper) create() {
	why := fleet.Reason{Code: fleet.ReasonBelowSize, Have: k.pool.Stock(), Want: k.needed()}
	switch {
	case k.isBackingOff():
		why = fleet.Reason{Code: fleet.ReasonProbe, Have: k.installs.failures.Count}
	case why.Have >= why.Want:
		why = fleet.Reason{Code: fleet.ReasonSurge, Have: len(k.worn.left)}
	}
	c := &fleet.Cluster{Pool: k.pool.Key(), Version: k.pool.Version, Slot: k.takeSlot(), Weight: k.pool.Weight}
	c.Name, c.Namespace, c.Created = k.takeName(), k.pool.Namespace, k.Now
	if k.pool.NamespacePerCluster {
		c.Namespace = c.Name
	}
	if k.quota != nil {
		c.Weight = int(weightOf(c, k.pool))
	}
	k.created++
	k.changes = append(k.changes, change{kind: fleet.Create, cluster: k.pool.Add(c), why: why})
}
