package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/history"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// buildStockFirst begins the simulation early enough for one install, and lets the
// pools run all their installs at once until the start. So a stock of any size that
// tune may try is built by then.
func (e *experiment) buildStockFirst(f *experimentFlags) error {
	leadIn := max(24*time.Hour, longest(e.config.Install))
	e.snapshot.Now, e.config.WarmUp = e.start.Add(-leadIn), leadIn+f.warmUp.value
	if e.config.End.Sub(e.snapshot.Now) > sim.MaxSpan {
		return fmt.Errorf("--install %s and the claims together are over the limit of %d years", f.install, history.MaxYears)
	}
	planner := e.config.Planner
	e.config.Planner = func(s fleet.Snapshot) fleet.Plan {
		if s.Now.Before(e.start) {
			s.Pools = slices.Clone(s.Pools)
			for i := range s.Pools {
				// A limit of 0 is a pause, under which no stock would ever be built.
				if p := &s.Pools[i]; p.MaxConcurrent != nil && *p.MaxConcurrent > 0 {
					p.MaxConcurrent = nil
				}
			}
		}
		return planner(s)
	}
	return nil
}

// longest returns a time that no draw passes or, of an exponential, 1 in 160,000.
func longest(d sim.Durations) time.Duration {
	text, exponential := strings.CutPrefix(d.String(), "exp:")
	ends := strings.Split(text, "..")
	high, _ := time.ParseDuration(ends[len(ends)-1])
	if exponential {
		return 12 * high
	}
	return high
}
