// Package fleettest is property testing for fleet planners and controllers: this
// module's, and yours.
//
//	fleettest.Check(t, myPlanner, fleettest.Snapshots(fleettest.Pools, fleettest.Claims),
//		fleettest.AtEnd(fleettest.RunningCount),
//		fleettest.Always(fleettest.MaxSize, fleettest.ClaimedKept),
//		fleettest.Deterministic,
//	)
//
// It has three kinds of part. Each is a plain function, so you can add your own.
//
//   - A [Feature], such as [Pools] or [BadInput], puts something into the snapshots
//     that [Snapshots] generates. Nothing is generated that you did not ask for.
//   - An [Invariant], such as [RunningCount], judges two states of a fleet. It needs
//     no plan, so it also judges a controller: read the objects before and after.
//   - A [Property], such as [Deterministic], judges a planner on one snapshot.
//     [Always], [AtEnd] and [Explained] make one from invariants.
//
// The invariants share no code with the planners, and accept any choice among
// equals: they say how many clusters must run, never which. They search lists
// plainly, so they suit fleets of hundreds of objects and not of millions.
//
// Later releases may generate other snapshots from the same seed, add to
// [Safety], [Goals], [Wants] and [Everything], and change the words of any error.
package fleettest
