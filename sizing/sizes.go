package sizing

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// For returns the size whose range holds a node count. The sizes may come in any
// order. It fails for a negative count, and unless the sizes have distinct names
// and cover every count from 0 up exactly once; the error then names each gap and
// overlap. The result shares its Settings with the size that was passed in.
func For(sizes []fleet.Size, nodes int) (fleet.Size, error) {
	var check view.Check
	check.Count("nodes", nodes)
	t := newSizeTable(sizes, &check)
	if err := view.ErrorOf(fleet.Ref{}, check...); err != nil {
		return fleet.Size{}, err
	}
	return *t.holding(nodes), nil
}

// sizeTable is the sizes of a policy, by range and by name.
type sizeTable struct {
	ascending []*fleet.Size
	named     map[string]*fleet.Size
}

// newSizeTable records what is wrong with the sizes. The table is of use only if nothing is.
func newSizeTable(sizes []fleet.Size, check *view.Check) sizeTable {
	t := sizeTable{ascending: make([]*fleet.Size, len(sizes)), named: make(map[string]*fleet.Size, len(sizes))}
	rangesValid := true
	for i := range sizes {
		size := &sizes[i]
		t.checkName(size, check)
		rangesValid = checkRange(size, check) && rangesValid
		t.ascending[i], t.named[size.Name] = size, size
	}
	slices.SortFunc(t.ascending, func(a, b *fleet.Size) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Name, b.Name))
	})
	// Next to a range that makes no sense, gaps and overlaps would only mislead.
	if rangesValid {
		t.checkCoverage(check)
	}
	return t
}

// holding returns the size for a count of 0 or more.
func (t sizeTable) holding(nodes int) *fleet.Size {
	above := sort.Search(len(t.ascending), func(i int) bool { return t.ascending[i].From > nodes })
	return t.ascending[above-1]
}

func (t sizeTable) checkName(size *fleet.Size, check *view.Check) {
	if size.Name == "" {
		check.Fail("sizes", fmt.Sprintf("the size from %d nodes has no name", size.From), "give it one")
	} else if t.named[size.Name] != nil {
		check.Fail("sizes", fmt.Sprintf("several sizes are named %q", size.Name), "give each a name of its own")
	}
}

func checkRange(size *fleet.Size, check *view.Check) (valid bool) {
	switch {
	case size.From < 0:
		check.Fail("sizes", describe(size)+" starts below 0", "start it at 0 or more")
	case size.To != nil && *size.To < size.From:
		check.Fail("sizes", describe(size)+" ends below its start", "correct its from or to")
	default:
		return true
	}
	return false
}

func (t sizeTable) checkCoverage(check *view.Check) {
	if len(t.ascending) == 0 {
		check.Fail("sizes", "there are none", "list sizes that cover every node count from 0 up")
		return
	}
	// furthest is the size that reaches highest so far, which an overlap can keep from being the last.
	furthest := t.ascending[0]
	if furthest.From > 0 {
		check.Fail("sizes", fmt.Sprintf("gap below %s: no size holds %s", describe(furthest), counts(0, furthest.From-1)),
			"start the smallest size at 0")
	}
	for _, next := range t.ascending[1:] {
		checkJoin(furthest, next, check)
		if furthest.To != nil && (next.To == nil || *next.To > *furthest.To) {
			furthest = next
		}
	}
	if furthest.To != nil {
		check.Fail("sizes", fmt.Sprintf("gap above %s: no size holds more than %d nodes", describe(furthest), *furthest.To),
			"leave out the end of the largest size")
	}
}

func checkJoin(lower, upper *fleet.Size, check *view.Check) {
	const remedy = "start each size one above the end of the one before"
	switch {
	case lower.To == nil || *lower.To >= upper.From:
		check.Fail("sizes", fmt.Sprintf("overlap of %s and %s: both hold a node count of %d",
			describe(lower), describe(upper), upper.From), remedy)
	case *lower.To+1 < upper.From:
		check.Fail("sizes", fmt.Sprintf("gap between %s and %s: no size holds %s",
			describe(lower), describe(upper), counts(*lower.To+1, upper.From-1)), remedy)
	}
}

func describe(size *fleet.Size) string {
	if size.To == nil {
		return fmt.Sprintf("%q (from %d)", size.Name, size.From)
	}
	return fmt.Sprintf("%q (%d to %d)", size.Name, size.From, *size.To)
}

func counts(from, to int) string {
	if from == to {
		return fmt.Sprintf("a node count of %d", from)
	}
	return fmt.Sprintf("%d to %d nodes", from, to)
}
