package fleet

import "time"

// MaxPoolSize is the greatest valid [Pool.Size], and the most clusters that one plan creates.
const MaxPoolSize = 100_000

// Pool keeps unclaimed clusters, its stock, and hands them to claims. A negative
// number or duration makes it invalid. An invalid pool is left as it is, but its
// claims still expire.
type Pool struct {
	_ extensible
	Meta

	// Size is how many clusters to keep in stock, beyond one for each waiting claim.
	Size int `json:"size"`
	// MinSize lets the stock follow demand: a pool with a ServeAtOnce goal keeps
	// between MinSize and Size in stock. With nil the stock stays at Size.
	MinSize *int `json:"minSize,omitzero"`
	// RunningCount is how many of the stock to keep running. The others hibernate.
	// A value above Size makes no extra clusters.
	RunningCount int `json:"runningCount,omitzero"`
	// MaxSize limits all the pool's clusters, claimed and deleting ones too. Nil is no limit.
	MaxSize *int `json:"maxSize,omitzero"`
	// MaxConcurrent limits the clusters that install or are being deleted. Nil is no limit.
	MaxConcurrent *int `json:"maxConcurrent,omitzero"`
	// Handover says when a cluster is ready for a claim. Empty means [WhenRunning].
	Handover Handover `json:"handover,omitzero"`
	// Version is what new clusters are built from. Stock of another version is
	// stale and gets replaced. With none, no version is out of date.
	Version string `json:"version,omitzero"`
	// ResumeTimeout is how long a cluster may take to wake, and InstallTimeout how long
	// it may take to install, before it is deleted as broken. With zero a slow cluster
	// is kept, though claims stop waiting for it once it is overdue.
	ResumeTimeout  time.Duration `json:"resumeTimeout,omitzero"`
	InstallTimeout time.Duration `json:"installTimeout,omitzero"`
	// ClaimLifetime is the lifetime of a claim that has none of its own, and
	// MaxClaimLifetime cuts every lifetime. Zero is none. Use a negative value for
	// one that is unreadable: the claims that depend on it then never expire.
	ClaimLifetime    time.Duration `json:"claimLifetime,omitzero"`
	MaxClaimLifetime time.Duration `json:"maxClaimLifetime,omitzero"`
	// Inventory names the slots, in the pool's namespace, of which each new
	// cluster needs one. Empty means that it needs none, unless NeedsSlot is set.
	Inventory []string `json:"inventory,omitempty"`
	// NeedsSlot says that each new cluster needs a slot even if Inventory is empty.
	// The pool then builds nothing.
	NeedsSlot bool `json:"needsSlot,omitzero"`
	// CannotHibernate marks a platform that only runs. RunningCount must then equal
	// Size, unless the stock follows demand.
	CannotHibernate bool `json:"cannotHibernate,omitzero"`
	// NamespacePerCluster puts each new cluster in a namespace of its own name,
	// instead of the pool's.
	NamespacePerCluster bool `json:"namespacePerCluster,omitzero"`

	// Expiry replaces installed stock that has grown old. Its MaxAge must be above zero.
	Expiry Expiry `json:"expiry,omitzero"`
	// Surge is how many extra clusters may be built to replace stale and aged
	// ones, each of which then stays until its replacement is installed. With zero
	// they are deleted first, one at a time, except for the pool's last usable cluster.
	Surge int `json:"surge,omitzero"`
	// ServeAtOnce is the share of claims that should find a running cluster. The
	// planner then chooses how many run, from RunningCount up to Size. Zero is off.
	ServeAtOnce Share `json:"serveAtOnce,omitzero"`
	// ServeWithin is how long a claim may wait and still count toward ServeAtOnce,
	// as in "95% within five minutes". Zero allows no wait.
	ServeWithin time.Duration `json:"serveWithin,omitzero"`
	// Schedules replace Size and RunningCount at certain times. Where several
	// apply, a window that happens once wins, and otherwise the greatest value.
	Schedules []Schedule `json:"schedules,omitempty"`
	// InstallTime is how long an install is expected to take. A scheduled rise of Size starts
	// that early, and an install is overdue after three times as long. Zero means an hour.
	InstallTime time.Duration `json:"installTime,omitzero"`
	// ResumeTime is how long a cluster takes to wake. A scheduled rise of RunningCount
	// starts that early, and ServeAtOnce reckons with it. Zero means ten minutes for
	// a schedule, which must be on time, and four minutes for ServeAtOnce.
	ResumeTime time.Duration `json:"resumeTime,omitzero"`
	// Backoff slows creation down while installs, wakes or creates fail. Nil means the defaults.
	Backoff *Backoff `json:"backoff,omitzero"`
	// Quota links to a limit that the pool shares with others. Zero is none.
	Quota Key `json:"quota,omitzero"`
	// Weight is how much of the quota a new cluster takes. Zero means 1.
	Weight int `json:"weight,omitzero"`

	// Progress configures the Progressing condition.
	Progress Progress `json:"progress,omitzero"`
	// ControllerError names what the pool's own controller reports as wrong. Empty is nothing.
	// While it is set, no working cluster is deleted ahead of its replacement.
	ControllerError string `json:"controllerError,omitzero"`

	// Finalizer says that the caller keeps the pool, once deleted, until [Finalize].
	// No action adds it. Without one, a pool can vanish before its clusters. The
	// released ones are then still deleted, and the others are only reported.
	Finalizer bool `json:"finalizer,omitzero"`
	// Counts is what [SetCounts] last wrote.
	Counts Counts `json:"counts,omitzero"`
	// Memory is what [Remember] last wrote.
	Memory Memory `json:"memory,omitzero"`
}

