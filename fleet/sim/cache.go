package sim

import (
	"math/rand/v2"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/store"
)

// cache is the controller's lagging lists. Changes are numbered, so that one which
// is overtaken on its way never takes a list back in time.
type cache struct {
	lists  fleet.Snapshot
	delays *rand.Rand
	// latest is the last change made, refreshed the last that all lists show, and
	// shown the last that each has been sent.
	latest, refreshed int
	shown             map[fleet.Kind]int
}

func newCache(lists fleet.Snapshot, delays *rand.Rand) *cache {
	return &cache{lists: lists, delays: delays, shown: make(map[fleet.Kind]int)}
}

func (c *cache) refresh(truth fleet.Snapshot) { c.lists, c.refreshed = truth, c.latest }

// publish lets the controller see that a list has changed, now or after the lag.
func (s *Simulator) publish(kind fleet.Kind) {
	c := s.cache
	if c == nil {
		s.mustPlan = true
		return
	}
	c.latest++
	change, truth := c.latest, s.store.Snapshot()
	var delay time.Duration
	if s.faultyAt(s.now) {
		delay = Uniform(0, s.config.Faults.Lag).draw(c.delays)
	}
	s.after(delay, func() {
		if change > max(c.refreshed, c.shown[kind]) {
			store.ShareList(&c.lists, &truth, kind)
			c.shown[kind] = change
		}
		s.mustPlan = true
	})
}
