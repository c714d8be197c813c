package reconciler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetplan/fleetplan/fleet"
)

func TestConditionKeepsItsNewTimeWhileItsStatusStays(t *testing.T) {
	var stored []metav1.Condition
	c := fleet.Condition{Type: fleet.ConditionEnoughReady, Status: fleet.False, Reason: "Shortfall", Message: "too few"}
	for _, at := range []time.Time{time.Unix(100, 0), time.Unix(200, 0)} {
		c.LastTransitionTime = at
		storeCondition(&stored, c)
		require.Equal(t, []fleet.Condition{c}, convertAll(stored, toCondition))
	}
}
