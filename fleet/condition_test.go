package fleet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
)

func TestConditionsDifferByAnyOneField(t *testing.T) {
	var blank fleet.Condition
	for _, c := range []fleet.Condition{{Type: "Ready"}, {Status: fleet.True}, {Reason: "Why"}, {Message: "why"}, {LastTransitionTime: now}} {
		assert.False(t, c.Equal(blank), c)
		assert.True(t, c.Equal(c), c)
	}
}
