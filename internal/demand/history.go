package demand

import (
	"cmp"
	"slices"
	"time"
)

// Outcome is how a claim fared.
type Outcome uint8

// The outcomes, in the order in which claims of the same second get them.
const (
	// Served claims had a running cluster in time.
	Served Outcome = iota
	// Unknown claims tell when demand comes, and nothing about the goal.
	Unknown
	// Missed claims have had none in time, or none so far.
	Missed
)

// Claim is one request for a cluster.
type Claim struct {
	Created time.Time
	Outcome Outcome
}

const (
	// The spans of the counts that give the average and the recent rate.
	averageSpan = week
	recentSpan  = hour

	// clumping and burst are averages over about clumpingClaims claims. Each adds at
	// most maxClump to the first, so that one freak burst does not pass for a habit.
	clumpingClaims  = 200
	maxClump        = 3
	initialClumping = one / 10
)

// History is what a pool has learnt. The zero History has seen no claim.
type History struct {
	// began is when the first claim was counted. Until then it is the time of [History.Begin], or zero.
	began int64
	// last is the second in which the newest counted claim was created, and atLast
	// how many of that second were counted. Older claims are never counted again.
	last, atLast int64

	// batches is the bursts that may come again. The claims that it expected are
	// left out of the counts below, which are about all the others.
	batches batches
	// Counts of claims as of last, fading over the average span, the recent span,
	// the time to resume and the time to install.
	average, recent, waking, building micros
	// clumping is how many more claims come within one wake before a claim than
	// the rate explains, and burst how many more within one install.
	clumping, burst micros
	rhythm          rhythm

	// debt is the misses beyond the share that the goal allows. Below zero it is credit.
	debt micros
	// exhaustedSince is when the present run of misses began that more clusters
	// would not have prevented. Zero is no such run.
	exhaustedSince int64
	// unreviewed is the second of the oldest claim that may yet turn out late. Zero is none.
	unreviewed int64
}

func (h *History) isEmpty() bool { return h.atLast == 0 }

// Begin starts the first week of a pool that has seen no claim, so that an unused
// pool comes to rest too. It reports whether the history changed. The first claim
// starts the week again.
func (h *History) Begin(now time.Time) bool {
	if h.hasBegun() || !isTime(now.Unix()) {
		return false
	}
	// Zero is no time, and a simulated clock may well start there.
	h.began = cmp.Or(now.Unix(), -1)
	h.last = h.began
	return true
}

func (h *History) hasBegun() bool { return !h.isEmpty() || h.began != 0 }

// isPast reports whether a claim is too old for [History.Learn] to have any use for.
func (h *History) isPast(created time.Time) bool {
	return !isTime(created.Unix()) || !h.isEmpty() && created.Unix() < cmp.Or(h.unreviewed, h.last)
}

// Learn counts the claims that it has not counted before, and settles those whose
// time to wait is over. It returns how many it counted, and whether the history
// changed. It takes all of the pool's claims that were created by now, in any
// order, and overwrites the list. exhausted says that no cluster is left to wake.
//
// Claims are told apart by their times alone. One that shows up only after a
// claim of a later second was counted is left out, and none is counted twice.
func (h *History) Learn(p Policy, claims []Claim, exhausted bool, now time.Time) (counted int, changed bool) {
	claims = slices.DeleteFunc(claims, func(c Claim) bool { return h.isPast(c.Created) })
	slices.SortFunc(claims, func(a, b Claim) int {
		return cmp.Or(cmp.Compare(a.Created.Unix(), b.Created.Unix()), cmp.Compare(a.Outcome, b.Outcome))
	})
	fresh := h.uncounted(claims)
	if len(fresh) == 0 && !h.reviewIsDue(p, now) {
		return 0, false
	}
	// A pool that chose to keep no stock has itself to blame.
	exhausted = exhausted && h.chooser(p).numbers(h.stepAt(now)).Build > 0
	// What happened to the claims before the first choice is no verdict on it.
	first := h.isEmpty()
	if first {
		*h = History{began: now.Unix(), last: fresh[0].Created.Unix(), clumping: initialClumping, burst: initialClumping}
	}
	for _, c := range fresh {
		h.count(p, c.Created.Unix())
		if !first {
			h.judge(p, c, exhausted)
		}
	}
	if h.reviewIsDue(p, now) {
		h.review(p, claims, exhausted, now)
	}
	return len(fresh), true
}

func (h *History) reviewIsDue(p Policy, now time.Time) bool {
	return h.unreviewed != 0 && !now.Before(h.NextReview(p))
}

// uncounted returns the new claims of a sorted list. Within one second those that
// were served came first, so they are the ones that were counted already.
func (h *History) uncounted(claims []Claim) []Claim {
	for !h.isEmpty() && len(claims) > 0 && claims[0].Created.Unix() < h.last {
		claims = claims[1:]
	}
	for counted := h.atLast; counted > 0 && len(claims) > 0 && claims[0].Created.Unix() == h.last; counted-- {
		claims = claims[1:]
	}
	return claims
}

// count notes the arrival of a claim at t, which is not before the last one.
func (h *History) count(p Policy, t int64) {
	expected, elapsed := h.forecast(t, t), t-h.last
	h.average = toMicros(fade(h.average, averageSpan, elapsed))
	h.recent = toMicros(fade(h.recent, recentSpan, elapsed))
	h.waking = toMicros(fade(h.waking, p.resume(), elapsed))
	h.building = toMicros(fade(h.building, p.install(), elapsed))
	h.rhythm.age(h.last, t)

	if !h.batches.add(t, elapsed, expected.usual) {
		h.learnClumping(p, expected.rate())
		for _, count := range [...]*micros{&h.average, &h.recent, &h.waking, &h.building} {
			*count = min(*count+one, maxCount)
		}
		h.rhythm.add(t)
	}
	if elapsed > 0 {
		h.last, h.atLast = t, 0
	}
	h.atLast = min(h.atLast+1, maxCount)
}

// learnClumping compares the claims that came close before a new one with those that the rate explains.
func (h *History) learnClumping(p Policy, rate float64) {
	clump := min(max(h.waking.float()-claimsIn(p.resume(), rate), -maxClump), maxClump)
	h.clumping += (toMicros(clump) - h.clumping) / clumpingClaims

	size := float64(p.Size)
	burst := min(h.building.float(), size) - min(claimsIn(p.install(), rate), size)
	h.burst += (toMicros(burst) - h.burst) / clumpingClaims
}
