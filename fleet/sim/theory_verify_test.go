//go:build verify

package sim_test

import (
	"fmt"
	"testing"

	"github.com/fleetplan/fleetplan/fleet/sim"
)

func TestVerifyBaseStock(t *testing.T) {
	queue{size: 1, perHour: 0.5, days: 1200}.checkBaseStock(t, sim.Exponential(hour), hour)
	queue{size: 4, perHour: 3, days: 250}.checkBaseStock(t, sim.Uniform(40*minute, hour), 50*minute)
	queue{size: 12, perHour: 12, days: 100}.checkBaseStock(t, sim.Exponential(hour), hour)
}

func TestVerifyErlangC(t *testing.T) {
	for _, q := range []queue{{1, 0.5, 2000}, {3, 2, 800}, {8, 5.5, 400}} {
		t.Run(fmt.Sprint(q), q.checkErlangC)
	}
}
