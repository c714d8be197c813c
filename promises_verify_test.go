//go:build verify

package fleetplan_test

import "testing"

func TestVerifyPromises(t *testing.T) { checkPromises(t, 4000) }

func TestVerifyPromisesWithPoolOptions(t *testing.T) { checkOptions(t, 300) }
