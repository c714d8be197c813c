package demand

import (
	"sort"
	"time"
)

const (
	// step is how long a choice stands unless a claim comes. Steps count from the
	// last claim, so a cluster that a claim woke runs for a whole one.
	step = 30 * minute
	// stepsAhead bounds the search for the next change.
	stepsAhead = day / step
	// learningSpan is how long it takes to see the whole rhythm once. Until then the
	// forecast is low, so only learningShare of the usual misses are allowed.
	learningSpan  = week
	learningShare = 0.25

	defaultResume = 4 * minute
)

// Policy is what a pool's owner asks for.
type Policy struct {
	// Goal is the share of claims to serve at once, above 0 and up to 1.
	Goal float64
	// Least and Most bound the choice. Least wins where they cross.
	Least, Most int
	// Resume is how long a cluster takes to wake. Zero means four minutes, and
	// anything else is kept between a minute and an hour.
	Resume time.Duration
}

func (p Policy) resume() int64 {
	if p.Resume == 0 {
		return defaultResume
	}
	return min(max(int64(p.Resume/time.Second), minute), hour)
}

// whileWaking is how many claims a rate brings while one cluster wakes.
func (p Policy) whileWaking(rate float64) float64 { return rate * float64(p.resume()) / hour }

// Basis is why one cluster fewer would not do.
type Basis uint8

const (
	// Bound means that the policy leaves no lower choice.
	Bound Basis = iota
	// Learning means that too little is known yet.
	Learning
	// Usual means that this time of the week calls for it.
	Usual
	// Recent means that the last hour's claims do.
	Recent
	// Behind means that it makes up for missed claims.
	Behind
)

// Choice is how many clusters to run, besides any that waiting claims wake.
type Choice struct {
	Running int
	Basis   Basis
	// Gap is the expected time between claims. It is zero if there is no forecast, or it is over a year.
	Gap time.Duration
	// Until is when to choose again. Running holds until then unless a claim
	// comes, and for good if Until is zero.
	Until time.Time
}

// Choose returns the choice for now.
func (h *History) Choose(p Policy, now time.Time) Choice {
	if p.Least >= p.Most || p.Goal >= 1 {
		return Choice{Running: max(p.Least, p.Most)}
	}
	if h.isEmpty() {
		if half := cautious(p, 0); half > p.Least {
			return Choice{Running: half, Basis: Learning}
		}
		return Choice{Running: p.Least}
	}
	c := chooser{h, p, h.allowance(p, h.debt)}
	// A clock that has gone back stays in the first step.
	start := h.last + max(now.Unix()-h.last, 0)/step*step
	at := c.outlook(start)
	running := p.Least + sort.Search(p.Most-p.Least, func(more int) bool { return c.suffices(at, p.Least+more) })
	return Choice{Running: running, Basis: c.basis(at, running), Gap: at.gap(), Until: c.nextChange(start, running)}
}

// cautious is how many run in any case, some time into learning: half the stock,
// halved again each day, and at least one for the first week.
func cautious(p Policy, learningFor int64) int {
	if learningFor >= learningSpan {
		return 0
	}
	days := max(learningFor, 0) / day
	return (p.Most-1)>>(days+1) + 1
}

// chooser holds what is the same for every step.
type chooser struct {
	*History
	policy  Policy
	allowed float64
}

// outlook is what is known about one step.
type outlook struct {
	forecast
	cautious int
}

func (o outlook) isLearning() bool { return o.cautious > 0 }

// outlook takes the rhythm at the middle of the step, as a cluster woken at its start will meet it.
func (c chooser) outlook(start int64) outlook {
	return outlook{c.forecast(start, start+step/2+c.policy.resume()), cautious(c.policy, start-c.began)}
}

func (c chooser) suffices(at outlook, running int) bool {
	misses := c.misses(c.policy, at.rate(), running)
	if at.isLearning() {
		return running >= at.cautious && misses < learningShare*c.allowed
	}
	return misses < c.allowed
}

func (c chooser) basis(at outlook, running int) Basis {
	debtFree := max(c.allowed, c.allowance(c.policy, 0))
	switch fewer := running - 1; {
	case running == 0:
		return Usual
	case fewer < c.policy.Least:
		return Bound
	case at.isLearning():
		// The forecast counts on a whole week, and is not worth quoting before.
		return Learning
	case c.misses(c.policy, at.usual, fewer) >= debtFree:
		return Usual
	case c.misses(c.policy, at.rate(), fewer) >= debtFree:
		return Recent
	default:
		return Behind
	}
}

// nextChange returns the start of the first step with another choice or, if none is in sight, a day on.
func (c chooser) nextChange(start int64, running int) time.Time {
	if start-c.last >= dormantAfter && cautious(c.policy, start-c.began) == 0 {
		return time.Time{}
	}
	for range stepsAhead {
		start += step
		at := c.outlook(start)
		tooFew := running < c.policy.Most && !c.suffices(at, running)
		tooMany := running > c.policy.Least && c.suffices(at, running-1)
		if tooFew || tooMany {
			break
		}
	}
	return time.Unix(start, 0).UTC()
}
