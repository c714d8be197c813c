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
	// Served claims found a running cluster.
	Served Outcome = iota
	// Unknown claims tell when demand comes, and nothing about the goal.
	Unknown
	// Missed claims found none.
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

	// clumping is an average over about clumpingClaims claims. Each adds at most
	// maxClump, so that one freak burst does not pass for a habit.
	clumpingClaims  = 200
	maxClump        = 3
	initialClumping = one / 10

	// The debt is bounded, so that neither good nor bad times are paid for for ever.
	minDebt = -14 * one
	maxDebt = 45 * one
	// A burst that exhausts the stock counts against the goal like any other misses.
	// Once they have gone on for outageAfter they are an outage, which running more
	// clusters afterwards would not make up for.
	outageAfter = hour
)

// History is what a pool has learnt. The zero History has seen no claim.
type History struct {
	// began is when the first claim was counted.
	began int64
	// last is the second in which the newest counted claim was created, and atLast
	// how many of that second were counted. Older claims are never counted again.
	last, atLast int64

	// Counts of claims as of last, fading over the average span, the recent span
	// and the time to resume.
	average, recent, waking micros
	// clumping is how many more claims come close ahead of a claim than the rate explains.
	clumping micros
	rhythm   rhythm

	// debt is the misses beyond the share that the goal allows. Below zero it is credit.
	debt micros
	// exhaustedSince is when the present run of misses began that had no sleeping
	// cluster to blame. Zero is no such run.
	exhaustedSince int64
}

func (h *History) isEmpty() bool { return h.atLast == 0 }

// IsPast reports whether a claim is too old for [History.Learn] to count, or to
// need in order to tell which others are new.
func (h *History) IsPast(created time.Time) bool {
	return !isTime(created.Unix()) || !h.isEmpty() && created.Unix() < h.last
}

// Learn counts the claims that it has not counted before, and returns how many
// they were. It takes all of the pool's claims that were created by now, in any
// order, and overwrites the list. exhausted says that no cluster is left to wake.
//
// Claims are told apart by their times alone. One that shows up only after a
// claim of a later second was counted is left out, and none is counted twice.
func (h *History) Learn(p Policy, claims []Claim, exhausted bool, now time.Time) int {
	claims = h.uncounted(claims)
	if len(claims) == 0 {
		return 0
	}
	// What happened to the claims before the first choice is no verdict on it.
	first := h.isEmpty()
	if first {
		*h = History{began: now.Unix(), last: claims[0].Created.Unix(), clumping: initialClumping}
	}
	for _, c := range claims {
		h.count(p, c.Created.Unix())
		if !first {
			h.judge(p, c.Outcome, exhausted)
		}
	}
	return len(claims)
}

// uncounted returns the new claims, oldest first. Within one second those that
// were served came first, so they are the ones that were counted already.
func (h *History) uncounted(claims []Claim) []Claim {
	claims = slices.DeleteFunc(claims, func(c Claim) bool { return h.IsPast(c.Created) })
	slices.SortFunc(claims, func(a, b Claim) int {
		return cmp.Or(cmp.Compare(a.Created.Unix(), b.Created.Unix()), cmp.Compare(a.Outcome, b.Outcome))
	})
	for counted := h.atLast; counted > 0 && len(claims) > 0 && claims[0].Created.Unix() == h.last; counted-- {
		claims = claims[1:]
	}
	return claims
}

// count notes the arrival of a claim at t, which is not before the last one.
func (h *History) count(p Policy, t int64) {
	elapsed := t - h.last
	ahead := fade(h.waking, p.resume(), elapsed)
	clump := min(ahead-p.whileWaking(h.forecast(t, t).rate()), maxClump)
	h.clumping += (toMicros(max(clump, -maxClump)) - h.clumping) / clumpingClaims

	h.waking = plusOne(ahead)
	h.recent = plusOne(fade(h.recent, recentSpan, elapsed))
	h.average = plusOne(fade(h.average, averageSpan, elapsed))
	h.rhythm.age(h.last, t)
	h.rhythm.add(t)

	if elapsed > 0 {
		h.last, h.atLast = t, 0
	}
	h.atLast = min(h.atLast+1, maxCount)
}

func plusOne(count float64) micros { return min(toMicros(count)+one, maxCount) }

// judge settles the last claim against the goal.
func (h *History) judge(p Policy, outcome Outcome, exhausted bool) {
	switch {
	case outcome == Served && h.last-h.began < learningSpan:
		// Credit from the cautious first week would be spent on misses in the second.
		h.debt, h.exhaustedSince = max(h.debt-toMicros(1-p.Goal), 0), 0
	case outcome == Served:
		h.debt, h.exhaustedSince = max(h.debt-toMicros(1-p.Goal), minDebt), 0
	case outcome == Missed && !exhausted:
		h.debt, h.exhaustedSince = min(h.debt+toMicros(p.Goal), maxDebt), 0
	case outcome == Missed:
		h.exhaustedSince = cmp.Or(h.exhaustedSince, h.last)
		if h.last-h.exhaustedSince < outageAfter {
			h.debt = min(h.debt+toMicros(p.Goal), maxDebt)
		}
	}
}
