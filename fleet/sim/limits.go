package sim

import (
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Limit is a field of a [fleet.Pool] that can put a goal out of reach. Later releases may add some.
type Limit string

// The limits, each named as in a snapshot file.
const (
	LimitMaxSize       Limit = "maxSize"
	LimitMaxConcurrent Limit = "maxConcurrent"
	LimitInventory     Limit = "inventory"
	LimitQuota         Limit = "quota"
)

// Raise says how far a limit must rise for a goal to be met. For an inventory that is
// the number of slots, and for a quota its [fleet.Quota.Limit].
type Raise struct {
	_        extensible
	Limit    Limit
	From, To int
}

// lifted is the value of a limit that is removed.
const lifted = -1

// raises finds the limits that keep a pool from its goal. It lifts them all, puts
// back each one that the goal can be met with, and then lowers the others in turn.
func (t *trial) raises() []Raise {
	raises, values := t.limits(), make(map[Limit]int)
	for _, r := range raises {
		values[r.Limit] = lifted
	}
	if len(raises) == 0 || !t.on(t.withLimits(values)).canMeetGoal() {
		return nil
	}
	// Each value gets a search of its own, because more stock can make up for a low maxConcurrent.
	meetsWith := func(limit Limit, value int) bool {
		others := maps.Clone(values)
		others[limit] = value
		return t.on(t.withLimits(others)).canMeetGoal()
	}
	for i := len(raises) - 1; i >= 0 && len(raises) > 1; i-- {
		if r := raises[i]; meetsWith(r.Limit, r.From) {
			values[r.Limit], raises = r.From, slices.Delete(raises, i, i+1)
		}
	}
	for i := range raises {
		r := &raises[i]
		r.To = leastAbove(r.From, func(value int) bool { return t.failure() != nil || meetsWith(r.Limit, value) })
		values[r.Limit] = r.To
	}
	return raises
}

// leastAbove returns the least number above from that is enough. Some number must be.
func leastAbove(from int, enough func(int) bool) int {
	const longestStep = 1 << 30
	step := 1
	for ; step < longestStep && !enough(from+step); step *= 2 {
		from += step
	}
	return from + 1 + sort.Search(step-1, func(i int) bool { return enough(from + 1 + i) })
}

// limits returns the limits that the pool has, each with its value as From.
func (t *trial) limits() (limits []Raise) {
	p := t.pool
	if p.MaxSize != nil {
		limits = append(limits, Raise{Limit: LimitMaxSize, From: *p.MaxSize})
	}
	if p.MaxConcurrent != nil {
		limits = append(limits, Raise{Limit: LimitMaxConcurrent, From: *p.MaxConcurrent})
	}
	if view.UsesSlots(p) {
		limits = append(limits, Raise{Limit: LimitInventory, From: len(p.Inventory)})
	}
	if !p.Quota.IsZero() {
		limits = append(limits, Raise{Limit: LimitQuota})
		if q, found := store.Find(&t.snapshot, fleet.Ref{Kind: fleet.KindQuota, Key: p.Quota}).(*fleet.Quota); found {
			limits[len(limits)-1].From = q.Limit
		}
	}
	return limits
}

// withLimits returns the fleet with other values for the pool's limits.
func (t *trial) withLimits(values map[Limit]int) fleet.Snapshot {
	s := withPool(t.snapshot, t.search.Pool, func(*fleet.Pool) {})
	p := store.Find(&s, view.PoolRef(t.search.Pool)).(*fleet.Pool)
	for limit, value := range values {
		optional := &value
		if value == lifted {
			optional = nil
		}
		switch limit {
		case LimitMaxSize:
			p.MaxSize = optional
		case LimitMaxConcurrent:
			p.MaxConcurrent = optional
		case LimitInventory:
			setSlots(&s, p, value)
		case LimitQuota:
			setQuota(&s, p, value)
		}
	}
	return s
}

func setSlots(s *fleet.Snapshot, p *fleet.Pool, slots int) {
	if slots == lifted {
		p.Inventory, p.NeedsSlot = nil, false
	}
	p.Inventory, s.Slots = slices.Clip(p.Inventory), slices.Clip(s.Slots)
	for len(p.Inventory) < min(slots, baseObjects) {
		name := "sim-slot-" + strconv.Itoa(len(s.Slots))
		p.Inventory, s.Slots = append(p.Inventory, name), append(s.Slots, fleet.Slot{Meta: fleet.Meta{Namespace: p.Namespace, Name: name}})
	}
}

func setQuota(s *fleet.Snapshot, p *fleet.Pool, limit int) {
	if limit == lifted {
		p.Quota = fleet.Key{}
		return
	}
	others := slices.DeleteFunc(slices.Clone(s.Quotas), func(q fleet.Quota) bool { return q.Key() == p.Quota })
	s.Quotas = append(others, fleet.Quota{Meta: fleet.Meta{Namespace: p.Quota.Namespace, Name: p.Quota.Name}, Limit: limit})
}
