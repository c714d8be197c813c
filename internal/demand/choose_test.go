package demand

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan/internal/ptr"
)

// officeHours returns a history that ends on a Friday at 16:30, of a claim every half hour from nine on weekdays.
func officeHours(weeks int) *History {
	var h History
	for d := range weeks * 7 {
		for n := 0; n < 16 && d%7 < 5; n++ {
			see(&h, monday.AddDate(0, 0, d).Add(9*time.Hour+time.Duration(n)*30*time.Minute), Unknown)
		}
	}
	return &h
}

func TestPolicyBoundsTheChoice(t *testing.T) {
	none, five := ptr.To(0), ptr.To(5)
	for name, tc := range map[string]struct {
		policy         Policy
		want           Numbers
		running, build Basis
	}{
		"no history runs half":        {Policy{Goal: 0.95, Size: 12}, Numbers{6, 12, 12}, Learning, Bound},
		"rounded up":                  {Policy{Goal: 0.95, Size: 1}, Numbers{1, 1, 1}, Learning, Bound},
		"unless the least is more":    {Policy{Goal: 0.95, RunningCount: 6, Size: 12}, Numbers{6, 12, 12}, Bound, Bound},
		"an empty pool runs none":     {Policy{Goal: 0.95}, Numbers{}, Bound, Bound},
		"the least wins":              {Policy{Goal: 0.95, RunningCount: 5, Size: 3, MinSize: none}, Numbers{5, 3, 3}, Bound, Bound},
		"a goal of all runs it all":   {Policy{Goal: 1, Size: 12, MinSize: none}, Numbers{12, 12, 12}, Bound, Bound},
		"no history builds half":      {Policy{Goal: 0.95, Size: 12, MinSize: none}, Numbers{6, 6, 12}, Learning, Learning},
		"unless minSize is more":      {Policy{Goal: 0.95, Size: 6, MinSize: five}, Numbers{3, 5, 6}, Learning, Bound},
		"or runningCount":             {Policy{Goal: 0.95, RunningCount: 9, Size: 12, MinSize: none}, Numbers{9, 9, 12}, Bound, Bound},
		"which needs hibernation":     {Policy{Goal: 0.95, RunningCount: 12, Size: 12, MinSize: none, CannotHibernate: true}, Numbers{12, 6, 12}, Bound, Learning},
		"a scheduled size wins":       {Policy{Goal: 0.95, Size: 2, MinSize: five}, Numbers{1, 2, 2}, Learning, Bound},
		"a fixed stock that must run": {Policy{Goal: 0.95, Size: 4, CannotHibernate: true}, Numbers{4, 4, 4}, Bound, Bound},
	} {
		assert.Equal(t, Choice{Numbers: tc.want, RunningBasis: tc.running, BuildBasis: tc.build}, new(History).Choose(tc.policy, monday), name)
	}
}

func TestCautionHalvesDailyForAWeek(t *testing.T) {
	var got []int
	for days := range 8 {
		got = append(got, started().Choose(Policy{Goal: 0.1, Size: 40}, monday.AddDate(0, 0, days)).Running)
	}
	assert.Equal(t, []int{20, 10, 5, 3, 2, 1, 1, 0}, got)
	assert.Equal(t, Learning, started().Choose(standard, monday).RunningBasis)
}

func TestFirstWeekAllowsAQuarterOfTheMisses(t *testing.T) {
	noon := monday.AddDate(0, 0, 8*7).Add(12 * time.Hour)
	settled, learning := officeHours(8), officeHours(8)
	learning.began = noon.AddDate(0, 0, -6).Unix()
	for missed := 0.2; missed > 0.001; missed /= 2 {
		choice := learning.Choose(Policy{Goal: 1 - missed, Size: 12}, noon)
		assert.Equal(t, settled.Choose(Policy{Goal: 1 - missed/4, Size: 12}, noon).Running, choice.Running, missed)
		assert.Equal(t, Learning, choice.RunningBasis)
	}
}

func TestFollowsTheWeek(t *testing.T) {
	h, saturday := officeHours(8), monday.AddDate(0, 0, 8*7-2)
	for name, tc := range map[string]struct {
		after time.Duration
		want  int
	}{
		"Saturday night":            {3 * time.Hour, 0},
		"Sunday noon":               {36 * time.Hour, 0},
		"Monday night":              {51 * time.Hour, 0},
		"before Monday's first":     {56*time.Hour + 50*time.Minute, 1},
		"Monday noon":               {60 * time.Hour, 2},
		"noon after a month unused": {(60 + 28*24) * time.Hour, 0},
	} {
		choice := h.Choose(standard, saturday.Add(tc.after))
		assert.Equal(t, tc.want, choice.Running, name)
		assert.Equal(t, Usual, choice.RunningBasis, name)
	}
	assert.Equal(t, 3, h.Choose(Policy{Goal: 0.99, Size: 12}, saturday.Add(60*time.Hour)).Running, "Monday noon, for a higher goal")
}

