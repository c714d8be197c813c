package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

const day = 24 * time.Hour

// SampleEvery returns a round step at which a timeline of this length draws well.
func SampleEvery(length time.Duration) time.Duration {
	return roundStep(length, 400)
}

// roundStep returns the shortest round time that divides length into at most n parts.
func roundStep(length time.Duration, n int) time.Duration {
	for _, step := range []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, day, 2 * day} {
		if length/step < time.Duration(n) {
			return step
		}
	}
	return (length/time.Duration(n)/(7*day) + 1) * 7 * day
}

// layer is one band of a timeline.
type layer struct {
	Key
	of func(*sim.States) float64
}

// RunCharts draws one simulation: its stock and its waiting claims over time, and
// its waits. Its timeline is at the step of [SampleEvery]. which is added to each title.
func RunCharts(t sim.Totals, from, until time.Time, which string) ([]Chart, error) {
	mean := "The mean over each " + span(SampleEvery(until.Sub(from))) + ", in UTC."
	stock, stockErr := timeline(t.Timeline, from, until, "clusters", 180,
		layer{Key{"idle and running", "■", orange}, func(s *sim.States) float64 { return s.IdleRunning }},
		layer{Key{"sleeping", "■", mist}, func(s *sim.States) float64 { return s.Sleeping }},
		layer{Key{"installing", "■", blue}, func(s *sim.States) float64 { return s.Installing }},
		layer{Key{"claimed", "■", green}, func(s *sim.States) float64 { return s.Claimed }})
	stock.Title, stock.Caption = "Clusters by state"+which, mean
	queue, queueErr := timeline(t.Timeline, from, until, "claims", 130,
		layer{Key{"without a running cluster", "■", red}, func(s *sim.States) float64 { return s.Waiting }})
	queue.Title, queue.Caption = "Waiting claims"+which, mean
	waits, waitsErr := waitChart(t)
	waits.Title, waits.Caption = "Waits"+which, "From making a claim until its cluster is running."
	return []Chart{stock, queue, waits}, errors.Join(stockErr, queueErr, waitsErr)
}

// timeline stacks the layers, the first at the bottom.
func timeline(samples []sim.States, from, until time.Time, unit string, height vg.Length, layers ...layer) (chart Chart, err error) {
	p := newPlot("", unit)
	length := max(until.Sub(from), time.Minute)
	step := SampleEvery(length)
	tops := make([]float64, len(samples))
	var bands []plot.Plotter
	for _, l := range layers {
		outline := plotter.XYs{{}}
		for i := range samples {
			tops[i] += l.of(&samples[i])
			start := time.Duration(i) * step
			outline = append(outline, plotter.XY{X: start.Seconds(), Y: tops[i]}, plotter.XY{X: min(start+step, length).Seconds(), Y: tops[i]})
		}
		bands = append(bands, &plotter.Polygon{XYs: []plotter.XYs{append(outline, plotter.XY{X: length.Seconds()})}, Color: l.colour})
		chart.Keys = append(chart.Keys, l.Key)
	}
	slices.Reverse(bands)
	p.Add(bands...)
	p.Y.Max = max(p.Y.Max*1.05, 0.01)
	p.X.Tick.Marker, p.Y.Tick.Marker = dates(from, length), labelled(float64(height/28), func(y float64) string { return fmt.Sprintf("%.4g", y) })
	chart.SVG, err = svg(p, height)
	return chart, err
}

// dates marks round times on an axis that counts seconds since from.
func dates(from time.Time, length time.Duration) (ticks plot.ConstantTicks) {
	step, layout := roundStep(length, 8), time.DateOnly
	if step < day {
		layout = "Jan 2 15:04"
	}
	first := from.Add(min(step, day) - 1).Truncate(min(step, day))
	for at := first; at.Sub(from) <= length; at = at.Add(step) {
		ticks = append(ticks, plot.Tick{Value: at.Sub(from).Seconds(), Label: at.UTC().Format(layout)})
	}
	return ticks
}

func waitChart(t sim.Totals) (Chart, error) {
	names, shares := []string{"none"}, plotter.Values{float64(t.ServedAtOnce)}
	below, shorter := t.ServedAtOnce, time.Duration(0)
	for _, limit := range []time.Duration{5 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour} {
		within := t.ServedWithin(limit)
		names, shares = append(names, span(shorter)+" to "+span(limit)), append(shares, float64(within-below))
		below, shorter = within, limit
	}
	names = append(names, "longer", "not served")
	shares = append(shares, float64(t.ServedWithin(math.MaxInt64)-below), float64(t.GaveUp+t.StillWaiting)/float64(max(t.Claims, 1)))

	p := newPlot("", "share of claims")
	var tops plotter.XYLabels
	for i, share := range shares {
		if share > 0 {
			tops.XYs, tops.Labels = append(tops.XYs, plotter.XY{X: float64(i), Y: share}), append(tops.Labels, percent(fleet.Share(share)))
		}
	}
	bars, barsErr := plotter.NewBarChart(shares, 48)
	labels, labelsErr := plotter.NewLabels(tops)
	if err := errors.Join(barsErr, labelsErr); err != nil {
		return Chart{}, err
	}
	bars.Color, bars.LineStyle.Width, labels.Offset.Y = blue, 0, 4
	for i := range labels.TextStyle {
		style := &labels.TextStyle[i]
		style.Font, style.Color, style.XAlign = lettering, ink, text.XCenter
	}
	p.Add(bars, labels)
	p.NominalX(names...)
	p.X.Padding = 5
	p.X.Min, p.X.Max, p.Y.Max, p.Y.Tick.Marker = -0.5, float64(len(names))-0.5, 1, labelled(4, asPercent)
	picture, err := svg(p, 170)
	return Chart{SVG: picture}, err
}
