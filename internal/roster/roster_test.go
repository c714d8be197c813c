package roster_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/roster"
	_ "github.com/fleetplan/fleetplan/internal/seeded"
)

func TestRosterAgreesWithAPlainSearch(t *testing.T) {
	part := rapid.StringMatching(`[ab]{0,3}`)
	keys := rapid.Custom(func(t *rapid.T) fleet.Key {
		return fleet.Key{Namespace: part.Draw(t, "namespace"), Name: part.Draw(t, "name")}
	})
	rapid.Check(t, func(t *rapid.T) {
		listed := rapid.SliceOfN(keys, 0, 100).Draw(t, "keys")
		slots := make([]fleet.Slot, len(listed))
		for i, key := range listed {
			slots[i].Namespace, slots[i].Name = key.Namespace, key.Name
		}
		r := roster.Of(slots)

		for _, key := range append(rapid.SliceOf(keys).Draw(t, "others"), listed...) {
			i, found := r.Find(key)
			require.Equal(t, key.Name != "" && slices.Contains(listed, key), found)
			if found {
				require.Equal(t, key, listed[i])
			}
		}
		for i, key := range listed {
			repeated := slices.Contains(listed[:i], key) || slices.Contains(listed[i+1:], key)
			require.Equal(t, repeated, r.Repeated(i))
			require.Equal(t, repeated || key.Name == "", r.Faults(i) != nil)
		}
	})
}
