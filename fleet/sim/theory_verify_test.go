//go:build verify

package sim_test

import (
	"fmt"
	"testing"

	"github.com/fleetplan/fleetplan/fleet/sim"
)

func TestVerifyBaseStock(t *testing.T) {
	for _, q := range []queue{{1, 0.5, 1200}, {4, 3, 250}, {12, 12, 100}} {
		t.Run(fmt.Sprint(q), func(t *testing.T) {
			q.checkBaseStock(t, sim.Uniform(40*minute, hour), 50*minute)
			q.checkBaseStock(t, sim.Exponential(hour), hour)
		})
	}
}

func TestVerifyErlangC(t *testing.T) {
	for _, q := range []queue{{1, 0.5, 2000}, {3, 2, 800}, {8, 5.5, 400}} {
		t.Run(fmt.Sprint(q), q.checkErlangC)
	}
}
