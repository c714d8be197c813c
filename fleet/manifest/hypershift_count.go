package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// controlPlane is what a HostedControlPlane says of its cluster.
type controlPlane struct {
	// nodes is nil if it reports no count.
	nodes  *int
	faults []fleet.Fault
	// joined says that its HostedCluster was found.
	joined bool
}

func (h *hypershift) readControlPlane(o *object) {
	var in struct {
		Status struct {
			NodeCount *count `json:"nodeCount"`
		} `json:"status"`
	}
	o.decode(&in)
	plane := &controlPlane{nodes: in.Status.NodeCount.optional(), faults: o.meta.Invalid}
	if h.controlPlanes[o.meta.Key()] != nil && o.meta.Name != "" {
		plane = &controlPlane{faults: []fleet.Fault{
			{Field: "metadata.name", Cause: "several objects have this name", Remedy: "keep one of them"},
		}}
	}
	for i := range plane.faults {
		plane.faults[i].Field = "HostedControlPlane " + plane.faults[i].Field
	}
	h.controlPlanes[o.meta.Key()] = plane
}

// joinCounts gives each HostedCluster the count of its control plane. A cluster whose
// count is in doubt becomes invalid, as it would otherwise shrink.
func (h *hypershift) joinCounts() {
	for _, i := range h.clusters {
		c := &h.out.Snapshot.Clusters[i]
		if plane := h.controlPlanes[controlPlaneOf(c)]; plane != nil {
			plane.joined = true
			c.Sizing.NodeCount, c.Invalid = plane.nodes, append(c.Invalid, plane.faults...)
		} else if stray, found := h.strays[c.Namespace]; found && c.Sizing.Override == "" && !c.Sizing.ByLoad {
			c.Invalid = append(c.Invalid, fleet.Fault{
				Field: "node count", Remedy: "mend its spec.clusterName",
				Cause: fmt.Sprintf("is unknown, as the NodePool %.60q may belong to this cluster", stray),
			})
		}
	}
	h.reportUnjoined()
}

func controlPlaneOf(c *fleet.Cluster) fleet.Key {
	return fleet.Key{Namespace: c.Namespace + "-" + strings.ReplaceAll(c.Name, ".", "-"), Name: c.Name}
}

// reportUnjoined reports the faults that no cluster has taken on.
func (h *hypershift) reportUnjoined() {
	for _, key := range slices.SortedFunc(maps.Keys(h.controlPlanes), fleet.Key.Compare) {
		if plane := h.controlPlanes[key]; !plane.joined {
			h.out.Problems = append(h.out.Problems, view.ProblemsOf(fleet.Ref{Kind: fleet.KindCluster, Key: key}, plane.faults...)...)
		}
	}
}
