package view

import "github.com/fleetplan/fleetplan/fleet"

// Staleness says why a pool would no longer build a cluster as it is.
type Staleness uint8

// The kinds of staleness, in the order in which they are replaced.
const (
	Current Staleness = iota
	UnknownVersion
	OtherVersion
	UnlistedSlot
)

// Spec is what a pool builds today.
type Spec struct {
	version string
	slots   map[string]bool
}

// SpecOf returns the spec to hold a pool's clusters against.
func SpecOf(pool *fleet.Pool) Spec {
	spec := Spec{version: pool.Version}
	if len(pool.Inventory) > 0 {
		spec.slots = make(map[string]bool, len(pool.Inventory))
		for _, name := range pool.Inventory {
			spec.slots[name] = true
		}
	}
	return spec
}

// StalenessOf judges a cluster in stock. In a pool without a version, only one that the caller marks is stale.
func (s Spec) StalenessOf(c *fleet.Cluster) Staleness {
	switch {
	case c.Stale:
		return OtherVersion
	case s.version == "":
		return Current
	case c.Version == "":
		return UnknownVersion
	case c.Version != s.version:
		return OtherVersion
	case c.Slot != "" && !s.slots[c.Slot]:
		return UnlistedSlot
	default:
		return Current
	}
}

// VersionsDiffer reports whether two versions are both known, and are not the same.
func VersionsDiffer(a, b string) bool { return a != "" && b != "" && a != b }
