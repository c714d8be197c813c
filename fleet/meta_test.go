package fleet_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
)

func TestCompareAgeIsATotalOrder(t *testing.T) {
	oldestFirst := []fleet.Meta{
		{Name: "z", Created: time.Time{}.Add(-time.Hour)},
		{Name: "y", Created: now.Add(-time.Second)},
		{Name: "b", Created: now},
		{Name: "a", Namespace: "team", Created: now.In(time.FixedZone("east", 3600))},
		{Name: "b", Namespace: "team", Created: now, UID: "1"},
		{Name: "b", Namespace: "team", Created: now, UID: "2"},
		{Name: "a"},
		{Name: "b"},
	}
	for i := range oldestFirst {
		for j := range oldestFirst {
			assert.Equal(t, cmp.Compare(i, j), oldestFirst[i].CompareAge(&oldestFirst[j]), "%d against %d", i, j)
		}
	}
}
