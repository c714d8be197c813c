package claim

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Lifetime returns how long a claim on a pool may keep its cluster: its own
// lifetime, else the pool's default, cut to the pool's maximum. With only a
// maximum, that is the lifetime. Zero means that it never ends, which is also the
// answer when it depends on a negative value, which stands for an unreadable one.
// For a missing pool, pass the zero Pool.
func Lifetime(c fleet.Claim, p fleet.Pool) time.Duration { return view.Lifetime(&c, &p) }
