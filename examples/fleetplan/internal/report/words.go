package report

import (
	"fmt"
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// percent rounds down, so that a share just short of a goal never prints as the goal.
func percent(s fleet.Share) string {
	return fmt.Sprintf("%.1f%%", math.Floor(float64(s)*1000+1e-9)/10)
}

func whole(n int) string { return message.NewPrinter(language.English).Sprintf("%d", n) }

// amount keeps decimals only where they matter.
func amount(x float64) string {
	if x == 0 || x >= 100 {
		return message.NewPrinter(language.English).Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

// span is to the second, or from an hour up to the minute.
func span(d time.Duration) string {
	if d >= time.Hour {
		d = d.Round(time.Minute)
	}
	return sim.Fixed(d.Round(time.Second)).String()
}

func period(from, until time.Time) string {
	const layout = "2006-01-02 15:04"
	return fmt.Sprintf("%s to %s UTC", from.UTC().Format(layout), until.UTC().Format(layout))
}