func TestBasis(t *testing.T) {
	night := monday.AddDate(0, 0, 8*7-2).Add(2 * time.Hour)
	choose := func(h *History, p Policy) (int, Basis) {
		choice := h.Choose(p, night)
		return choice.Running, choice.RunningBasis
	}

	running, basis := choose(officeHours(8), Policy{Goal: 0.95, RunningCount: 1, Size: 12})
	assert.Equal(t, 1, running)
	assert.Equal(t, Bound, basis)

	stirred := officeHours(8)
	see(stirred, night, Unknown)
	running, basis = choose(stirred, standard)
	assert.Equal(t, 1, running)
	assert.Equal(t, Recent, basis)

	owing := officeHours(8)
	owing.debt = 30 * one
	running, basis = choose(owing, standard)
	assert.Equal(t, 1, running)
	assert.Equal(t, Behind, basis)
}

func TestAllowance(t *testing.T) {
	h := History{average: 168 * one}
	assert.InDelta(t, 0.15, h.allowance(standard, 0), 1e-9)
	assert.InDelta(t, 0.03, h.allowance(Policy{Goal: 0.99}, 0), 1e-9)
	assert.InDelta(t, 0.136, h.allowance(standard, one), 0.001)
	assert.InDelta(t, 0.166, h.allowance(standard, -one), 0.001)
}

func TestClaimsAheadOfAWake(t *testing.T) {
	ahead := func(clumping micros, p Policy) float64 {
		h := History{recent: 75 * one, clumping: clumping} // a forecast of 15 claims an hour
		return h.chooser(p).runningNeed(0).ahead
	}
	assert.InDelta(t, 1, ahead(0, standard), 1e-9)
	assert.InDelta(t, 1, ahead(-one, standard), 1e-9, "regular claims earn nothing")
	assert.InDelta(t, 2, ahead(one, standard), 1e-9, "by habit")
	assert.InDelta(t, 2, ahead(0, Policy{Resume: 8 * time.Minute}), 1e-9, "by slow waking")
}

func TestAtLeastIsTheTailOfANegativeBinomial(t *testing.T) {
	for _, shape := range []int{1, 2, 3} {
		for _, mean := range []float64{0.1, 1, 40} {
			r, tail := float64(shape), 1.0
			for k := range 60 {
				require.InDelta(t, tail, atLeast(k, mean, shape), 1e-9, "shape %d, mean %v, k %d", shape, mean, k)
				n := float64(k)
				tail -= math.Gamma(n+r) / math.Gamma(r) / math.Gamma(n+1) * math.Pow(mean/(mean+r), n) * math.Pow(r/(mean+r), r)
			}
		}
	}
}

func TestStockFollowsTheWeek(t *testing.T) {
	h, nextMonday := officeHours(8), monday.AddDate(0, 0, 8*7)
	sleeps := Policy{Goal: 0.95, Size: 12, MinSize: ptr.To(0)}
	runs := sleeps
	runs.CannotHibernate = true
	at := func(p Policy, after time.Duration) Numbers { return h.Choose(p, nextMonday.Add(after)).Numbers }

	assert.Zero(t, at(runs, 2*time.Hour).Build, "at night")
	assert.Positive(t, at(runs, 7*time.Hour+30*time.Minute).Build, "an install before the first claim")
	assert.Zero(t, at(sleeps, 7*time.Hour+30*time.Minute).Running, "which is too early to wake it")
	noon := at(runs, 12*time.Hour)
	assert.Greater(t, noon.Build, at(sleeps, 12*time.Hour).Running, "more come within an install than within a wake")
	assert.Greater(t, at(sleeps, 12*time.Hour).Keep, noon.Keep, "sleeping clusters are cheaper to keep")
	assert.Equal(t, noon.Keep, noon.Running)
}

func TestTimeToWaitSavesClusters(t *testing.T) {
	h, noon := officeHours(8), monday.AddDate(0, 0, 8*7).Add(12*time.Hour)
	within := func(d time.Duration) Numbers {
		return h.Choose(Policy{Goal: 0.95, Within: d, Size: 12, MinSize: ptr.To(0)}, noon).Numbers
	}
	assert.Less(t, within(5*time.Minute).Running, within(0).Running)
	assert.Zero(t, within(15*time.Minute).Running, "there is time to wake one")
	assert.Positive(t, within(15*time.Minute).Build, "but not to build one")
	assert.Zero(t, within(3*time.Hour).Build)

	h.debt = smallPoolsDebt
	assert.Positive(t, within(3*time.Hour).Running, "if claims are late all the same")
}

func TestGreatestDebtStillComesToRest(t *testing.T) {
	h := officeHours(8)
	h.debt = 200_000 * one
	p := Policy{Goal: 0.95, Size: 100_000, MinSize: ptr.To(0)}
	assert.Equal(t, Numbers{}, h.Choose(p, time.Unix(h.last+dormantAfter, 0)).Numbers)
}

