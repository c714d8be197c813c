package view_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

func TestEachObjectOfAPlanHasAnOwner(t *testing.T) {
	pool := view.PoolRef(fleet.Key{Name: "ci"})
	member := fleet.Cluster{Meta: fleet.Meta{Name: "member"}, Pool: pool.Key}
	alone := fleet.Cluster{Meta: fleet.Meta{Name: "alone"}}
	created := fleet.Cluster{Meta: fleet.Meta{Name: "created"}}
	plan := fleet.Plan{
		Actions: []fleet.Action{
			{Kind: fleet.Create, Object: created.Ref(), Pool: pool},
			{Kind: fleet.SetPower, Object: created.Ref()},
			{Kind: fleet.Delete, Object: member.Ref()},
		},
		Holds: []fleet.Hold{{Object: alone.Ref()}},
	}
	assert.Equal(t, map[fleet.Ref]fleet.Ref{member.Ref(): pool, created.Ref(): pool, alone.Ref(): alone.Ref()},
		view.OwnersIn(&fleet.Snapshot{Clusters: []fleet.Cluster{member, alone}}, plan))
}
