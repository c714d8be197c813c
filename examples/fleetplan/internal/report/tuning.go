package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// tradeOffRows is how many settings the table of the trade-off has at most.
const tradeOffRows = 10

const followingName = "following demand"

// Tuning is the result of tune.
type Tuning struct {
	sim.Tuning
	Search sim.Search
	// From and Until are the measured time.
	From, Until time.Time
	Basis
}

// candidate is a [sim.Candidate] as JSON.
type candidate struct {
	Size             int         `json:"size"`
	RunningCount     int         `json:"runningCount"`
	ServeAtOnce      fleet.Share `json:"serveAtOnce,omitzero"`
	MeetsGoal        bool        `json:"meetsGoal"`
	Overloaded       bool        `json:"overloaded,omitzero"`
	Service          float64     `json:"service"`
	Cost             float64     `json:"cost"`
	ServedAtOnce     float64     `json:"servedAtOnce"`
	MeanWaitSeconds  float64     `json:"meanWaitSeconds"`
	P90WaitSeconds   float64     `json:"p90WaitSeconds"`
	IdleRunningHours float64     `json:"idleRunningHours"`
	SleepingHours    float64     `json:"sleepingHours"`
}

func candidateOf(c *sim.Candidate) *candidate {
	if c == nil {
		return nil
	}
	return &candidate{
		Size: c.Size, RunningCount: c.RunningCount, ServeAtOnce: c.ServeAtOnce,
		MeetsGoal: c.Meets, Overloaded: c.Overloaded, Service: float64(c.Service), Cost: trim(c.Cost),
		ServedAtOnce: float64(c.ServedAtOnce), MeanWaitSeconds: trim(c.MeanWait.Seconds()), P90WaitSeconds: trim(c.Wait90.Seconds()),
		IdleRunningHours: trim(c.Hours.IdleRunning), SleepingHours: trim(c.Hours.Sleeping),
	}
}

// MarshalJSON writes the chosen settings, then all that were tried.
func (t Tuning) MarshalJSON() ([]byte, error) {
	all := make([]*candidate, len(t.Candidates))
	for i := range all {
		all[i] = candidateOf(&t.Candidates[i])
	}
	return json.Marshal(struct {
		Pool       fleet.Key    `json:"pool"`
		Possible   bool         `json:"possible"`
		Limits     []sim.Limit  `json:"limits,omitempty"`
		Today      *candidate   `json:"today"`
		Best       *candidate   `json:"best"`
		Following  *candidate   `json:"following,omitzero"`
		Candidates []*candidate `json:"candidates"`
		From       time.Time    `json:"from"`
		Until      time.Time    `json:"until"`
		Basis
	}{t.Pool, t.Best.Meets, t.Limits, candidateOf(&t.Today), candidateOf(&t.Best), candidateOf(t.Following), all, t.From, t.Until, t.Basis})
}

// Page lays the result out.
func (t Tuning) Page() *Page {
	header := []string{"", "size", "runningCount", t.serviceName(), "mean wait", "p90 wait", "idle h", "asleep h", "cost"}
	chosen := Table{Title: "From " + period(t.From, t.Until), Header: header, Rows: [][]string{row("today", &t.Today), row(t.bestName(), &t.Best)}}
	if t.Following != nil {
		chosen.Rows = append(chosen.Rows, row(followingName, t.Following))
	}
	header = slices.Replace(slices.Clone(header), 0, 1, "goal")
	tradeOff := Table{Title: fmt.Sprintf("The cheapest fixed setting for each level of service, of %d settings tried", len(t.Candidates)), Header: header}
	for _, c := range t.aroundBest(t.frontier()) {
		label := "misses"
		if c.Meets {
			label = "meets"
		}
		tradeOff.Rows = append(tradeOff.Rows, row(label, &c))
	}
	page := &Page{Title: "Tuning of " + t.Pool.String(), Findings: t.findings(), Cards: t.cards(), Tables: []Table{chosen}, Basis: t.Basis}
	if len(tradeOff.Rows) > 1 {
		page.Tables = append(page.Tables, tradeOff)
	}
	return page
}

func row(label string, c *sim.Candidate) []string {
	running := whole(c.RunningCount)
	if c.ServeAtOnce != 0 {
		running += " to " + whole(c.Size)
	}
	if c.Overloaded {
		return []string{label, whole(c.Size), running, "overloaded", "-", "-", "-", "-", "-"}
	}
	return []string{
		label, whole(c.Size), running, percent(c.Service), span(c.MeanWait), span(c.Wait90),
		amount(c.Hours.IdleRunning), amount(c.Hours.Sleeping), amount(c.Cost),
	}
}

