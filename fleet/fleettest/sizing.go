package fleettest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// ResizeLimit is the [Invariant] that no scheduled cluster is resized while the
// window of [fleet.Sizing.Rate] is full, and that no size is published that the
// window does not count. Of several resizes it assumes the most favourable order.
func ResizeLimit(before, after fleet.Snapshot) error {
	for was := range each(before.Clusters) {
		if is := same(after.Clusters, was); was.Sizing != nil && is != nil && readable(before.Clusters, was) {
			if size, _ := sizeIn(is, fleet.ConditionSizeComputed); is.Sizing.Published != was.Sizing.Published && is.Sizing.Published != size {
				return fmt.Errorf("%s was published as %q while its size is %q", is.Ref(), is.Sizing.Published, size)
			}
		}
	}
	if !validSizing(before.Sizing) || before.Sizing.Rate == nil {
		return nil
	}
	rate := before.Sizing.Rate
	scheduled := slices.DeleteFunc(resizesBetween(before, after), func(r resize) bool { return !r.was.Sizing.Scheduled })
	for _, r := range scheduled {
		earlier := func(c *fleet.Cluster) bool {
			// A write that lands late cannot be blamed for what was decided with or after it.
			_, changed := sizeIn(c, fleet.ConditionSizeComputed)
			return resizedWithin(c, rate.Per, r.at) && (!r.at.Before(after.Now) || changed.Before(r.at))
		}
		had := count(before.Clusters, earlier)
		added := count(scheduled, func(other *resize) bool {
			return !earlier(other.was) && !other.at.After(r.at) && r.at.Sub(other.at) < rate.Per
		})
		if had >= rate.Count || had+added > rate.Count {
			return fmt.Errorf("%s was resized to %s over the limit of %d in %s: the window held %d, and %d more came into it",
				r.was.Ref(), r.to, rate.Count, rate.Per, had, added)
		}
	}
	return nil
}

// ResizeDue is the [Invariant] that a cluster is resized only to the size that it
// should have, and only once its delay is over. An unknown node count calls for no
// size, and the delay of a decrease runs from when the need was first seen.
func ResizeDue(before, after fleet.Snapshot) error {
	for _, r := range resizesBetween(before, after) {
		if !resizable(before, r.was) {
			continue // SizingStopped judges those.
		}
		due, known := sizeDue(before, r.was)
		if !known || due == nil || due.Name != r.to {
			return fmt.Errorf("%s was resized to %q, which nothing that can be trusted calls for", r.was.Ref(), r.to)
		}
		if from := mayMoveFrom(before.Sizing, r.was, due, r.at); r.at.Before(from) {
			return fmt.Errorf("%s was resized to %s %s before the end of its delay", r.was.Ref(), r.to, from.Sub(r.at))
		}
	}
	return nil
}

// SizingStopped is the [Invariant] that a cluster keeps its size and settings
// while it is paused, invalid or being deleted, and under an invalid policy. One
// with NoEffects always keeps its settings.
func SizingStopped(before, after fleet.Snapshot) error {
	for was := range each(before.Clusters) {
		is := same(after.Clusters, was)
		if was.Sizing == nil || is == nil || find(before.Clusters, was.Key()) != was {
			continue
		}
		if was.Sizing.NoEffects && readable(before.Clusters, was) && !maps.Equal(was.Sizing.Settings, is.Sizing.Settings) {
			return fmt.Errorf("%s was configured, though it takes no effects", was.Ref())
		}
		if resizable(before, was) {
			continue
		}
		const computed = fleet.ConditionSizeComputed
		if !reflect.DeepEqual(was.Sizing, is.Sizing) || !was.Conditions.Find(computed).Equal(is.Conditions.Find(computed)) {
			return fmt.Errorf("%s was sized, though it is paused, invalid or being deleted, or the policy is invalid", was.Ref())
		}
	}
	return nil
}

