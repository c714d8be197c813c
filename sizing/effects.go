package sizing

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

// effects knows which settings a policy's sizes are responsible for.
type effects struct {
	// given has every value that some size gives a setting.
	given     map[setting]bool
	exclusive []string
}

type setting struct{ name, value string }

func newEffects(s *fleet.Sizing) effects {
	e := effects{given: make(map[setting]bool), exclusive: s.Exclusive}
	for i := range s.Sizes {
		for name, value := range s.Sizes[i].Settings {
			e.given[setting{name, value}] = true
		}
	}
	return e
}

// configuration is what a [fleet.Configure] writes.
type configuration struct {
	set    fleet.Settings
	remove []string
}

// configure returns what takes a cluster to the settings of a size, and whether a
// write is needed. The first always is, because it marks the cluster as scheduled.
func (e effects) configure(c *fleet.ClusterSizing, size *fleet.Size) (change configuration, needed bool) {
	change = configuration{set: lacking(c.Settings, size), remove: e.leftOver(c.Settings, size)}
	return change, !c.Scheduled || change.set != nil || change.remove != nil
}

func lacking(inForce fleet.Settings, size *fleet.Size) (set fleet.Settings) {
	for name, value := range size.Settings {
		if have, found := inForce[name]; found && have == value {
			continue
		}
		if set == nil {
			set = make(fleet.Settings)
		}
		set[name] = value
	}
	return set
}

// leftOver lists the settings that another size left behind. A value that no size
// gives was set by a person, and stays unless the setting is exclusive.
func (e effects) leftOver(inForce fleet.Settings, size *fleet.Size) (remove []string) {
	for name, value := range inForce {
		_, wanted := size.Settings[name]
		if !wanted && (e.given[setting{name, value}] || slices.Contains(e.exclusive, name)) {
			remove = append(remove, name)
		}
	}
	slices.Sort(remove)
	return remove
}
