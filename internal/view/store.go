package view

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// StoreFault returns what is wrong with a caller's description of its store, if anything is.
func StoreFault(s fleet.Store) (fault fleet.Fault, found bool) {
	if s.Link == "" || s.Link == fleet.OnCluster || s.Link == fleet.OnClaim {
		return fleet.Fault{}, false
	}
	return fleet.Fault{
		Field: "store.link", Cause: fmt.Sprintf("%q is no end of a link", s.Link), Remedy: "use OnCluster or OnClaim, or leave it empty for both",
	}, true
}

// adaptToStore makes the view look as if the caller's store lacked nothing. It fills
// in the missing end of each link, and marks as invalid each object that asks for
// what the store cannot give. The planners report those as they do any invalid object.
func (v *View) adaptToStore() {
	if lacksWhatIsUsed := v.Store.NoMemory || v.Store.Link != "" || v.Store.NoConditions && v.usesConditions(); !lacksWhatIsUsed {
		return
	}
	for _, kind := range fleet.Kinds() {
		v.List(kind).Detach()
	}
	for object := range v.Objects() {
		dropUnstorable(object, v.Store)
		meta := object.Metadata()
		meta.Invalid = append(slices.Clip(meta.Invalid), unworkable(object, v.Store)...)
	}
	switch v.Store.Link {
	case fleet.OnCluster:
		v.linkClaims()
	case fleet.OnClaim:
		v.linkClusters()
	}
}

// usesConditions reports whether any object has conditions, or needs them.
func (v *View) usesConditions() bool {
	for object := range v.Objects() {
		if len(object.Metadata().Conditions) > 0 || needConditions(object) != nil {
			return true
		}
	}
	return false
}

// dropUnstorable clears what a caller has passed although its store has no place for it.
// No plan could bring such a value up to date, so none may rest on it.
func dropUnstorable(object fleet.Object, store fleet.Store) {
	if store.NoConditions {
		object.Metadata().Conditions = nil
	}
	if store.NoMemory {
		fleet.ApplyTo(object, fleet.Action{Kind: fleet.Remember, Object: object.Ref()}, time.Time{})
	}
}

// unworkable returns a fault for each setting of an object that needs what the store lacks.
func unworkable(object fleet.Object, store fleet.Store) (faults []fleet.Fault) {
	refuse := func(lacking bool, fields []string, cause, remedy string) {
		for _, field := range fields {
			if lacking {
				faults = append(faults, fleet.Fault{Field: field, Cause: cause, Remedy: remedy})
			}
		}
	}
	refuse(store.NoMemory, needMemory(object), "needs a memory, and the store has no place for one", "store a memory, or do without this setting")
	refuse(store.NoConditions, needConditions(object), "needs conditions, and the store has no place for them", "store conditions, or do without this")
	if store.Link == fleet.OnClaim {
		refuse(store.NoConditions, needTimeOfHandover(object), "needs the time of the handover, and the store has no place for it",
			"store conditions, keep the link on the cluster, or do without this setting")
		refuse(true, lacksFinalizer(object), "is missing, and if the claim vanished its cluster would look unused",
			"keep a deleted claim until it is finalized, and give each claim its finalizer when it is made")
	}
	return faults
}

func needMemory(object fleet.Object) (fields []string) {
	switch o := object.(type) {
	case *fleet.Budget:
		return when(o.Rate != nil, "rate")
	case *fleet.Pool:
		return slices.Concat(when(o.ServeAtOnce != 0, "serveAtOnce"), when(o.Backoff != nil && !o.Backoff.Off, "backoff"))
	case *fleet.NodePool:
		// Without a memory, replacements that fail to join would be built for ever.
		return slices.Concat(when(ptr.Or(o.Surge, 0) > 0, "surge"), when(o.Surge == nil && o.Version != "", "version"))
	default:
		return nil
	}
}

func needConditions(object fleet.Object) (fields []string) {
	asked := func(p fleet.Progress) bool { return !p.Off && !reflect.ValueOf(p).IsZero() }
	switch o := object.(type) {
	case *fleet.Pool:
		return when(asked(o.Progress), "progress")
	case *fleet.NodePool:
		return when(asked(o.Progress), "progress")
	case *fleet.Eviction, *fleet.Sizing:
		return []string{"kind"}
	default:
		return nil
	}
}

func needTimeOfHandover(object fleet.Object) (fields []string) {
	switch o := object.(type) {
	case *fleet.Pool:
		return slices.Concat(when(o.ClaimLifetime != 0, "claimLifetime"), when(o.MaxClaimLifetime != 0, "maxClaimLifetime"))
	case *fleet.Claim:
		// A claim that is being deleted needs no clock, and must still let its cluster go.
		return when(o.Lifetime != 0 && !o.Deleting(), "lifetime")
	default:
		return nil
	}
}

func lacksFinalizer(object fleet.Object) (fields []string) {
	claim, isClaim := object.(*fleet.Claim)
	return when(isClaim && !claim.Finalizer && !claim.Deleting(), "finalizer")
}

func when(set bool, field string) []string {
	if !set {
		return nil
	}
	return []string{field}
}

// IsStatus reports whether an action only records something about an object, and changes nothing in the fleet.
func IsStatus(kind fleet.ActionKind) bool {
	return kind == fleet.SetCounts || kind == fleet.SetCondition || kind == fleet.Remember
}
