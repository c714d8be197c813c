package view_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	_ "github.com/fleetplan/fleetplan/internal/testing/seeded"
	"github.com/fleetplan/fleetplan/internal/view"
)

func TestIndexAgreesWithAPlainSearch(t *testing.T) {
	part := rapid.StringMatching(`[ab]{0,3}`)
	keys := rapid.Custom(func(t *rapid.T) fleet.Key {
		return fleet.Key{Namespace: part.Draw(t, "namespace"), Name: part.Draw(t, "name")}
	})
	rapid.Check(t, func(t *rapid.T) {
		listed := rapid.SliceOfN(keys, rapid.IntRange(0, 60).Draw(t, "least"), 100).Draw(t, "keys")
		r := view.IndexOf(slotsNamed(listed))

		links := append(rapid.SliceOf(keys).Draw(t, "others"), listed...)
		for _, key := range links {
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

func slotsNamed(keys []fleet.Key) []fleet.Slot {
	slots := make([]fleet.Slot, len(keys))
	for i, key := range keys {
		slots[i].Namespace, slots[i].Name = key.Namespace, key.Name
	}
	return slots
}

func TestALongIndexOfDistinctNamesMindsTheNamespace(t *testing.T) {
	var keys []fleet.Key
	for i := range 100 {
		keys = append(keys, fleet.Key{Namespace: "ours", Name: strconv.Itoa(i)})
	}
	index := view.IndexOf(slotsNamed(keys))
	for key, want := range map[fleet.Key]bool{keys[7]: true, {Namespace: "theirs", Name: "7"}: false, {Namespace: "ours", Name: "100"}: false} {
		_, found := index.Find(key)
		require.Equal(t, want, found, key)
	}
}
