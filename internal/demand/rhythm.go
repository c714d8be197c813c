package demand

const (
	// tally is what one claim adds to a cycle, shared between two of its points.
	tally = 100
	// keptEachWeek halves the weight of a claim in five weeks.
	keptEachWeek = 0.875
	// Each cycle is read as if evenClaims, and evenShare as many again as it has
	// seen, had come evenly. A few claims then make no pattern, and no hour is hopeless.
	evenClaims = 15
	evenShare  = 0.05
)

// rhythm is when claims usually come. A daily and a weekly cycle, multiplied, are
// learnt far sooner than the 168 hours of a week would be. Neither assumes a time
// zone, or which days are the weekend.
type rhythm struct {
	hours    [24]int64
	halfDays [14]int64
}

func (r *rhythm) add(t int64) {
	cycle{r.hours[:], hour}.add(t)
	cycle{r.halfDays[:], day / 2}.add(t)
}

// age lets the claims of past weeks count for less.
func (r *rhythm) age(from, to int64) {
	before, _ := split(from, week)
	after, _ := split(to, week)
	if after == before {
		return
	}
	kept := power(keptEachWeek, after-before)
	for _, points := range [...][]int64{r.hours[:], r.halfDays[:]} {
		for i, n := range points {
			points[i] = int64(float64(n) * kept)
		}
	}
}

// busyness is the usual rate of claims at t, as a multiple of the average rate.
func (r *rhythm) busyness(t int64) float64 {
	return cycle{r.hours[:], hour}.busyness(t) * cycle{r.halfDays[:], day / 2}.busyness(t)
}

// cycle counts claims at points that are spacing apart and repeat. Between two
// points it is a straight line, so that the forecast has no jumps to flap on.
type cycle struct {
	points  []int64
	spacing int64
}

// around returns the points on either side of t, and how much of a tally belongs to the later.
func (c cycle) around(t int64) (earlier, later int, share int64) {
	_, into := split(t, c.spacing*int64(len(c.points)))
	earlier = int(into / c.spacing)
	return earlier, (earlier + 1) % len(c.points), into % c.spacing * tally / c.spacing
}

func (c cycle) add(t int64) {
	earlier, later, share := c.around(t)
	c.points[earlier] = min(c.points[earlier]+tally-share, maxCount)
	c.points[later] = min(c.points[later]+share, maxCount)
}

func (c cycle) busyness(t int64) float64 {
	var total int64
	for _, n := range c.points {
		total += n
	}
	earlier, later, share := c.around(t)
	here := (c.points[earlier]*(tally-share) + c.points[later]*share) / tally
	even := evenClaims*tally + float64(evenShare*float64(total))
	return (float64(here*int64(len(c.points))) + even) / (float64(total) + even)
}
