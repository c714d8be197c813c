package pool

import (
	"cmp"
	"math"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// slots is which slots exist and which are taken, for all pools of the plan.
type slots struct {
	roster roster.Roster[fleet.Slot, *fleet.Slot]
	// taken is nil until a pool with an inventory wants to create.
	taken map[fleet.Key]bool
}

// shelf is one pool's free slots, best first.
type shelf struct {
	free []*fleet.Slot
	// asOf is one more than the number of slots that were taken when it was last
	// right, so that it is never right at zero.
	asOf int
}

// indexSlots reports the invalid slots, which are never free.
func (p *planner) indexSlots() {
	p.slots.roster = roster.Of(p.Slots)
	for i := range p.Slots {
		p.Report(p.Slots[i].Ref(), p.slots.roster.Faults(i)...)
	}
}

// findTakenSlots counts a cluster of any class: it keeps its slot until it is gone.
func (p *planner) findTakenSlots() {
	p.slots.taken = make(map[fleet.Key]bool)
	for i := range p.Clusters {
		if c := &p.Clusters[i]; c.Slot != "" && c.Pool.Name != "" {
			p.slots.taken[fleet.Key{Namespace: c.Pool.Namespace, Name: c.Slot}] = true
		}
	}
}

func (k *keeper) freeSlots() []*fleet.Slot {
	if k.slots.taken == nil {
		k.findTakenSlots()
	}
	if k.shelf.asOf == 0 {
		k.shelf.free = k.usableSlots()
	}
	if k.shelf.asOf != len(k.slots.taken)+1 {
		k.shelf.free = slices.DeleteFunc(k.shelf.free, func(s *fleet.Slot) bool { return k.slots.taken[s.Key()] })
		k.shelf.asOf = len(k.slots.taken) + 1
	}
	return k.shelf.free
}

func (k *keeper) usableSlots() []*fleet.Slot {
	var usable []*fleet.Slot
	for _, name := range k.pool.Inventory {
		i, found := k.slots.roster.Find(fleet.Key{Namespace: k.pool.Namespace, Name: name})
		if found && k.slots.roster.Faults(i) == nil && !k.Slots[i].Deleting() {
			usable = append(usable, &k.Slots[i])
		}
	}
	slices.SortFunc(usable, byPromise)
	return slices.Compact(usable)
}

// byPromise puts slots that worked first and those that failed last, each the longest rested first.
func byPromise(a, b *fleet.Slot) int {
	order := cmp.Compare(outcomeRank(a), outcomeRank(b))
	if order == 0 && a.Outcome != "" {
		order = a.UsedAt.Compare(b.UsedAt)
	}
	return cmp.Or(order, cmp.Compare(a.Name, b.Name))
}

func outcomeRank(s *fleet.Slot) int {
	switch s.Outcome {
	case fleet.SlotSucceeded:
		return 0
	case "":
		return 1
	default:
		return 2
	}
}

func (k *keeper) slotLimit() limit {
	if len(k.pool.Inventory) == 0 {
		return limit{left: math.MaxInt}
	}
	return limitOf(len(k.freeSlots()), fleet.ReasonNoFreeSlot, 0, len(k.pool.Inventory))
}

// takeSlot returns the best free slot, or none for a pool without an inventory.
func (k *keeper) takeSlot() string {
	if len(k.pool.Inventory) == 0 {
		return ""
	}
	slot := k.freeSlots()[0]
	k.slots.taken[slot.Key()] = true
	k.shelf = shelf{free: k.shelf.free[1:], asOf: k.shelf.asOf + 1}
	return slot.Name
}
