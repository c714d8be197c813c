package disruption_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/expiry"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

func TestTheOrderOfNamesakesDoesNotDecideWhichIsReplaced(t *testing.T) {
	noon := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	pool := fleet.NodePool{Meta: fleet.Meta{Name: "general"}, Version: "v2", Expiry: fleet.Expiry{MaxAge: ptr.To(time.Hour), ForceAfter: time.Hour}}
	node := func(name, version string, age time.Duration) fleet.Node {
		return fleet.Node{
			Meta: fleet.Meta{Name: name, Created: noon.Add(-age)}, NodePool: pool.Key(), Version: version, Joined: true, Ready: true, Workload: fleet.Busy,
		}
	}
	deleted, replacement := node("twice", "v1", time.Hour), node("new", "v2", time.Minute)
	deleted.Deleted, replacement.Replaces = noon, deleted.Key()
	s := fleet.Snapshot{
		Now: noon, NodePools: []fleet.NodePool{pool},
		Nodes: []fleet.Node{deleted, node("twice", "v1", time.Hour), replacement, node("forced", "v1", 2*time.Hour)},
	}
	assert.NoError(t, fleettest.Deterministic(expiry.Plan, s))
}
