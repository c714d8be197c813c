// Package fleet is the vocabulary of fleetplan: a [Snapshot] goes into a
// [Planner], and a [Plan] comes out.
//
// A simulator or a test carries a plan out in memory, with [Apply]. A
// controller carries it out with [Execute], and has these duties, in order:
//
//  1. Build the snapshot, with Now cut to the precision of your store (for
//     Kubernetes, seconds). Each planner says which lists must be complete. Lists
//     may lag, each on its own, but none may go back in time, and the first
//     snapshot after taking over from another writer must show all that it wrote:
//     wait until its requests have ended, and read uncached.
//  2. Keep an object that you cannot read, and fill in its [Meta.Invalid].
//  3. Give a pool its finalizer before you plan it, and a claim its own with [Assign].
//  4. Set [Snapshot.Pending] to what step 6 kept, and plan.
//  5. Send each action as one request, conditional on its UID and revision, and do
//     not retry it. Store conditions and [Memory] exactly as given.
//  6. Keep [Snapshot.Outstanding] and what Execute returned for the next plan. If
//     sending took long, move each [Pending.Expires] to [PendingFor] after the last write.
//  7. Plan again when an object changes, after an error, and after [Plan.Wait].
//
// Snapshots and plans are plain values. They share whatever they have in common, so
// copy a slice or map before you edit it. Only [ApplyTo] changes an object in place.
//
// To store a snapshot, use package manifest, whose files every later release opens.
// encoding/json is for plans: it does not read a time zone back.
//
// Structs may gain fields, which is why most forbid == and positional literals.
// A new field is off at its zero value.
package fleet

// extensible, as a blank first field, forbids == and positional literals. It
// takes no space.
type extensible [0]func()
