package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type tuned struct {
	Possible               bool
	Limits                 []string
	Today, Best, Following struct {
		Size, RunningCount int
		ServeAtOnce        string
		Cost               float64
	}
}

const tuneCI = "tune " + onExactTimes + "--pool ci "

func TestTuneShowsFollowingDemandBesideTheFixedSettings(t *testing.T) {
	got := execute(fourClaims, strings.Fields(tuneCI)...)
	assert.Contains(t, got.stdout, `Goal: 95% of the claims on builds/ci served at once.
Today: size 2, runningCount 1 serves only 66.6% at a cost of 10.00.
Best fixed: size 2, runningCount 2 serves 100.0% at a cost of 18.00, 80% more than today.
Following demand: size `)
	assert.Regexp(t, `(?s)misses +1 +1 +66.6%.*meets +2 +2 +100.0%`, got.stdout)
	assert.Empty(t, got.stderr, "there is no progress bar without a terminal")

	found := answerOf[tuned](t, fourClaims, tuneCI)
	assert.True(t, found.Possible)
	assert.Equal(t, []int{2, 1, 2, 2}, []int{found.Today.Size, found.Today.RunningCount, found.Best.Size, found.Best.RunningCount})
	assert.NotEmpty(t, found.Following.ServeAtOnce)
}

func TestTuneToAWaitAtAPrice(t *testing.T) {
	best := answerOf[tuned](t, fourClaims, tuneCI+"--p90-wait 6m --running-price 10 --sleeping-price 2").Best
	assert.Equal(t, []int{2, 0}, []int{best.Size, best.RunningCount})
	// Two wake for 6 minutes each. Their replacements sleep from 10:00 to 19:00.
	assert.InDelta(t, 0.2*10+18*2, best.Cost, 1e-9)
}

func TestTuneSaysWhichLimitIsInTheWay(t *testing.T) {
	burst := "time\n" + strings.Repeat("2024-03-01 09:00\n", 5) + "2024-03-01 19:00"
	found := answerOf[tuned](t, burst, tuneCI)
	assert.False(t, found.Possible)
	assert.Equal(t, []string{"maxSize"}, found.Limits)

	text, page := reportOf(t, burst, strings.Fields(tuneCI)...)
	assert.Contains(t, text, "impossible under the pool's maxSize")
	assert.NotContains(t, page, "recommended")
}
