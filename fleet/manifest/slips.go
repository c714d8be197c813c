package manifest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxSlips = 2

// slips counts the edits, case aside, from got to want, and says whether they are
// few enough to be slips of the finger: two, or in a word of up to four letters one
// or a swap.
func slips(got, want string) (edits int, near bool) {
	if len(got) > len(want)+maxSlips {
		return 0, false
	}
	got, want = strings.ToLower(got), strings.ToLower(want)
	edits = levenshtein.ComputeDistance(got, want)
	return edits, edits <= min(maxSlips, (len(want)+3)/4) || edits == maxSlips && slices.Equal(letters(got), letters(want))
}

func letters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }

// suggest returns the remedy for a name that is none of the known ones.
func suggest(name string, known []string) string {
	remedy, fewest := "use one of "+strings.Join(known, ", "), maxSlips+1
	for _, candidate := range known {
		if edits, near := slips(name, candidate); near && edits < fewest {
			remedy, fewest = "did you mean "+candidate+"?", edits
		}
	}
	return remedy
}
