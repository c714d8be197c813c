package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is one picture of a report.
type Chart struct {
	Title, Caption string
	Keys           []Key
	// SVG is trusted as it is, so no text from the input is ever drawn in it.
	SVG template.HTML
}

// Key says what a colour or a symbol stands for.
type Key struct {
	Name, Symbol string
	colour       color.RGBA
}

// Colour returns the key's colour for CSS.
func (k Key) Colour() string { return fmt.Sprintf("#%02x%02x%02x", k.colour.R, k.colour.G, k.colour.B) }

// The colours are Okabe and Ito's, which people with colour blindness can tell apart, with a tint and greys.
var (
	orange = color.RGBA{R: 0xe6, G: 0x9f, A: 0xff}
	sky    = color.RGBA{R: 0x56, G: 0xb4, B: 0xe9, A: 0xff}
	mist   = color.RGBA{R: 0xc5, G: 0xe3, B: 0xf6, A: 0xff}
	green  = color.RGBA{G: 0x9e, B: 0x73, A: 0xff}
	blue   = color.RGBA{G: 0x72, B: 0xb2, A: 0xff}
	red    = color.RGBA{R: 0xd5, G: 0x5e, A: 0xff}
	ink    = color.RGBA{R: 0x52, G: 0x60, B: 0x6d, A: 0xff}
	grey   = color.RGBA{R: 0xbc, G: 0xc4, B: 0xcd, A: 0xff}
	pale   = color.RGBA{R: 0xe4, G: 0xe7, B: 0xeb, A: 0xff}

	lettering = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
)

const chartWidth, plotEdge vg.Length = 720, 52

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = lettering, ink, 6
		axis.Tick.Label.Font, axis.Tick.Label.Color = lettering, ink
		axis.Color, axis.Tick.Color, axis.Tick.Length = grey, grey, 4
		axis.Padding = 0
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = pale, nil
	p.Add(grid)
	return p
}

// svg draws a plot, to go inside HTML.
func svg(p *plot.Plot, height vg.Length) (template.HTML, error) {
	canvas := vgsvg.New(chartWidth, height)
	area := draw.Crop(draw.New(canvas), 0, -8, 4, -8)
	// Charts that stand above each other start at one edge, however wide their labels are.
	p.Draw(draw.Crop(area, max(0, plotEdge-p.DataCanvas(area).Min.X), 0, 0, 0))
	var file strings.Builder
	_, err := canvas.WriteTo(&file)
	_, element, _ := strings.Cut(file.String(), "<svg")
	return template.HTML("<svg" + element), err
}

// labelled marks about n round values on an axis. The library's own ticks are too few to read a value by.
func labelled(n float64, format func(float64) string) plot.Ticker {
	return plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		step := math.Pow(10, math.Floor(math.Log10((high-low)/n)))
		for _, factor := range []float64{2, 2.5, 2} {
			if (high-low)/step > n {
				step *= factor
			}
		}
		for i := math.Ceil(low/step - 1e-9); i*step <= high+step*1e-9; i++ {
			value := min(max(i*step, low), high)
			ticks = append(ticks, plot.Tick{Value: value, Label: format(value)})
		}
		return ticks
	})
}

func asPercent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
