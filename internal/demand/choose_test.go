package demand

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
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
	for name, tc := range map[string]struct {
		policy Policy
		want   Choice
	}{
		"no history runs half":      {Policy{Goal: 0.95, Most: 12}, Choice{Running: 6, Basis: Learning}},
		"rounded up":                {Policy{Goal: 0.95, Most: 1}, Choice{Running: 1, Basis: Learning}},
		"unless the least is more":  {Policy{Goal: 0.95, Least: 6, Most: 12}, Choice{Running: 6}},
		"an empty pool runs none":   {Policy{Goal: 0.95}, Choice{}},
		"the least wins":            {Policy{Goal: 0.95, Least: 5, Most: 3}, Choice{Running: 5}},
		"a goal of all runs it all": {Policy{Goal: 1, Most: 12}, Choice{Running: 12}},
	} {
		assert.Equal(t, tc.want, new(History).Choose(tc.policy, monday), name)
	}
}

func TestCautionHalvesDailyForAWeek(t *testing.T) {
	var got []int
	for days := range 8 {
		got = append(got, started().Choose(Policy{Goal: 0.1, Most: 40}, monday.AddDate(0, 0, days)).Running)
	}
	assert.Equal(t, []int{20, 10, 5, 3, 2, 1, 1, 0}, got)
	assert.Equal(t, Learning, started().Choose(standard, monday).Basis)
}

func TestFirstWeekAllowsAQuarterOfTheMisses(t *testing.T) {
	noon := monday.AddDate(0, 0, 8*7).Add(12 * time.Hour)
	settled, learning := officeHours(8), officeHours(8)
	learning.began = noon.AddDate(0, 0, -6).Unix()
	for missed := 0.2; missed > 0.001; missed /= 2 {
		choice := learning.Choose(Policy{Goal: 1 - missed, Most: 12}, noon)
		assert.Equal(t, settled.Choose(Policy{Goal: 1 - missed/4, Most: 12}, noon).Running, choice.Running, missed)
		assert.Equal(t, Learning, choice.Basis)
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
		assert.Equal(t, Usual, choice.Basis, name)
	}
	assert.Equal(t, 3, h.Choose(Policy{Goal: 0.99, Most: 12}, saturday.Add(60*time.Hour)).Running, "Monday noon, for a higher goal")
}

func TestBasis(t *testing.T) {
	night := monday.AddDate(0, 0, 8*7-2).Add(2 * time.Hour)
	choose := func(h *History, p Policy) (int, Basis) {
		choice := h.Choose(p, night)
		return choice.Running, choice.Basis
	}

	running, basis := choose(officeHours(8), Policy{Goal: 0.95, Least: 1, Most: 12})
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

func TestMisses(t *testing.T) {
	assert.InDelta(t, 15, new(History).misses(standard, 15, 0), 1e-9)
	assert.InDelta(t, 15.0/4, new(History).misses(standard, 15, 2), 1e-9, "one claim ahead")
	assert.InDelta(t, 15.0/4, (&History{clumping: -one}).misses(standard, 15, 2), 1e-9, "regular claims earn nothing")
	assert.InDelta(t, 10, (&History{clumping: one}).misses(standard, 15, 1), 1e-9, "two ahead, by habit")
	assert.InDelta(t, 10, new(History).misses(Policy{Resume: 8 * time.Minute}, 15, 1), 1e-9, "two ahead, by slow waking")
}

func TestUnusedPoolComesToRest(t *testing.T) {
	h, p := officeHours(8), Policy{Goal: 0.9999, Least: 1, Most: 12}
	choice, wakes := h.Choose(p, time.Unix(h.last, 0)), 0
	for ; !choice.Until.IsZero(); wakes++ {
		require.Less(t, wakes, 8*7*4, "more than four wakes a day")
		choice = h.Choose(p, choice.Until)
	}
	assert.Equal(t, Choice{Running: 1}, choice)
}

func genPolicy(t *rapid.T) Policy {
	return Policy{
		Goal:   rapid.SampledFrom([]float64{0.5, 0.8, 0.95, 0.99, 0.9999}).Draw(t, "goal"),
		Least:  rapid.IntRange(0, 2).Draw(t, "least"),
		Most:   rapid.SampledFrom([]int{3, 12, 100_000}).Draw(t, "most"),
		Resume: rapid.SampledFrom([]time.Duration{0, 1, 15 * time.Minute, 1 << 62}).Draw(t, "resume"),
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
		require.True(t, p.Least <= choice.Running && choice.Running <= p.Most)
		if choice.Until.IsZero() {
			require.Equal(t, choice, h.Choose(p, now.AddDate(1, 0, 0)))
			return
		}
		require.True(t, choice.Until.After(now))
		for at := choice.Until.Add(-1); at.After(now); at = at.Add(-30 * time.Minute) {
			require.Equal(t, choice.Running, h.Choose(p, at).Running, at)
		}
		if choice.Until.Sub(now) < 23*time.Hour {
			require.NotEqual(t, choice.Running, h.Choose(p, choice.Until).Running, "woken for nothing")
		}
	})
}

func TestChoiceStandsForHalfAnHourUnlessAClaimComes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := genPolicy(t)
		h, now := genHistory(t, p)
		if change := h.Choose(p, now).Until; !change.IsZero() {
			require.Equal(t, h.Choose(p, change).Running, h.Choose(p, change.Add(30*time.Minute-1)).Running)
		}
	})
}

func TestHigherGoalNeverRunsFewer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := genPolicy(t)
		h, now := genHistory(t, p)
		higher := p
		higher.Goal = rapid.Float64Range(p.Goal, 1).Draw(t, "higher")
		require.GreaterOrEqual(t, h.Choose(higher, now).Running, h.Choose(p, now).Running)
	})
}

func BenchmarkChoose(b *testing.B) {
	h := officeHours(8)
	now := time.Unix(h.last, 0)
	for i := 0; b.Loop(); i++ {
		h.Choose(standard, now.Add(time.Duration(i%168)*time.Hour))
	}
}