func (t Tuning) serviceName() string {
	if t.Search.Within == 0 {
		return "served at once"
	}
	return "served within " + span(t.Search.Within)
}

func (t Tuning) bestName() string {
	if t.Best.Meets {
		return "best fixed"
	}
	return "nearest"
}

// frontier returns the fixed settings that serve more than any cheaper one, cheapest first.
func (t Tuning) frontier() (frontier []sim.Candidate) {
	for _, c := range t.Candidates {
		if c.ServeAtOnce == 0 && !c.Overloaded && (len(frontier) == 0 || c.Service > frontier[len(frontier)-1].Service) {
			frontier = append(frontier, c)
		}
	}
	return frontier
}

// aroundBest keeps the rows next to the best setting.
func (t Tuning) aroundBest(frontier []sim.Candidate) []sim.Candidate {
	best := slices.IndexFunc(frontier, func(c sim.Candidate) bool { return sameSetting(&c, &t.Best) })
	first := max(0, min(best-tradeOffRows/2, len(frontier)-tradeOffRows))
	return frontier[first:min(first+tradeOffRows, len(frontier))]
}

func (t Tuning) findings() []string {
	findings := []string{fmt.Sprintf("Goal: %s of the claims on %s %s.", t.Search.Goal, t.Pool, t.serviceName())}
	if !t.Best.Meets {
		findings = append(findings, t.whyImpossible())
	}
	return findings
}

func (t Tuning) cards() []Card {
	cards := []Card{t.card("today", &t.Today, ""), t.card(t.bestName(), &t.Best, compared(&t.Best, &t.Today, "today"))}
	if t.Following != nil {
		cards = append(cards, t.card(followingName, t.Following, compared(t.Following, &t.Best, "best fixed")))
	}
	return cards
}

func (t Tuning) card(name string, c *sim.Candidate, comparison string) Card {
	setting := fmt.Sprintf("size %d, runningCount %d", c.Size, c.RunningCount)
	if c.ServeAtOnce != 0 {
		setting += ", serve-at-once " + c.ServeAtOnce.String()
	}
	opening := strings.ToUpper(name[:1]) + name[1:] + ": " + setting
	if c.Overloaded {
		return Card{Name: name, Figure: "overloaded", Details: []string{setting}, Sentence: opening + " cannot keep up with the claims."}
	}
	service, cost := percent(c.Service), amount(c.Cost)
	if !c.Meets {
		service = "only " + service
	}
	_, recommended := t.Recommended()
	return Card{
		Name: name, Figure: cost, Unit: "cost" + comparison, Chosen: c.Meets && name == recommended,
		Details:  []string{service + " " + t.serviceName(), setting},
		Sentence: fmt.Sprintf("%s serves %s at a cost of %s%s.", opening, service, cost, comparison),
	}
}

func sameSetting(a, b *sim.Candidate) bool {
	return a.Size == b.Size && a.RunningCount == b.RunningCount && a.ServeAtOnce == b.ServeAtOnce
}

func compared(c, other *sim.Candidate, name string) string {
	switch {
	case sameSetting(c, other):
		return ", the same as " + name
	case other.Cost == 0:
		return ""
	case c.Cost > other.Cost:
		return fmt.Sprintf(", %.0f%% more than %s", 100*(c.Cost/other.Cost-1), name)
	}
	return fmt.Sprintf(", %.0f%% less than %s", 100*(1-c.Cost/other.Cost), name)
}

func (t Tuning) whyImpossible() string {
	if len(t.Limits) == 0 {
		return "No size meets the goal, even without the pool's limits: look at outages, failed installs and the pool's schedules."
	}
	names := make([]string, len(t.Limits))
	for i, limit := range t.Limits {
		names[i] = "the pool's " + string(limit)
	}
	return "The goal is impossible under " + strings.Join(names, " and ") + ". Allow more, or lower the goal."
}

// Recommended returns the cheapest setting that meets the goal, or else the nearest, and what it is called.
func (t Tuning) Recommended() (c sim.Candidate, name string) {
	if f := t.Following; f != nil && f.Meets && f.Cost < t.Best.Cost {
		return *f, followingName
	}
	return t.Best, t.bestName()
}