// Ref names the pool.
func (p *Pool) Ref() Ref { return Ref{KindPool, p.Key()} }

// Handover says when a cluster in stock may be given to a claim.
type Handover string

const (
	// WhenRunning hands over only a cluster that is seen running, so each waiting claim wakes one.
	WhenRunning Handover = "WhenRunning"
	// WhenInstalled hands over any installed cluster. The claimant waits for it to wake.
	WhenInstalled Handover = "WhenInstalled"
)

// Counts describes a pool's stock. It may gain further counts, and stays comparable.
type Counts struct {
	_ struct{}
	// Size is all of it, including the clusters that are installing, stuck or broken.
	Size int `json:"size"`
	// Standby is the part that is installed but not ready to hand over.
	Standby int `json:"standby"`
	// Ready is the part that a claim could have now.
	Ready int `json:"ready"`
}

// Schedule gives a pool other numbers during a window. A nil number is left as it is.
type Schedule struct {
	_            extensible
	During       Window `json:"during"`
	Size         *int   `json:"size,omitzero"`
	RunningCount *int   `json:"runningCount,omitzero"`
}

// Backoff makes a pool whose installs or wakes keep failing build one cluster at a
// time, with a wait that doubles after each failure. A cluster that works or a new
// [Pool.Version] ends it. Every pool backs off unless Off is set.
type Backoff struct {
	_ extensible
	// Off makes the pool replace failed clusters at full speed, however many fail.
	Off bool `json:"off,omitzero"`
	// After is how many clusters must fail in a row. Zero means 3.
	After int `json:"after,omitzero"`
	// Initial is the first wait. Zero means five minutes.
	Initial time.Duration `json:"initial,omitzero"`
	// Max is the longest wait. Zero means thirty minutes.
	Max time.Duration `json:"max,omitzero"`
}

// Quota is a limit on the summed weight of all the clusters of the pools that
// link to it, claimed and deleting ones too.
type Quota struct {
	_ extensible
	Meta
	// Limit is in the unit of [Pool.Weight]. Zero allows no cluster.
	Limit int `json:"limit"`
}

// Ref names the quota.
func (q *Quota) Ref() Ref { return Ref{KindQuota, q.Key()} }

// Slot is something scarce that one cluster at a time can use, such as a reserved
// address. It is taken while a cluster of a pool in its namespace names it.
type Slot struct {
	_ extensible
	Meta
	// Outcome is how its last use went. Empty means that it was never used.
	Outcome SlotOutcome `json:"outcome,omitzero"`
	// UsedAt is the time of that outcome. Zero counts as longest ago.
	UsedAt time.Time `json:"usedAt,omitzero"`
}

// Ref names the slot.
func (s *Slot) Ref() Ref { return Ref{KindSlot, s.Key()} }

// SlotOutcome is how the last use of a slot went.
type SlotOutcome string

const (
	// SlotSucceeded slots are taken first, before those never used.
	SlotSucceeded SlotOutcome = "Succeeded"
	// SlotFailed slots are taken last, as is one with any other outcome.
	SlotFailed SlotOutcome = "Failed"
)
