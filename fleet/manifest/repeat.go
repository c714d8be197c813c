package manifest

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/fleet"
)

// identity is what only one object may have.
type identity struct {
	group, kind string
	fleet.Key
}

// origin numbers where an object came from: a peer's object by itself, or a whole snapshot file.
type origin int

// repeats finds the objects that overlapping inputs hold more than once.
type repeats map[identity]*variants

// variants is the objects of one identity. Only a second one makes it worth taking digests.
type variants struct {
	first       string
	firstOrigin origin
	origins     map[[sha256.Size]byte]origin
}

// isRepeat reports whether the same object came before from another origin, in
// whatever format and order of keys. Twins within a snapshot file are no repeat:
// they may stand for two objects that differ in a field that is not kept.
func (r repeats) isRepeat(id identity, object gjson.Result, from origin) bool {
	v := r[id]
	switch {
	case id.Name == "":
		return false
	case v == nil:
		r[id] = &variants{first: object.Raw, firstOrigin: from}
		return false
	case v.origins == nil:
		v.origins = map[[sha256.Size]byte]origin{digest(v.first): v.firstOrigin}
	}
	sum := digest(object.Raw)
	earlier, seen := v.origins[sum]
	if !seen {
		v.origins[sum] = from
	}
	return seen && earlier != from
}

func digest(object string) [sha256.Size]byte {
	// No API server stores a larger object, and taking one apart could fill the memory.
	const largest = 4 << 20
	var tree map[string]any
	if len(object) > largest || json.Unmarshal([]byte(object), &tree) != nil {
		return sha256.Sum256([]byte(object))
	}
	// The entries of a typed list leave their type out.
	delete(tree, "apiVersion")
	delete(tree, "kind")
	sorted, _ := json.Marshal(tree) // what was unmarshalled marshals
	return sha256.Sum256(sorted)
}