func TestUnusedPoolComesToRest(t *testing.T) {
	h, p := officeHours(8), Policy{Goal: 0.9999, RunningCount: 1, Size: 12, MinSize: ptr.To(0)}
	choice, wakes := h.Choose(p, time.Unix(h.last, 0)), 0
	for ; !choice.Until.IsZero(); wakes++ {
		require.Less(t, wakes, 8*7*24, "more than one wake an hour")
		choice = h.Choose(p, choice.Until)
	}
	assert.Equal(t, Choice{Numbers: Numbers{Running: 1, Build: 1, Keep: 1}}, choice)
}

func genPolicy(t *rapid.T) Policy {
	return Policy{
		Goal:            rapid.SampledFrom([]float64{0.5, 0.8, 0.95, 0.99, 0.9999}).Draw(t, "goal"),
		RunningCount:    rapid.IntRange(0, 2).Draw(t, "least"),
		Size:            rapid.SampledFrom([]int{3, 12, 100_000}).Draw(t, "most"),
		Resume:          rapid.SampledFrom([]time.Duration{0, 1, 15 * time.Minute, 1 << 62}).Draw(t, "resume"),
		Install:         rapid.SampledFrom([]time.Duration{0, 1, 1 << 62}).Draw(t, "install"),
		Within:          rapid.SampledFrom([]time.Duration{0, 5 * time.Minute, 24 * time.Hour}).Draw(t, "within"),
		MinSize:         rapid.Ptr(rapid.IntRange(0, 2), true).Draw(t, "minSize"),
		CannotHibernate: rapid.Bool().Draw(t, "cannotHibernate"),
	}
}

func genHistory(t *rapid.T, p Policy) (*History, time.Time) {
	var h History
	claims := genClaims(t)
	for _, c := range claims {
		h.Learn(p, []Claim{c}, false, c.Created)
	}
	silence := time.Duration(rapid.IntRange(-600, 100_000).Draw(t, "silence")) * time.Minute
	return &h, claims[len(claims)-1].Created.Add(silence)
}

func TestChoiceHoldsUntilItSaysAndNoLonger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := genPolicy(t)
		h, now := genHistory(t, p)
		choice := h.Choose(p, now)
		require.True(t, ptr.Or(p.MinSize, p.Size) <= choice.Build && choice.Build <= choice.Keep && choice.Keep <= p.Size, choice)
		if p.CannotHibernate {
			require.Equal(t, choice.Keep, choice.Running)
		} else {
			require.True(t, p.RunningCount <= choice.Running && choice.Running <= choice.Build, choice)
		}
		if choice.Until.IsZero() {
			require.Equal(t, choice.Numbers, h.Choose(p, now.AddDate(1, 0, 0)).Numbers)
			return
		}
		require.True(t, choice.Until.After(now))
		for at := choice.Until.Add(-1); at.After(now); at = at.Add(-30 * time.Minute) {
			require.Equal(t, choice.Numbers, h.Choose(p, at).Numbers, at)
		}
		if choice.Until.Sub(now) < 23*time.Hour {
			require.NotEqual(t, choice.Numbers, h.Choose(p, choice.Until).Numbers, "woken for nothing")
		}
	})
}

func TestChoiceStandsForHalfAnHourUnlessAClaimComes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := genPolicy(t)
		h, now := genHistory(t, p)
		if change := h.Choose(p, now).Until; !change.IsZero() {
			require.Equal(t, h.Choose(p, change).Numbers, h.Choose(p, change.Add(30*time.Minute-1)).Numbers)
		}
	})
}

func TestHigherGoalNeverHasFewer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := genPolicy(t)
		h, now := genHistory(t, p)
		higher := p
		higher.Goal = rapid.Float64Range(p.Goal, 1).Draw(t, "higher")
		require.GreaterOrEqual(t, h.Choose(higher, now).Running, h.Choose(p, now).Running)
		require.GreaterOrEqual(t, h.Choose(higher, now).Build, h.Choose(p, now).Build)
	})
}

func BenchmarkChoose(b *testing.B) {
	h := officeHours(8)
	now := time.Unix(h.last, 0)
	for i := 0; b.Loop(); i++ {
		h.Choose(standard, now.Add(time.Duration(i%168)*time.Hour))
	}
}

func TestAPolicyThatLeavesNoChoiceNeverAsksForAnotherLook(t *testing.T) {
	for name, p := range map[string]Policy{
		"all run anyway":            {Goal: 0.95, RunningCount: 4, Size: 4},
		"all claims must be served": {Goal: 1, Size: 4, MinSize: ptr.To(0), CannotHibernate: true},
	} {
		assert.Zero(t, started().Choose(p, monday).Until, name)
	}
	assert.NotZero(t, started().Choose(Policy{Goal: 0.95, RunningCount: 3, Size: 4}, monday).Until)
}
