package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/forecast"
)

// The page draws at most maxDrawn owners, and lists at most maxListed holds and problems.
const maxDrawn, maxListed = 40, 100

func (a *forecastAnswer) writeReport(path string) error {
	page := report.Page{
		Title: join(" ", "Forecast", a.subject()), Findings: slices.Concat(a.findings(), a.describe()),
		Basis: report.Basis{Assumptions: a.Assumptions},
	}
	for _, p := range a.Problems[:min(len(a.Problems), foldTo)] {
		page.Notes = append(page.Notes, "Problem: "+p.String())
	}
	drawn := a.busiestOwners()
	if len(drawn) > maxDrawn {
		page.Notes = append(page.Notes, fmt.Sprintf("The %d owners with the most deletes are drawn. The table has all.", maxDrawn))
		drawn = drawn[:maxDrawn]
	}
	charts, err := a.charts(drawn)
	if err != nil {
		return err
	}
	page.Tables = slices.DeleteFunc([]report.Table{ownerTable(a.Owners), holdTable(a.Holds)}, func(t report.Table) bool { return len(t.Rows) == 0 })
	return page.Save(path, charts)
}

// busiestOwners returns the owners that are worth a picture, the one with the most deletes first.
func (a *forecastAnswer) busiestOwners() (owners []fleet.Ref) {
	deletes := map[fleet.Ref]int{}
	for _, o := range a.Owners {
		if deletes[o.Object] = o.Deletes(); o.Members+o.Deletes() > 0 {
			owners = append(owners, o.Object)
		}
	}
	if a.Difference != nil && len(a.changedOwners()) > 0 {
		owners = a.changedOwners()
	}
	slices.SortStableFunc(owners, func(x, y fleet.Ref) int { return cmp.Compare(deletes[y], deletes[x]) })
	return owners
}

// charts draws each owner once or, under --change, without the change and with it.
func (a *forecastAnswer) charts(owners []fleet.Ref) (charts []report.Chart, err error) {
	type side struct {
		forecast *forecast.Forecast
		title    string
	}
	sides := []side{{&a.Forecast, ""}}
	if a.Difference != nil {
		sides = []side{{&a.before, ", without the change"}, {&a.Forecast, ", with the change"}}
	}
	for _, ref := range owners {
		for _, s := range sides {
			o := ownerIn(s.forecast, ref)
			chart, err := report.ForecastChart(s.forecast, o)
			if err != nil {
				return nil, err
			}
			chart.Title, chart.Caption = label(ref, fleet.Ref{})+s.title, strings.Join(sumUp(o), " ")
			charts = append(charts, chart)
		}
	}
	return charts, nil
}

func ownerTable(owners []forecast.Owner) report.Table {
	table := report.Table{Title: "Owners", Header: []string{"owner", "original members", "of those, deleted", "the last has gone by", "all deletes"}}
	for _, o := range owners {
		last := "–"
		if o.Gone > 0 {
			last = moment(o.LastGone)
		}
		table.Rows = append(table.Rows, []string{label(o.Object, fleet.Ref{}), strconv.Itoa(o.Members), strconv.Itoa(o.Gone), last, strconv.Itoa(o.Deletes())})
	}
	return table
}

func holdTable(holds []forecast.Hold) report.Table {
	table := report.Table{Title: "Still held back at the end", Header: []string{"what", "done", "why"}}
	if len(holds) > maxListed {
		table.Title += fmt.Sprintf(": the first %d of %d", maxListed, len(holds))
		holds = holds[:maxListed]
	}
	for _, h := range holds {
		when := fate(h)
		if !h.Until.IsZero() {
			when = "not before " + moment(h.Until)
		}
		table.Rows = append(table.Rows, []string{wanted(h.Hold), when, h.Reason.String()})
	}
	return table
}