// SizesInForce is the [Invariant] that each cluster has its size, unless its delay
// runs or the window is full; that the size is published; and that the settings
// are those of the size, with none left over from another. A cluster without a
// size may stay published as it was, until it should have another.
func SizesInForce(_, after fleet.Snapshot) error {
	if len(after.Outstanding()) > 0 {
		return nil
	}
	for c, due := range sizedClusters(after) {
		size, _ := sizeIn(c, fleet.ConditionSizeComputed)
		if due != nil && due.Name != size && !mustWaitForSize(after, c, due) {
			return fmt.Errorf("%s has size %q and not %s, though its delay is over and the window has room", c.Ref(), size, due.Name)
		}
		lastRecord := size == "" && (due == nil || due.Name == c.Sizing.Published)
		if c.Sizing.Published != size && !lastRecord {
			return fmt.Errorf("%s has size %q, but is published as %q", c.Ref(), size, c.Sizing.Published)
		}
		if err := settingsInForce(after.Sizing, c, sizeNamed(after.Sizing, size)); err != nil {
			return err
		}
	}
	return nil
}

// RightSize is the [Invariant] that each cluster has the size that it should. A
// delay or a limit may stand in the way, so it is one for [Explained].
func RightSize(_, after fleet.Snapshot) error {
	var errs []error
	for c, due := range sizedClusters(after) {
		// A size that a pending write brings is as good as there.
		inFlight := slices.ContainsFunc(after.Outstanding(), func(p fleet.Pending) bool { return p.Action.Object == c.Ref() })
		if size, _ := sizeIn(c, fleet.ConditionSizeComputed); due != nil && due.Name != size && !inFlight {
			errs = append(errs, lacks(c, fleet.SetSize, "has size %q and should have %s", size, due.Name))
		}
	}
	return errors.Join(errs...)
}

// sizedClusters yields the clusters that a plan must size, each with its [sizeDue].
func sizedClusters(s fleet.Snapshot) func(yield func(*fleet.Cluster, *fleet.Size) bool) {
	return func(yield func(*fleet.Cluster, *fleet.Size) bool) {
		for c := range each(s.Clusters) {
			if !resizable(s, c) || !inScope(s, c) {
				continue
			}
			if due, known := sizeDue(s, c); known && !yield(c, due) {
				return
			}
		}
	}
}

func mustWaitForSize(s fleet.Snapshot, c *fleet.Cluster, due *fleet.Size) bool {
	if s.Now.Before(mayMoveFrom(s.Sizing, c, due, s.Now)) {
		return true
	}
	rate := s.Sizing.Rate
	return rate != nil && c.Sizing.Scheduled && rate.Count <= resizedLately(s, rate.Per)
}

func resizedLately(s fleet.Snapshot, window time.Duration) int {
	return count(s.Clusters, func(c *fleet.Cluster) bool { return resizedWithin(c, window, s.Now) })
}

func settingsInForce(policy *fleet.Sizing, c *fleet.Cluster, size *fleet.Size) error {
	if size == nil || c.Sizing.NoEffects {
		return nil
	}
	if !c.Sizing.Scheduled {
		return fmt.Errorf("%s has size %s, but was never configured", c.Ref(), size.Name)
	}
	want := fleet.Settings{}
	for name, value := range c.Sizing.Settings {
		fromASize := slices.ContainsFunc(policy.Sizes, func(other fleet.Size) bool {
			given, found := other.Settings[name]
			return found && given == value
		})
		if !fromASize && !slices.Contains(policy.Exclusive, name) {
			want[name] = value
		}
	}
	maps.Copy(want, size.Settings)
	if cmp.Or(c.Sizing.OverridesFor, size.Name) == size.Name {
		maps.Copy(want, c.Sizing.Overrides)
	}
	if !maps.Equal(want, c.Sizing.Settings) {
		return fmt.Errorf("%s of size %s has the settings %v, and should have %v", c.Ref(), size.Name, c.Sizing.Settings, want)
	}
	return nil
}
