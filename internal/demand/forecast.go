package demand

import "time"

const (
	// recentWeight is the part of the forecast that follows the last hour's claims.
	// The rest follows the rhythm.
	recentWeight = 0.2
	// After a silence of dormantAfter no claim is expected, so an unused pool comes to rest.
	dormantAfter = 8 * week

	// With no debt, the misses allowed in any one hour are slack times the goal's
	// share of an average hour's claims. It is above 1 because most hours stay far
	// below the allowance: clusters come whole.
	slack = 3
	// keptPerMilliDebt makes each miss of debt take a tenth off the allowance.
	// Steering harder only makes the count swing with luck, which costs hours.
	keptPerMilliDebt = 0.9999
)

// forecast is the claims to expect in an hour, by their cause.
type forecast struct{ usual, recent float64 }

func (f forecast) rate() float64 { return f.usual + f.recent }

func (f forecast) gap() time.Duration {
	const hoursInYear = 365 * 24
	if f.rate()*hoursInYear < 1 {
		return 0
	}
	return max(time.Duration(hour/f.rate()), 1) * time.Second
}

// forecast looks from t, with no claim since the last, to the rhythm at the time ahead.
func (h *History) forecast(t, ahead int64) forecast {
	silence := t - h.last
	if silence >= dormantAfter {
		return forecast{}
	}
	average := fade(h.average, averageSpan, silence) * hour / averageSpan
	recent := fade(h.recent, recentSpan, silence) * hour / recentSpan
	return forecast{
		usual:  float64((1 - recentWeight) * average * h.rhythm.busyness(ahead)),
		recent: float64(recentWeight * recent),
	}
}

// misses is how many claims an hour find none of so many running clusters.
func (h *History) misses(p Policy, rate float64, running int) float64 {
	ahead := p.whileWaking(rate) + max(h.clumping, 0).float()
	crowding := ahead / (1 + ahead)
	return rate * power(crowding, int64(running))
}

// allowance is the misses an hour that are not worth another cluster. It is in
// proportion to the goal and the average rate, so it follows a change of either at once.
func (h *History) allowance(p Policy, debt micros) float64 {
	steering := power(keptPerMilliDebt, int64(max(debt, -debt))/1000)
	if debt < 0 {
		steering = 1 / steering
	}
	return slack * steering * (1 - p.Goal) * h.average.float() * hour / averageSpan
}
