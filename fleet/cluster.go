package fleet

import "time"

// Cluster is one cluster, of a pool or standing alone.
type Cluster struct {
	_ extensible
	Meta

	// Pool links to the pool that made it. With none, no pool touches it.
	Pool Key `json:"pool,omitzero"`
	// Claim is the cluster's end of a link, and ClaimedAt the [Plan.Now] of the
	// [Bind] that wrote it. A cluster that names a claim has left the stock for good.
	Claim     Key       `json:"claim,omitzero"`
	ClaimedAt time.Time `json:"claimedAt,omitzero"`
	// Released marks the cluster for removal, claimed or not. [Release] sets it.
	Released bool `json:"released,omitzero"`
	// Protected keeps every plan from deleting the cluster. It still counts toward
	// limits, and may be handed over.
	Protected bool `json:"protected,omitzero"`

	// Version, Slot and Weight are what [Create] gave it. An empty Version is
	// unknown, an empty Slot is none, and a zero Weight is the pool's.
	Version string `json:"version,omitzero"`
	Slot    string `json:"slot,omitzero"`
	Weight  int    `json:"weight,omitzero"`
	// Stale says that the pool would not build the cluster like this today, whatever
	// the versions say. It is for a caller that can tell so in another way.
	Stale bool `json:"stale,omitzero"`

	// Installed is false while the cluster is being built. InstalledAt is when it
	// turned true; zero means unknown, and Created stands in.
	Installed   bool      `json:"installed,omitzero"`
	InstalledAt time.Time `json:"installedAt,omitzero"`
	// InstallStopped means that the install was given up, so the cluster is broken.
	InstallStopped bool `json:"installStopped,omitzero"`
	// Failure is why the last attempt to install failed. Nil is no failure. Clear it
	// when an install succeeds: a cluster that is installed with a failure is never handed over.
	Failure *Failure `json:"failure,omitzero"`

	// Power is the desired power, which [SetPower] writes. Empty means that the
	// cluster runs although nobody has set it to, so no resume timeout applies.
	Power Power `json:"power,omitzero"`
	// ObservedPower is the actual power. Anything but [Running] and [Hibernating],
	// empty included, is on its way from one to the other.
	ObservedPower Power `json:"observedPower,omitzero"`
	// ResumingSince is when it last began to wake, and the clock by which a wake is
	// overdue or times out. Without it no resume timeout applies, and a claim waits an hour
	// for the cluster before another is woken or built.
	ResumingSince time.Time `json:"resumingSince,omitzero"`
	// RunningSince is when it last came up. Zero, while it is not up, stops the sleep timer.
	// If it is not before ResumingSince, the cluster is not waking, whatever ObservedPower says.
	RunningSince time.Time `json:"runningSince,omitzero"`
	// SleepAfter is the sleep timer: how long the cluster runs before it is set to
	// hibernate. It does not run for a pool's unclaimed cluster. Nil is no timer.
	SleepAfter *time.Duration `json:"sleepAfter,omitzero"`

	// Sizing puts the cluster under [Snapshot.Sizing]. With nil it is never sized.
	Sizing *ClusterSizing `json:"sizing,omitzero"`
}

// Ref names the cluster.
func (c *Cluster) Ref() Ref { return Ref{KindCluster, c.Key()} }

// Power is whether a cluster's machines are on.
type Power string

// The two powers that can be asked for.
const (
	Running     Power = "Running"
	Hibernating Power = "Hibernating"
)

// Claim asks a pool for a cluster. A negative duration makes it invalid, and an
// invalid claim is neither served nor ended.
type Claim struct {
	_ extensible
	Meta

	// Pool links to the pool to ask.
	Pool Key `json:"pool,omitzero"`
	// Cluster is the claim's end of a link, which [Assign] writes. Zero means that it has none.
	Cluster Key `json:"cluster,omitzero"`
	// Lifetime is how long it may keep a cluster. Zero leaves that to the pool.
	Lifetime time.Duration `json:"lifetime,omitzero"`
	// Finalizer says that the caller keeps the claim, once deleted, until
	// [Finalize]. Without one, a claim that somebody else deletes can vanish before
	// its cluster is released.
	Finalizer bool `json:"finalizer,omitzero"`

	// Priority serves a claim before those with a lower one, whatever their age.
	Priority int `json:"priority,omitzero"`
	// Patience is how long after Created the claim stops waiting: from then on no
	// cluster is built, woken or handed over for it. Zero is for ever.
	Patience time.Duration `json:"patience,omitzero"`
	// Fallbacks are the pools to try, in order, when Pool has no ready cluster or cannot build one.
	Fallbacks []Key `json:"fallbacks,omitempty"`
}

// Ref names the claim.
func (c *Claim) Ref() Ref { return Ref{KindClaim, c.Key()} }
