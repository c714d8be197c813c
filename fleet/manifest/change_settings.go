package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
)

// withSettings returns an object with the settings of change and the state of live.
// Both are of one kind, and it may write to either.
//
// A member is mostly state, so the few settings that it has are copied to it. Any
// other object is mostly settings, so its state is copied to the change.
func withSettings(live, change fleet.Object) fleet.Object {
	switch c := change.(type) {
	case *fleet.Cluster:
		setCluster(live.(*fleet.Cluster), c)
	case *fleet.Claim:
		l := live.(*fleet.Claim)
		l.Lifetime, l.Priority, l.Patience, l.Fallbacks = c.Lifetime, c.Priority, c.Patience, c.Fallbacks
	case *fleet.Node:
		l := live.(*fleet.Node)
		l.MaxAge, l.GracePeriod = c.MaxAge, c.GracePeriod
		l.Protected, l.ProtectedUntil, l.NeverExpire = c.Protected, c.ProtectedUntil, c.NeverExpire
	case *fleet.Binding, *fleet.Slot:
	default:
		keepState(change, live)
		return change
	}
	addFaults(live.Metadata(), change.Metadata().Invalid)
	return live
}

func setCluster(live, change *fleet.Cluster) {
	live.SleepAfter, live.Protected = change.SleepAfter, change.Protected
	// Controllers write these two as well, so a manifest that is silent does not undo them.
	live.Power, live.Released = cmp.Or(change.Power, live.Power), change.Released || live.Released
	if live.Sizing != nil && change.Sizing != nil {
		sizing, c := *live.Sizing, change.Sizing
		sizing.Override, sizing.ByLoad, sizing.Paused, sizing.PausedUntil = c.Override, c.ByLoad, c.Paused, c.PausedUntil
		live.Sizing = &sizing
	} else {
		live.Sizing = change.Sizing
	}
}

// addFaults keeps a member's own faults, which may be about its state. It leaves out
// what the change lacks in its status, which is not used.
func addFaults(live *fleet.Meta, faults []fleet.Fault) {
	for _, f := range faults {
		if !strings.HasPrefix(f.Field, "status.") {
			live.Invalid = withFault(slices.Clip(live.Invalid), f)
		}
	}
}

// keepState copies the state of an object that is not a member.
func keepState(change, live fleet.Object) {
	faults := change.Metadata().Invalid
	*change.Metadata() = *live.Metadata()
	change.Metadata().Invalid = faults
	switch c := change.(type) {
	case *fleet.Pool:
		l := live.(*fleet.Pool)
		c.ControllerError, c.Finalizer, c.Counts, c.Memory = l.ControllerError, l.Finalizer, l.Counts, l.Memory
	case *fleet.NodePool:
		l := live.(*fleet.NodePool)
		c.ObservedReplicas, c.NoWorkWaits, c.Upgrading = l.ObservedReplicas, l.NoWorkWaits, l.Upgrading
		c.ControllerError, c.Memory = l.ControllerError, l.Memory
	case *fleet.Placement:
		c.Memory = live.(*fleet.Placement).Memory
	}
}
