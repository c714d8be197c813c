// Package jsontext reshapes JSON that is already encoded, and keeps its keys in their order.
package jsontext

import "slices"

// Join returns one object with the members of two. Both must be compact, as
// json.Marshal writes them, and they must have no key in common.
func Join(first, second []byte) []byte {
	switch {
	case string(first) == "{}":
		return second
	case string(second) == "{}":
		return first
	}
	return slices.Concat(first[:len(first)-1], []byte(","), second[1:])
}
