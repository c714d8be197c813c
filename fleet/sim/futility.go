package sim

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// While installs fail, each waiting claim starts one after another, and each plan
// reads them all: the work grows with the cube of the time. A pool is given up after
// maxFutile failures in a row that each found a claim waiting for over longWait.
const (
	maxFutile = 2000
	longWait  = 48 * time.Hour
)

// checkFutility counts a pool's failed install. A good one clears the count.
func (s *Simulator) checkFutility(pool fleet.Key) {
	for _, who := range s.waiting {
		if who.pool == pool && s.now.Sub(who.arrived) > longWait {
			s.futile[pool]++
			break
		}
	}
	if s.futile[pool] > maxFutile {
		s.fail(ErrOverloaded, "more than %d installs in a row have failed in pool %q, whose claims have waited over %.0f hours",
			maxFutile, pool, longWait.Hours())
	}
}
