package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Changed is a fleet as it would be after a change.
type Changed struct {
	_ [0]func()
	// Result is the changed fleet. Its problems are those of reading the change, and
	// those of the live objects that the change leaves alone.
	Result `json:"-"`
	// Replaced lists the live objects that took their settings from the change, and
	// Added the objects that only the change has. Removed lists the budgets that were
	// written inside an owner's manifest, and that its new manifest lacks.
	Replaced []fleet.Ref `json:"replaced,omitempty"`
	Added    []fleet.Ref `json:"added,omitempty"`
	Removed  []fleet.Ref `json:"removed,omitempty"`
	// Ignored counts the objects of the change that have no effect, as [Result.Skipped] does.
	Ignored map[string]int `json:"ignored,omitempty"`
}

// ApplyChange lays a change, such as the manifests of a pull request, over a live
// fleet. It leaves both as they were.
//
// Each object of the change replaces the settings of the live one of its kind and
// name, so a setting that it leaves out goes back to its default. The live state
// stays: identity, age, status, links and memory. An object that matches none is
// added. The time, the scope and the pending writes are those of the live fleet.
//
// An object without a namespace stands for the live one of its name in any
// namespace. It is an error if there are several.
func ApplyChange(live, change Result) (Changed, error) {
	c := Changed{Result: live, Ignored: change.Skipped}
	for _, kind := range fleet.Kinds() {
		c.Snapshot.List(kind).Detach()
		change.Snapshot.List(kind).Detach()
	}
	change.Problems, change.imageSets = slices.Clone(change.Problems), maps.Clone(change.imageSets)
	if err := fillNamespaces(&change, &live.Snapshot); err != nil {
		return Changed{}, err
	}
	if len(change.Peers) > 0 {
		c.removeInnerBudgets(&change.Snapshot)
	}
	for _, kind := range fleet.Kinds() {
		c.overlay(c.Snapshot.List(kind), change.Snapshot.List(kind))
	}
	if slices.Contains(change.Peers, Hive) {
		c.markStale(&live, &change)
	}
	replaced := setOf(c.Replaced)
	c.Problems = slices.DeleteFunc(slices.Clone(live.Problems), func(p fleet.Problem) bool { return replaced[p.Object] })
	c.Problems = append(c.Problems, change.Problems...)
	c.Peers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(live.Peers, change.Peers))))
	return c, nil
}

func setOf(refs []fleet.Ref) map[fleet.Ref]bool {
	set := make(map[fleet.Ref]bool, len(refs))
	for _, ref := range refs {
		set[ref] = true
	}
	return set
}

// overlay applies the change's objects of one kind. The second of two that share a
// name is added, so that the planners report the name as repeated.
func (c *Changed) overlay(list, change fleet.List) {
	positions := map[fleet.Key]int{}
	for i := range list.Len() {
		positions[list.At(i).Metadata().Key()] = i
	}
	for i := range change.Len() {
		object := change.At(i)
		key := object.Metadata().Key()
		if at, found := positions[key]; found {
			delete(positions, key)
			list.Replace(at, at+1, withSettings(list.At(at), object))
			c.Replaced = append(c.Replaced, object.Ref())
		} else {
			list.Replace(list.Len(), list.Len(), object)
			c.Added = append(c.Added, object.Ref())
		}
	}
}

// removeInnerBudgets drops the live budgets that were part of an owner's old manifest only.
func (c *Changed) removeInnerBudgets(change *fleet.Snapshot) {
	inChange := view.RefsIn(change)
	c.Snapshot.Budgets = slices.DeleteFunc(c.Snapshot.Budgets, func(b fleet.Budget) bool {
		gone := isInnerBudget(&b) && inChange[b.Guards[0]] && !inChange[b.Ref()]
		if gone {
			c.Removed = append(c.Removed, b.Ref())
		}
		return gone
	})
}

// isInnerBudget knows a budget that a reader took out of its owner's manifest by its name.
func isInnerBudget(b *fleet.Budget) bool {
	if len(b.Guards) != 1 {
		return false
	}
	suffix, named := strings.CutPrefix(b.Name, b.Guards[0].Name+".")
	return named && (suffix == "default-budget" || suffix == "no-limit" || strings.HasPrefix(suffix, "budgets["))
}

// markStale judges the stock of Hive's changed pools again. A pool without a version
// of its own shows a new spec only in its image set and its inventory.
func (c *Changed) markStale(live, change *Result) {
	pools := map[fleet.Key]*fleet.Pool{}
	for i := range change.Snapshot.Pools {
		if p := &change.Snapshot.Pools[i]; len(p.Invalid) == 0 {
			pools[p.Key()] = p
		}
	}
	for i := range c.Snapshot.Clusters {
		cluster := &c.Snapshot.Clusters[i]
		p := pools[cluster.Pool]
		if p == nil || !cluster.Claim.IsZero() {
			continue
		}
		if wanted := change.imageSets[p.Ref()]; p.Version == "" && wanted != "" && live.imageSets[p.Ref()] != wanted {
			// A cluster that does not name its image set has that of the live pool, if that is known.
			if has := cmp.Or(live.imageSets[cluster.Ref()], live.imageSets[p.Ref()]); has != "" {
				cluster.Stale = has != wanted
			}
		}
		cluster.Stale = cluster.Stale || usesUnlistedSlot(cluster, p)
	}
}
