package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/forecast"
	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/internal/span"
)

func newForecastCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast FILE|DIR|- ...",
		Short: "Move a fleet through time, and show what happens when",
		Long: `Forecast runs the planners on the input while time passes, and shows for each
pool, node pool and placement how many members go, when, and what is never done.
Nothing fails and no new work arrives. A TIME is such as 90s, 5m, 12h or 30d.

` + aboutExitStatus,
		Example: `  fleetplan forecast fleet.yaml --for 30d --report timeline.html
  fleetplan forecast fleet.yaml --object worker-7
  fleetplan forecast live.json --change pools/ --for 7d --fail-on deletes`,
		Args: needsInput,
	}
	length := addParsed(cmd, "for", "TIME", "30d", parseSpan, "how far to look ahead")
	flags := addQuestionFlags(cmd, formatText, formatJSON)
	page := addParsed(cmd, "report", "FILE.html", "", parseReportPath, "also write a page with a timeline")
	times := addTimeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		q, err := flags.ask(cmd, args)
		if err != nil {
			return err
		}
		// Each of many thousand plans leaves garbage the size of a pool, and little stays in use.
		defer collectLessOften(400, 1<<30)()
		config := forecast.Config{Planner: fleetplan.Plan, Incremental: true, For: length.value, Times: times(), Object: q.focus}
		answer, err := q.answerForecast(cmd.Context(), config)
		if err != nil {
			return err
		}
		// The answer is printed first, so that a bad path for the page loses no result.
		if *q.output == formatJSON {
			err = writeJSON(cmd.OutOrStdout(), answer)
		} else {
			err = answer.writeText(cmd.OutOrStdout())
		}
		if err == nil && page.value != "" {
			err = answer.writeReport(page.value)
		}
		if err != nil {
			return err
		}
		return answer.verdict()
	}
	return cmd
}

// addTimeFlags returns a function that reads the flags, once they are parsed.
func addTimeFlags(cmd *cobra.Command) func() *forecast.Times {
	add := func(name string, byDefault time.Duration, usage string) *time.Duration {
		return &addParsed(cmd, name, "TIME", span.Of(byDefault), parseSpan, usage).value
	}
	usual := forecast.DefaultTimes()
	drain := add("drain", usual.Drain, "time for a deleted node or binding to go")
	join := add("join", usual.Join, "time for a new node or binding to become ready")
	install := add("install", usual.Install, "time to build a cluster")
	resume := add("resume", usual.Resume, "time to wake a cluster")
	deprovision := add("deprovision", usual.Deprovision, "time for a deleted cluster to go")
	return func() *forecast.Times {
		return &forecast.Times{Drain: *drain, Join: *join, Install: *install, Resume: *resume, Deprovision: *deprovision}
	}
}

// forecastAnswer is the forecast for a question. Its exported fields are the JSON.
type forecastAnswer struct {
	*question `json:"-"`
	forecast.Forecast
	// Difference and before, the forecast without the change, are set under --change.
	*forecast.Difference
	before forecast.Forecast
	// Due and DueFor are set under --object.
	Due         time.Time          `json:"due,omitzero"`
	DueFor      fleet.ReasonCode   `json:"dueFor,omitzero"`
	Assumptions report.Assumptions `json:"assumptions"`
	basis
}

func (q *question) answerForecast(ctx context.Context, c forecast.Config) (*forecastAnswer, error) {
	after, err := forecastInput(ctx, q.input(), c)
	if err != nil {
		return nil, err
	}
	a := &forecastAnswer{question: q, Forecast: after, Assumptions: assumptions(q.input().Snapshot, c), basis: newBasis(q)}
	if !q.focus.IsZero() {
		e := q.explain(q.input())
		a.Due, a.DueFor = e.Due, e.DueFor
	}
	if q.changed != nil {
		a.before, err = forecastInput(ctx, q.live, c)
		difference := forecast.Compare(a.before, after)
		a.Difference = &difference
	}
	return a, err
}

// forecastInput returns a forecast whose problems include those of reading the input.
func forecastInput(ctx context.Context, input manifest.Result, c forecast.Config) (forecast.Forecast, error) {
	f, err := forecast.Run(ctx, input.Snapshot, c)
	f.Problems = append(f.Problems, forecast.Explain(input.Snapshot, fleet.Plan{Problems: input.Problems}, c.Object).Plan.Problems...)
	return f, err
}

// assumptions leaves out those that cannot matter to the fleet.
func assumptions(s fleet.Snapshot, c forecast.Config) (all report.Assumptions) {
	assume := func(name, value string) { all = append(all, report.Assumption{Name: name, Value: value}) }
	assume("for", span.InDays(c.For))
	if len(s.NodePools)+len(s.Nodes)+len(s.Bindings) > 0 {
		assume("drain", span.InDays(c.Times.Drain))
		assume("join", span.InDays(c.Times.Join))
	}
	if len(s.NodePools)+len(s.Nodes) > 0 {
		assume("nodes", "each stays as busy, idle or down as it is; a busy one that goes is replaced")
	}
	if len(s.Pools)+len(s.Clusters) > 0 {
		assume("install", span.InDays(c.Times.Install))
		assume("resume", span.InDays(c.Times.Resume))
		assume("deprovision", span.InDays(c.Times.Deprovision))
		assume("claims", "none arrives, and none ends before its lifetime does")
	}
	assume("failures", "none, and nobody edits an object")
	return all
}

func (a *forecastAnswer) verdict() error {
	problems, events := a.Problems, a.Events
	if a.Difference != nil {
		problems, events = a.Gained.Problems, a.Gained.Events
	}
	return a.check(len(problems), countEvents(events)[signDelete])
}
