package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/fleet/manifest"
)

func TestBadKubeFleetObjectIsKeptAndNamesItsField(t *testing.T) {
	for _, c := range []struct{ kind, spec, want string }{
		{"Placement", "policy: {placementType: PickSome}", "spec.policy.placementType"},
		{"Placement", "policy: {placementType: PickN}", "spec.policy.numberOfClusters"},
		{"Placement", "policy: {placementType: PickN, numberOfClusters: -1}", "spec.policy.numberOfClusters"},
		{"Binding", "state: Bound, targetCluster: east", "metadata.labels[kubernetes-fleet.io/parent-CRP]"},
		{"Binding", "state: bound, targetCluster: east", "spec.state"},
		{"Binding", "state: Bound", "spec.targetCluster"},
		{"PlacementEviction", "clusterName: east", "spec.placementName"},
		{"PlacementEviction", "placementName: web", "spec.clusterName"},
		{"PlacementDisruptionBudget", "minAvailable: half", "spec.minAvailable"},
		{"PlacementDisruptionBudget", "maxUnavailable: 120%", "spec.maxUnavailable"},
		{"PlacementDisruptionBudget", "minAvailable: 1, maxUnavailable: 1", "spec.maxUnavailable"},
	} {
		s := parse(t, document("placement.kubernetes-fleet.io/v1beta1 ClusterResource"+c.kind, "metadata: {name: web}, spec: {"+c.spec+"}")).Snapshot
		var file strings.Builder
		assert.NoError(t, manifest.WriteYAML(&file, s))
		assert.Contains(t, file.String(), "- field: "+c.want+"\n", c.spec)
	}
}
