package sim

import (
	"math"
	"sort"
	"sync"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// The search starts at firstSize, because smaller pools are slow to simulate and seldom enough.
const firstSize, largestSize = 4, 1024

// missesAllowed has the aims that are tried for following demand, as parts of the
// misses that the goal allows. A pool that aims at the goal itself falls short half the time.
var missesAllowed = []float64{1, 0.8, 0.65, 0.5, 0.35, 0.2}

// sizeLimit returns the largest size that is worth trying under the pool's limits.
func (t *trial) sizeLimit() int {
	largest := max(0, min(largestSize, ptr.Or(t.pool.MaxSize, largestSize)))
	if slots := len(t.pool.Inventory); slots > 0 {
		return min(largest, slots)
	}
	return largest
}

// ampleSetting doubles a pool whose whole stock runs, until more stock cannot help:
// it serves every claim, gains nothing, cannot be rebuilt in time, or has reached a limit.
func (t *trial) ampleSetting() Candidate {
	largest := t.sizeLimit()
	var last Candidate
	for size := min(firstSize, largest); ; size = min(2*size, largest) {
		c := t.try(setting{size: size, running: size})
		gained := size <= firstSize || c.Overloaded || last.Overloaded || c.Service > last.Service || c.MeanWait < last.MeanWait
		if c.Service == 1 || !gained || c.fallsBehind || size == largest {
			return c
		}
		last = c
	}
}

// canMeetGoal reports whether a pool whose whole stock runs meets the goal at some size.
func (t *trial) canMeetGoal() bool {
	t.ampleSetting()
	best := t.best(false)
	return best != nil && best.Meets
}

// searchAll finds the cheapest settings of each kind that meet the goal.
func (t *trial) searchAll(ample Candidate) {
	largest := ample.Size
	if ample.Service == 1 {
		// That size is enough only if all of it runs. With more asleep, fewer may have to run.
		largest = min(2*ample.Size, t.sizeLimit())
	}
	fixed := t.fixedGrid(largest, ample.Size, func(c Candidate) bool { return c.Meets })
	// No setting of any kind can do with less stock than one whose whole stock runs.
	enough := fixed.leastSize(0, fixed.top)
	var searches sync.WaitGroup
	searches.Go(func() {
		fixed.walk(enough)
		t.tryNextToBest(fixed)
	})
	t.followingGrid(ample.Size, true).walk(ample.Size)
	if withFixedStock := t.followingGrid(largest, false); !t.pool.CannotHibernate && withFixedStock.mayBeat(t.best(true), enough) {
		withFixedStock.walk(enough)
	}
	searches.Wait()
}

// tryNextToBest tries one cluster fewer than the best fixed setting has, in stock or running,
// until neither is better. The walk can stop short, because chance may give a smaller
// setting the narrower likely range. One more running cluster is tried to show its worth.
func (t *trial) tryNextToBest(fixed *grid) {
	for {
		best := t.best(false)
		t.try(fixed.setting(best.Size, max(best.RunningCount-1, 0)))
		t.try(fixed.setting(max(best.Size-1, 0), best.RunningCount))
		if t.best(false).Cost == best.Cost {
			t.try(fixed.setting(best.Size, best.RunningCount+1))
			return
		}
	}
}

// searchNearest finds the cheapest fixed setting that serves as much as any does.
func (t *trial) searchNearest(ample int) {
	if most := t.best(false); most != nil && !most.Overloaded {
		t.fixedGrid(ample, ample, func(c Candidate) bool { return !c.Overloaded && c.Service >= most.Service }).walk(0)
	}
}

// fixedGrid has the running count as its level.
func (t *trial) fixedGrid(largest, top int, suffices func(Candidate) bool) *grid {
	g := &grid{trial: t, largest: largest, top: top, suffices: suffices}
	g.setting = func(size, level int) setting { return setting{size: size, running: min(level, size)} }
	if t.pool.CannotHibernate {
		g.top, g.setting = 0, func(size, _ int) setting { return setting{size: size, running: size} }
	}
	return g
}

// followingGrid has the share that the pool aims at as its level.
func (t *trial) followingGrid(largest int, stockFollows bool) *grid {
	g := &grid{trial: t, largest: largest, top: len(missesAllowed) - 1, suffices: func(c Candidate) bool { return c.Meets }}
	g.setting = func(size, level int) setting {
		aim := math.Ceil((1-float64(float64(1-t.search.Goal)*missesAllowed[level]))*1e4-1e-6) / 1e4
		s := setting{size: size, aim: fleet.Share(aim), within: t.search.Within, stockFollows: stockFollows}
		if stockFollows {
			s.minSize = min(ptr.Or(t.pool.MinSize, 0), size)
		}
		if t.pool.CannotHibernate {
			s.running = size
		}
		return s
	}
	return g
}

// grid is a kind of setting in which service and cost rise both with the size, up
// to largest, and with a level, up to top.
type grid struct {
	trial        *trial
	largest, top int
	setting      func(size, level int) setting
	suffices     func(Candidate) bool

	// sufficient and insufficient have the points that were simulated.
	sufficient, insufficient []point
}

type point struct{ size, level int }

// walk simulates the cheapest sufficient setting, if there is one of at least a size.
//
// The sufficient settings lie above a staircase, and the cheapest is at one of its
// corners. The walk goes from the corner with the least stock toward the one with the
// lowest level, and stops where the stock alone costs more than a corner has.
func (g *grid) walk(smallest int) {
	lowest := g.leastLevel(0, g.top+1, g.largest)
	cheapest := math.Inf(1)
	for size, level := smallest, g.top+1; level > lowest && size <= g.largest; size++ {
		size = g.leastSize(size, level-1)
		level = g.leastLevel(lowest, level-1, size)
		cheapest = min(cheapest, g.trial.try(g.setting(size, level)).Cost)
		if level > lowest && g.trial.try(g.setting(min(size+1, g.largest), lowest)).Cost >= cheapest {
			return
		}
	}
}

// mayBeat reports whether a sufficient setting of at least a size could cost less than a
// candidate. None costs less than that size at the lowest level that can suffice.
func (g *grid) mayBeat(c *Candidate, smallest int) bool {
	if c == nil || !g.suffices(*c) {
		return true
	}
	lowest := g.leastLevel(0, g.top+1, g.largest)
	return lowest <= g.top && g.trial.try(g.setting(smallest, lowest)).Cost < c.Cost
}

// leastSize returns the least size, from one on, that suffices at a level, or else the largest.
func (g *grid) leastSize(from, level int) int {
	return from + sort.Search(g.largest-from, func(i int) bool { return g.sufficesAt(point{from + i, level}) })
}

// leastLevel returns the least level below limit that suffices at a size, or else limit.
func (g *grid) leastLevel(from, limit, size int) int {
	return from + sort.Search(limit-from, func(i int) bool { return g.sufficesAt(point{size, from + i}) })
}

// sufficesAt simulates a point only if the answer does not follow from those before.
func (g *grid) sufficesAt(p point) bool {
	for _, q := range g.sufficient {
		if q.size <= p.size && q.level <= p.level {
			return true
		}
	}
	for _, q := range g.insufficient {
		if q.size >= p.size && q.level >= p.level {
			return false
		}
	}
	s := g.setting(p.size, p.level)
	if !g.suffices(g.trial.try(s)) {
		g.insufficient = append(g.insufficient, p)
		return false
	}
	if s.aim == 0 {
		// A running count above the size is the same as the size.
		p.level = min(p.level, p.size)
	}
	g.sufficient = append(g.sufficient, p)
	return true
}
