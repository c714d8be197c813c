package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

const (
	largestSize = 1024
	// Every setting is tried up to a size of wholeGrid. Beyond it, a grid has that many steps a side.
	wholeGrid = 12
	// reach is how many steps around the best setting are tried next.
	reach = 2
)

// setting is a pool's Size, RunningCount and ServeAtOnce.
type setting struct {
	size, running int
	follow        fleet.Share
}

func (c *Candidate) setting() setting { return setting{c.Size, c.RunningCount, c.ServeAtOnce} }

// grow doubles an all-running pool until it meets the goal, reaches a limit, or gains nothing.
func (t *trial) grow() (size int, met bool) {
	var last Candidate
	for size = min(1, t.largest); t.err == nil; size = min(2*size, t.largest) {
		allRunning := setting{size: size, running: size}
		t.try(allRunning)
		c := t.tried[allRunning]
		gained := size <= 1 || c.Overloaded || last.Overloaded || c.Service > last.Service || c.MeanWait < last.MeanWait
		if c.Meets || !gained || size == t.largest {
			return size, c.Meets
		}
		last = c
	}
	return size, false
}

// explore tries the fixed settings and then those that follow demand, the best of which it returns.
func (t *trial) explore(enough int) *Candidate {
	top := min(max(enough, wholeGrid, t.pool.Size), t.largest)
	step := max(1, (top+wholeGrid-1)/wholeGrid)
	t.sweep(1, min(wholeGrid, t.largest))
	t.sweep(step, top)
	for t.err == nil {
		centre := t.best(false).setting()
		t.try(t.around(centre, step)...)
		if t.best(false).setting() != centre {
			continue
		}
		if step == 1 {
			t.tryFollowing(centre.size)
			break
		}
		step = (step + 1) / 2
	}
	return t.best(true)
}

// sweep tries a grid of fixed settings up to a size, a running count at a time,
// until running that many alone costs more than the best setting does.
func (t *trial) sweep(step, largest int) {
	for running := 0; running <= largest; running += step {
		var row []setting
		for size := running; size <= largest; size += step {
			row = append(row, setting{size: size, running: running})
		}
		t.try(slices.DeleteFunc(row, t.forbidden)...)
		// Every later setting has more stock, of which more runs.
		if best := t.best(false); best.Meets && t.tried[setting{size: running, running: running}].Cost > best.Cost {
			return
		}
	}
}

// around returns the fixed settings that are within reach of one.
func (t *trial) around(centre setting, step int) (settings []setting) {
	for i := -reach; i <= reach; i++ {
		for j := -reach; j <= reach; j++ {
			settings = append(settings, setting{size: centre.size + i*step, running: centre.running + j*step})
		}
	}
	return slices.DeleteFunc(settings, t.forbidden)
}

func (t *trial) forbidden(s setting) bool {
	return s.running < 0 || s.running > s.size || s.size > t.largest || s.running < s.size && t.pool.CannotHibernate
}

// tryFollowing lets the planner choose how many run, around the best fixed size. A
// policy that aims at the goal falls just short half the time, so it also aims higher.
func (t *trial) tryFollowing(size int) {
	if t.pool.CannotHibernate {
		return
	}
	aims := []fleet.Share{t.search.Goal, fleet.Share(math.Round(float64(1-(1-t.search.Goal)*0.8)*1e4) / 1e4)}
	var settings []setting
	for i, step := -1, max(1, size/4); i <= 3; i++ {
		if n := size + i*step; n >= 1 && n <= t.largest {
			settings = append(settings, setting{size: n, follow: aims[0]}, setting{size: n, follow: aims[1]})
		}
	}
	t.try(settings...)
}

// best returns the best setting so far that follows demand or does not, or nil.
func (t *trial) best(following bool) (best *Candidate) {
	for _, c := range t.tried {
		if (c.ServeAtOnce != 0) == following && (best == nil || compareMerit(c, *best) < 0) {
			best = &c
		}
	}
	return best
}

// compareMerit puts first those that meet the goal, by cost, then the rest by how near they come.
func compareMerit(a, b Candidate) int {
	shortfall := func(c Candidate) fleet.Share {
		switch {
		case c.Meets:
			return 0
		case c.Overloaded:
			return 3
		}
		return 2 - c.Service
	}
	return cmp.Or(cmp.Compare(shortfall(a), shortfall(b)), compareCost(a, b))
}

func compareCost(a, b Candidate) int {
	return cmp.Or(
		cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Service, a.Service),
		cmp.Compare(a.Size, b.Size), cmp.Compare(a.RunningCount, b.RunningCount), cmp.Compare(a.ServeAtOnce, b.ServeAtOnce),
	)
}
