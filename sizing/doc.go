// Package sizing gives each cluster a size class from its node count, and keeps
// the settings that go with the class in force.
//
// The function [For] finds the size for one node count. [Plan] does so for a fleet,
// and slows the changes down: each cluster waits for a delay, and only so many may
// change within a sliding window.
//
// # What the caller must provide
//
// [fleet.Snapshot.Clusters] must be complete, even under a Scope, since the
// window is counted from every cluster's last change. The window is shared, so
// one writer at a time sizes a fleet.
//
// [fleet.Snapshot.NodePools] must hold all the node pools of a cluster in scope,
// unless that cluster has a [fleet.ClusterSizing.NodeCount]. If the snapshot has no
// node pool at all, the count is unknown and the cluster keeps its size. When a count
// cannot be read, mark the cluster or node pool invalid: the cluster is then left as it is.
//
// A cluster's size and its clocks are kept in three conditions, which must be
// stored verbatim: [fleet.ConditionSizeComputed], [fleet.ConditionSizeRequired]
// and [fleet.ConditionSizePending].
package sizing
