package view

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

// Class is what a cluster is to its pool.
type Class uint8

// The classes, in the order in which they are tested. Broken and those after it are the stock.
const (
	// Unreadable clusters are invalid. They count toward limits and are never written to.
	Unreadable Class = iota
	Deleting
	// Released clusters are marked for removal, or their claim has ended.
	Released
	// Claimed clusters name a claim, whether or not it exists.
	Claimed
	// Promised clusters name nobody, but a claim names them.
	Promised
	// Broken clusters gave up their install, or ran out a timeout of their pool.
	Broken
	// Overdue clusters have been installing for so long that no claim waits for them.
	Overdue
	// Unfit clusters are installed, but have a [Defect] that keeps them from any claim.
	Unfit
	Installing
	// Ready clusters can be handed over now.
	Ready
	// Standby clusters are installed, but asleep or on their way up or down.
	Standby

	classes
)

// InStock reports whether clusters of the class count toward a pool's size.
func (c Class) InStock() bool { return c >= Broken }

// Installed reports whether the class is stock that a claim could get without an install.
func (c Class) Installed() bool { return c == Ready || c == Standby }

// Defect is why no claim may get a cluster or wait for it. A defect alone deletes nothing.
type Defect uint8

// The defects, in the order in which they are tested.
const (
	NoDefect Defect = iota
	SlowInstall
	PastDeadline
	FailedInstall
	SlowWake
)

const (
	// A wake is overdue after wakeAllowance, and an install after installAllowance times the pool's InstallTime.
	wakeAllowance    = 30 * time.Minute
	installAllowance = 3
)

// defectOf judges a cluster that names no claim.
func defectOf(c *fleet.Cluster, pool *fleet.Pool, now time.Time) Defect {
	switch {
	case !c.Installed && window.Reached(OverdueAt(c, pool), now):
		return SlowInstall
	case !c.Installed:
		return NoDefect
	case window.Reached(ForcedAt(&c.Meta, pool.Expiry), now):
		return PastDeadline
	case c.Failure != nil:
		return FailedInstall
	case window.Reached(OverdueAt(c, pool), now):
		return SlowWake
	default:
		return NoDefect
	}
}

// nextDefect is when time alone gives the cluster a defect, or zero if it never does.
func (c *Cluster) nextDefect() time.Time {
	overdue := OverdueAt(c.Cluster, c.Settings())
	if !c.Installed {
		return overdue
	}
	return window.Earlier(overdue, ForcedAt(&c.Meta, c.Settings().Expiry))
}

// classify goes by the cluster's own facts. Claims may then move it to Released or Promised.
func classify(c *fleet.Cluster, pool *fleet.Pool, now time.Time) (Class, Defect) {
	defect := NoDefect
	if c.Claim.Name == "" {
		defect = defectOf(c, pool, now)
	}
	switch {
	case c.Deleting():
		return Deleting, defect
	case c.Released:
		return Released, defect
	case c.Claim.Name != "":
		return Claimed, defect
	case c.InstallStopped || window.Reached(TimeoutAt(c, pool), now):
		return Broken, defect
	case defect == SlowInstall:
		return Overdue, defect
	case defect != NoDefect:
		return Unfit, defect
	case !c.Installed:
		return Installing, defect
	case c.ObservedPower == fleet.Running || pool.Handover == fleet.WhenInstalled:
		return Ready, defect
	default:
		return Standby, defect
	}
}

// InstallTime is how long an install of the pool is expected to take.
func InstallTime(pool *fleet.Pool) time.Duration { return cmp.Or(pool.InstallTime, defaultInstallTime) }

// Allowance is how long a cluster may install or, once installed, wake, before it is overdue.
func Allowance(c *fleet.Cluster, pool *fleet.Pool) time.Duration {
	switch {
	case !c.Installed:
		return installAllowance * InstallTime(pool)
	case pool.ResumeTimeout > 0:
		return min(pool.ResumeTimeout, wakeAllowance)
	default:
		return wakeAllowance
	}
}

// OverdueAt is when claims stop waiting for a cluster that is installing or waking.
// It is zero for any other cluster.
func OverdueAt(c *fleet.Cluster, pool *fleet.Pool) time.Time {
	since := startingSince(c)
	if since.IsZero() {
		return time.Time{}
	}
	return since.Add(Allowance(c, pool))
}

// TimeoutAt is when a cluster that is installing, or is set to run and waking,
// counts as broken. It is zero if the pool sets no such timeout.
func TimeoutAt(c *fleet.Cluster, pool *fleet.Pool) time.Time {
	var timeout time.Duration
	switch {
	case !c.Installed:
		timeout = pool.InstallTimeout
	case c.Power == fleet.Running:
		timeout = pool.ResumeTimeout
	}
	since := startingSince(c)
	if timeout <= 0 || since.IsZero() {
		return time.Time{}
	}
	return since.Add(timeout)
}

// startingSince is when a cluster began the install or the wake that it is still in.
// One that has run since it last began to wake is not waking, whatever is seen of it now.
func startingSince(c *fleet.Cluster) time.Time {
	switch {
	case !c.Installed:
		return c.Created
	case c.ObservedPower == fleet.Running || c.ObservedPower == fleet.Hibernating || !c.RunningSince.Before(c.ResumingSince):
		return time.Time{}
	default:
		return c.ResumingSince
	}
}
