// Package expiry deletes nodes that are too old or have been idle too long, as
// far as the budgets of their pools allow.
//
// [Plan] decides for a snapshot. [Deadlines] says when one object is too old.
//
// Plan needs Budgets to be complete, and Nodes to hold every node of each pool in
// scope: a node that is left out is not counted as unavailable. A node whose pool
// is missing or invalid is never deleted.
//
// # Order
//
// In each pool, nodes that are past their hard deadline go first, whatever the
// budgets say. Expired nodes follow, the longest overdue first, and then empty
// ones, by name. Each of these needs room in the budgets for its reason.
//
// An expired node that is not ready, or never joined, needs less, so that a budget
// does not block its own cure: only the nodes that are being deleted count against it.
package expiry
