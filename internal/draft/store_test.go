package draft

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
)

func TestAnActionThatIsLeftOutPassesOnWhatItWaitedFor(t *testing.T) {
	on := func(kind fleet.ActionKind, name string, after ...int) fleet.Action {
		return fleet.Action{Kind: kind, Object: fleet.Ref{Key: fleet.Key{Name: name}}, After: after}
	}
	assert.Equal(t, []fleet.Action{
		on(fleet.Assign, "claim"),
		on(fleet.SetPower, "cluster", 0),
		on(fleet.Release, "other", 0, 1),
		on(fleet.Delete, "third", 2),
	}, without([]fleet.Action{
		on(fleet.Bind, "unrelated"),
		on(fleet.Assign, "claim"),
		on(fleet.Bind, "cluster", 1),
		on(fleet.SetPower, "cluster"),
		on(fleet.Bind, "cluster", 1),
		on(fleet.Release, "other", 0, 4),
		on(fleet.Delete, "third", 5),
	}, func(a fleet.Action) bool { return a.Kind == fleet.Bind }))
}

func TestAHoldOnAHandoverIsKeptWhicheverEndTheStoreHas(t *testing.T) {
	for _, link := range []fleet.LinkEnd{fleet.OnClaim, fleet.OnCluster} {
		plan := Run(fleet.Snapshot{Now: time.Unix(1, 0), Store: fleet.Store{Link: link, NoConditions: true}}, func(d *Draft) {
			for _, kind := range []fleet.ActionKind{fleet.Assign, fleet.Bind, fleet.SetCondition} {
				d.Hold(fleet.Hold{Wanted: kind})
			}
		})
		assert.ElementsMatch(t, []fleet.Hold{{Wanted: fleet.Assign}, {Wanted: fleet.Bind}}, plan.Holds, link)
	}
}
