package fleettest

import (
	"fmt"
	"hash/crc32"
	"time"

	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// Schedules is a [Feature]: pools whose size and running count follow the time of day, in several zones, or a date.
func Schedules(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.Pools) {
		if p.CannotHibernate {
			continue
		}
		p.Schedules = several(t, "schedules", 0, 2, drawSchedule)
		if len(p.Schedules) > 0 && quarter(t, "once") {
			from := ago(t, "from", s.Now.Add(time.Hour))
			p.Schedules[0].During = fleet.Window{From: from, Until: from.Add(period(t, "length"))}
		}
		p.InstallTime = oneOf(t, "installTime", 0, 30*time.Minute, 3*time.Hour)
		p.ResumeTime = oneOf(t, "resumeTime", 0, 30*time.Minute)
	}
}

func drawSchedule(t *rapid.T) fleet.Schedule {
	schedule := fleet.Schedule{During: fleet.Window{
		Cron:     oneOf(t, "cron", "0 */3 * * *", "30 * * * *", "0 9 * * mon-fri", "@daily"),
		Duration: oneOf(t, "duration", time.Hour, 30*time.Minute, 8*time.Hour),
		Zone:     oneOf(t, "zone", nil, time.FixedZone("+0530", 5*3600+1800)),
	}}
	if half(t, "hasSize") {
		schedule.Size = ptr.To(upTo(t, "size", 5))
	}
	if schedule.Size == nil || half(t, "hasRunningCount") {
		schedule.RunningCount = ptr.To(upTo(t, "runningCount", 5))
	}
	return schedule
}

// Backoff is a [Feature]: pools with a back-off of their own, or none, some of which remember failures.
// It matters most together with [Broken].
func Backoff(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.Pools) {
		p.Backoff = &fleet.Backoff{
			After:   oneOf(t, "after", 1, 2, 0),
			Initial: oneOf(t, "initial", 0, 10*time.Minute),
			Max:     oneOf(t, "max", 0, time.Hour),
			Off:     eighth(t, "off"),
		}
		if p.Memory == "" && quarter(t, "failing") {
			last, version := ago(t, "lastFailure", s.Now).Unix(), crc32.ChecksumIEEE([]byte(p.Version))
			p.Memory = fleet.Memory(fmt.Sprintf("v1 backoff=%d,%d,0,%d", oneOf(t, "failures", 3, 1, 5), last, version))
		}
	}
}

// Quotas is a [Feature]: pools of several weights that share a limit, which they may be over already.
func Quotas(t *rapid.T, s *fleet.Snapshot) {
	quota := fleet.Quota{Limit: oneOf(t, "limit", 4, 6, 2, 8, 3, 12, 1, 0)}
	identify(&quota.Meta, poolNamespace, "quota", len(s.Quotas))
	s.Quotas = append(s.Quotas, quota)
	for p := range each(s.Pools) {
		if !eighth(t, "apart") {
			p.Quota, p.Weight = quota.Key(), upTo(t, "weight", 3)
		}
	}
	for c := range each(s.Clusters) {
		if c.Pool.Name != "" && eighth(t, "hasWeight") {
			c.Weight = upTo(t, "weight", 3)
		}
	}
}

// Surge is a [Feature]: pools that build replacements first. It has no effect without [Versions] or [AgedStock].
func Surge(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.Pools) {
		p.Surge = oneOf(t, "surge", 1, 2, 0, 5)
	}
}

// AgedStock is a [Feature]: pools with an Expiry, which some of their stock is past.
func AgedStock(t *rapid.T, s *fleet.Snapshot) {
	for p := range each(s.Pools) {
		p.Expiry = fleet.Expiry{
			MaxAge:     ptr.To(oneOf(t, "maxAge", 24*time.Hour, 2*time.Hour, time.Hour)),
			Spread:     oneOf(t, "spread", 0, 30*time.Minute),
			ForceAfter: oneOf(t, "forceAfter", 0, time.Hour),
		}
	}
}
