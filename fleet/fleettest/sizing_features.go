package fleettest

import (
	"strconv"
	"time"

	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

const hostedNamespace = "hosted"

// Sizes is a [Feature]: a sizing policy, and up to four clusters under it with
// their node pools. They may be new, waiting, halfway through a move, overridden,
// sized by load, paused, being deleted or without an API server.
func Sizes(t *rapid.T, s *fleet.Snapshot) {
	s.Sizing = drawSizing(t)
	for i, c := range several(t, "sized", 1, 4, func(t *rapid.T) fleet.Cluster { return drawSizedCluster(t, s) }) {
		identify(&c.Meta, hostedNamespace, "sized", i)
		s.Clusters = append(s.Clusters, c)
		for _, pool := range several(t, "counted", 0, 2, drawCountedPool) {
			identify(&pool.Meta, hostedNamespace, "counted", len(s.NodePools))
			pool.Cluster = c.Key()
			s.NodePools = append(s.NodePools, pool)
		}
	}
}

// spoilSizing gives a policy an overlap, a gap or a limit of 0.
func spoilSizing(t *rapid.T, policy *fleet.Sizing) {
	some := func() *fleet.Size { return &policy.Sizes[upTo(t, "size", len(policy.Sizes)-1)] }
	switch oneOf(t, "flaw", "overlap", "gap", "limit") {
	case "overlap":
		// It shares its borders with other sizes, so that starts and ends still pair up.
		policy.Sizes = append(policy.Sizes, fleet.Size{Name: "overlapping", From: some().From, To: some().To})
	case "gap":
		some().From++
	case "limit":
		policy.Rate = &fleet.Rate{Per: time.Hour}
	}
}

func drawSizing(t *rapid.T) *fleet.Sizing {
	policy := &fleet.Sizing{Meta: fleet.Meta{Name: "sizes", UID: "uid-sizes", Revision: "0"}}
	from := 0
	for i, last := 0, 1+upTo(t, "sizes", 2); i <= last; i++ {
		size := fleet.Size{Name: sizeName(i), From: from, Settings: drawSettings(t)}
		if i < last {
			from += 1 + upTo(t, "width", 2)
			size.To = ptr.To(from - 1)
		}
		policy.Sizes = append(policy.Sizes, size)
	}
	policy.Sizes = rapid.Permutation(policy.Sizes).Draw(t, "order")
	for _, delay := range []*time.Duration{&policy.IncreaseDelay, &policy.DecreaseDelay} {
		if half(t, "delayed") {
			*delay = period(t, "delay")
		}
	}
	if !quarter(t, "unlimited") {
		policy.Rate = &fleet.Rate{Count: 1 + upTo(t, "limit", 2)}
		if !eighth(t, "instant") {
			policy.Rate.Per = period(t, "window")
		}
	}
	if half(t, "exclusive") {
		policy.Exclusive = []string{"timeout"}
	}
	return policy
}

func sizeName(i int) string { return "size" + strconv.Itoa(i) }

// drawSizeName draws from more names than most policies list.
func drawSizeName(t *rapid.T) string { return sizeName(upTo(t, "size", 3)) }

func drawSettings(t *rapid.T) fleet.Settings {
	settings := fleet.Settings{}
	for _, name := range []string{"memory", "timeout"} {
		if half(t, "set") {
			settings[name] = oneOf(t, name, "low", "high", "highest")
		}
	}
	return settings
}

func drawSizedCluster(t *rapid.T, s *fleet.Snapshot) fleet.Cluster {
	sizing := &fleet.ClusterSizing{
		Settings: drawSettings(t), Scheduled: !quarter(t, "unscheduled"), APIServerUp: !quarter(t, "down"),
	}
	c := fleet.Cluster{Meta: fleet.Meta{Created: ago(t, "created", s.Now)}, Sizing: sizing}
	stamp := func(condition fleet.ConditionType) string {
		size := drawSizeName(t)
		c.Conditions = c.Conditions.With(fleet.Condition{
			Type: condition, Status: fleet.True, Reason: size, LastTransitionTime: ago(t, "since", s.Now),
		})
		return size
	}
	if !quarter(t, "unsized") {
		sizing.Published = stamp(fleet.ConditionSizeComputed)
	} else if half(t, "restored") {
		sizing.Published = drawSizeName(t)
	}
	if half(t, "waiting") {
		stamp(fleet.ConditionSizeRequired)
	}
	if half(t, "reported") {
		sizing.NodeCount = ptr.To(upTo(t, "nodes", 9))
	}
	if quarter(t, "exceptional") {
		oneOf(t, "exception",
			func() { sizing.Published = drawSizeName(t) },
			func() { sizing.Override = drawSizeName(t) },
			func() { sizing.ByLoad, sizing.Recommended = true, drawSizeName(t) },
			func() { sizing.NoEffects = true },
			func() { sizing.Overrides, sizing.OverridesFor = drawSettings(t), oneOf(t, "for", "", sizing.Published) },
			func() { sizing.Paused = true },
			func() { sizing.PausedUntil = s.Now.Add(period(t, "pause") - 10*time.Minute) },
			func() { c.Deleted = s.Now },
		)()
	}
	return c
}

func drawCountedPool(t *rapid.T) fleet.NodePool {
	pool := fleet.NodePool{Replicas: upTo(t, "replicas", 3), Progress: fleet.Progress{Off: true}}
	if half(t, "autoscaling") {
		pool.Autoscaling, pool.ObservedReplicas = &fleet.Autoscaling{Max: 3}, upTo(t, "observed", 3)
	}
	return pool
}
