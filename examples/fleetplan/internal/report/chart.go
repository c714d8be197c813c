package report

import (
	"fmt"
	"html/template"
	"image/color"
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

// The colours are Okabe and Ito's, which people with colour blindness can tell apart, and greys.
var (
	orange = color.RGBA{R: 0xe6, G: 0x9f, A: 0xff}
	sky    = color.RGBA{R: 0x56, G: 0xb4, B: 0xe9, A: 0xff}
	green  = color.RGBA{G: 0x9e, B: 0x73, A: 0xff}
	blue   = color.RGBA{G: 0x72, B: 0xb2, A: 0xff}
	red    = color.RGBA{R: 0xd5, G: 0x5e, A: 0xff}
	ink    = color.RGBA{R: 0x52, G: 0x60, B: 0x6d, A: 0xff}
	grey   = color.RGBA{R: 0xbc, G: 0xc4, B: 0xcd, A: 0xff}
	pale   = color.RGBA{R: 0xe4, G: 0xe7, B: 0xeb, A: 0xff}

	lettering = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
)

const chartWidth vg.Length = 720

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = lettering, ink, 6
		axis.Tick.Label.Font, axis.Tick.Label.Color = lettering, ink
		axis.Color, axis.Tick.Color, axis.Tick.Length = grey, grey, 4
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = pale, nil
	p.Add(grid)
	return p
}

// svg draws a plot, to go inside HTML.
func svg(p *plot.Plot, height vg.Length) (template.HTML, error) {
	canvas := vgsvg.New(chartWidth, height)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 4, -8))
	var file strings.Builder
	_, err := canvas.WriteTo(&file)
	_, element, _ := strings.Cut(file.String(), "<svg")
	return template.HTML("<svg" + element), err
}

// labelled is the usual ticks of an axis, with labels from format and no minor ones.
func labelled(format func(float64) string) plot.Ticker {
	return plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		for _, tick := range (plot.DefaultTicks{}).Ticks(low, high) {
			if !tick.IsMinor() {
				ticks = append(ticks, plot.Tick{Value: tick.Value, Label: format(tick.Value)})
			}
		}
		return ticks
	})
}

func asPercent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
