package fleettest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/fleetplan/fleetplan/fleet"
)

// sizeOf returns the size that a pool wants: its own or a schedule's.
func sizeOf(s fleet.Snapshot, p *fleet.Pool) int {
	size := func(schedule fleet.Schedule) *int { return schedule.Size }
	return scheduled(p, p.Size, size, s.Now, cmp.Or(p.InstallTime, time.Hour))
}

// leastSizeOf is less than sizeOf only if the stock follows demand. The pool may then want any size between the two.
func leastSizeOf(s fleet.Snapshot, p *fleet.Pool) int {
	switch {
	case !stockFollowsDemand(p):
		return sizeOf(s, p)
	case p.CannotHibernate:
		return min(*p.MinSize, sizeOf(s, p))
	default:
		return min(max(*p.MinSize, runningCountOf(s, p).least), sizeOf(s, p))
	}
}

func stockFollowsDemand(p *fleet.Pool) bool { return p.ServeAtOnce > 0 && p.MinSize != nil }

// runningCountOf returns how many clusters a pool wants running, before its waiting claims.
func runningCountOf(s fleet.Snapshot, p *fleet.Pool) span {
	runningCount := func(schedule fleet.Schedule) *int { return schedule.RunningCount }
	n := scheduled(p, p.RunningCount, runningCount, s.Now, cmp.Or(p.ResumeTime, 10*time.Minute))
	switch {
	case p.CannotHibernate && stockFollowsDemand(p):
		return span{leastSizeOf(s, p), sizeOf(s, p)}
	case p.CannotHibernate && len(p.Schedules) > 0:
		return span{min(n, sizeOf(s, p)), max(n, sizeOf(s, p))}
	case p.ServeAtOnce > 0:
		return span{n, max(n, sizeOf(s, p))}
	}
	return span{n, n}
}

// scheduled returns the greatest value that a setting has from now until lead has
// passed. It can change only where a window opens or closes.
func scheduled(p *fleet.Pool, plain int, setting func(fleet.Schedule) *int, now time.Time, lead time.Duration) int {
	valueAt := func(at time.Time) int {
		var once, recurring []int
		for _, schedule := range p.Schedules {
			switch w, n := schedule.During, setting(schedule); {
			case n == nil:
			case w.Cron == "" && !at.Before(w.From) && at.Before(w.Until):
				once = append(once, *n)
			case w.Cron != "" && !nextOpening(w, at.Add(-w.Duration)).After(at):
				recurring = append(recurring, *n)
			}
		}
		for _, values := range [][]int{once, recurring} {
			if len(values) > 0 {
				return slices.Max(values)
			}
		}
		return plain
	}
	greatest := valueAt(now)
	for _, schedule := range p.Schedules {
		for _, at := range edgesOf(schedule.During, now, now.Add(lead)) {
			greatest = max(greatest, valueAt(at))
		}
	}
	return greatest
}

// edgesOf returns when a window opens or closes, after one instant and up to another.
func edgesOf(w fleet.Window, after, end time.Time) []time.Time {
	edges := []time.Time{w.From, w.Until}
	for _, offset := range []time.Duration{0, w.Duration} {
		for at := nextOpening(w, after.Add(-offset)); !at.IsZero() && !at.Add(offset).After(end); at = nextOpening(w, at) {
			edges = append(edges, at.Add(offset))
		}
	}
	return slices.DeleteFunc(edges, func(at time.Time) bool { return !at.After(after) || at.After(end) })
}

// nextOpening returns when a window next opens, strictly after an instant. It is
// zero if the window is unreadable or never opens.
func nextOpening(w fleet.Window, after time.Time) time.Time {
	if firings := firingsOf(w); firings != nil {
		return firings.Next(after.In(cmp.Or(w.Zone, time.UTC)))
	}
	return time.Time{}
}

// firingsOf returns the schedule of a window, or nil if its cron is unreadable.
func firingsOf(w fleet.Window) cron.Schedule {
	if strings.Contains(w.Cron, "TZ=") || strings.Contains(w.Cron, "@every") {
		return nil
	}
	firings, err := cron.ParseStandard(w.Cron)
	if err != nil {
		return nil
	}
	return firings
}

func invalidSchedule(schedule fleet.Schedule) bool {
	w := schedule.During
	once := w.Cron == "" && w.Duration == 0 && !w.From.IsZero() && w.Until.After(w.From)
	recurs := w.Duration > 0 && !nextOpening(w, time.Unix(0, 0)).IsZero() && w.From.IsZero() && w.Until.IsZero()
	return !once && !recurs ||
		schedule.Size != nil && (*schedule.Size < 0 || *schedule.Size > fleet.MaxPoolSize) ||
		schedule.RunningCount != nil && *schedule.RunningCount < 0
}
