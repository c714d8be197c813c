//go:build verify

package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

func TestVerifyIncrementalPlanningChangesNoDecision(t *testing.T) { checkIncremental(t, 300) }

func TestVerifyIncrementalPlanningChangesNoRotation(t *testing.T) { checkIncrementalNodes(t, 1000) }

// A pool that follows demand learns for weeks, which a day of a random fleet cannot show.
func TestVerifyIncrementalPlanningChangesNothingThatIsLearnt(t *testing.T) {
	for _, p := range []fleet.Pool{
		{Size: 8, ServeAtOnce: 0.95},
		{Size: 8, ServeAtOnce: 0.95, MinSize: ptr.To(0), MaxSize: ptr.To(12), MaxConcurrent: ptr.To(4)},
		{Size: 8, ServeAtOnce: 0.9, ServeWithin: 5 * minute, MinSize: ptr.To(1), Handover: fleet.WhenInstalled},
		{Size: 8, RunningCount: 8, ServeAtOnce: 0.9, MinSize: ptr.To(0), CannotHibernate: true},
	} {
		c := busy(t, 5)
		got := run(t, onePool(p), c)
		c.Incremental = false
		assert.Equal(t, run(t, onePool(p), c).Totals, got.Totals, "%+v", p)
	}
}

func TestVerifyStatusAndTheOtherPlannersChangeNothingThatIsMeasured(t *testing.T) {
	checkWithoutStatus(t, 200)
}
