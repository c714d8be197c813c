// Package history reads past claims from CSV, as spreadsheets and databases export it.
package history

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

// MaxYears and MaxSpan are the longest history. It leaves the simulator some days to spare.
const (
	MaxYears = 20
	MaxSpan  = MaxYears * 8766 * time.Hour
)

// maxBytes bounds the time and memory for a file that has endless rows, or one endless row.
const maxBytes = 256 << 20

// History is a file of claims, read.
type History struct {
	// Arrivals has at least one claim, and is sorted by time.
	Arrivals []sim.Arrival
	// Ignored names the columns that were not read.
	Ignored []string
}

// Options is what a file does not say itself.
type Options struct {
	// Zone is for times that name none.
	Zone *time.Location
	// Pool finds the pool that a row names. The name is empty where the row has none.
	Pool func(name string) (fleet.Key, error)
}

// Read reads a history. An error names the row, counted as an editor counts lines.
func Read(in io.Reader, o Options) (History, error) {
	text, err := readText(in)
	if err != nil {
		return History{}, err
	}
	h, rows, err := findHeader(text)
	if err != nil {
		return History{}, err
	}
	r := reader{header: h, findPool: o.Pool, pools: make(map[string]fleet.Key), times: timeReader{zone: o.Zone}}
	if err := r.readRows(h.cells(rows)); err != nil {
		return History{}, err
	}
	if len(r.arrivals) == 0 {
		return History{}, fmt.Errorf("no claims follow the header in row %d", h.row)
	}
	if err := r.settleDates(); err != nil {
		return History{}, err
	}
	slices.SortStableFunc(r.arrivals, func(a, b sim.Arrival) int { return a.At.Compare(b.At) })
	return History{Arrivals: r.arrivals, Ignored: h.ignored}, nil
}

func readText(in io.Reader) (string, error) {
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxBytes+1))
	if n > maxBytes {
		return "", fmt.Errorf("is over the limit of %d MiB; export only the columns time, hold and pool", maxBytes>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text.String()), err
}

type reader struct {
	header
	findPool func(string) (fleet.Key, error)
	pools    map[string]fleet.Key
	times    timeReader

	arrivals []sim.Arrival
	// doubts are the rows whose day and month could be either way round.
	doubts []doubt
	// earliest and latest are of the rows that are in no doubt.
	earliest, latest dated
}

type doubt struct {
	position, row int
	text          string
}

type dated struct {
	at  time.Time
	row int
}

func (r *reader) readRows(rows *csv.Reader) error {
	for {
		cells, err := rows.Read()
		var syntax *csv.ParseError
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax):
			return fmt.Errorf("row %d: %w", r.row+syntax.StartLine, syntax.Err)
		case err != nil:
			return err
		}
		line, _ := rows.FieldPos(0)
		if err := r.readRow(r.row+line, cells); err != nil {
			return fmt.Errorf("row %d: %w", r.row+line, err)
		}
	}
}

func (r *reader) readRow(row int, cells []string) (err error) {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	when := cell(cells, r.time)
	switch {
	case len(cells) == 0 || strings.EqualFold(when, "time"):
		// Files that were joined repeat their header.
		return nil
	case len(cells) > r.width:
		return fmt.Errorf("has %d cells, but the header has %d; put quotes around a cell that contains %q", len(cells), r.width, r.separator)
	case len(r.arrivals) == sim.MaxArrivals:
		return fmt.Errorf("the history is over the limit of %d claims", sim.MaxArrivals)
	}
	var a sim.Arrival
	if a.Hold, err = readHold(cell(cells, r.hold)); err != nil {
		return fmt.Errorf("hold %.40q %w", cell(cells, r.hold), err)
	}
	if a.Pool, err = r.readPool(cell(cells, r.pool)); err != nil {
		return err
	}
	r.arrivals = append(r.arrivals, a)
	err = r.date(len(r.arrivals)-1, row, when)
	if errors.Is(err, errDayOrMonth) {
		r.doubts = append(r.doubts, doubt{len(r.arrivals) - 1, row, strings.Clone(when)})
		return nil
	}
	return err
}

func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[column])
}

func (r *reader) readPool(name string) (fleet.Key, error) {
	if key, known := r.pools[name]; known {
		return key, nil
	}
	key, err := r.findPool(name)
	r.pools[name] = key
	return key, err
}

// date gives an arrival its time.
func (r *reader) date(position, row int, text string) error {
	at, err := r.times.read(text)
	if err != nil {
		return fmt.Errorf("time %.40q %w", text, err)
	}
	r.arrivals[position].At = at
	if r.earliest.row == 0 || at.Before(r.earliest.at) {
		r.earliest = dated{at, row}
	}
	if r.latest.row == 0 || at.After(r.latest.at) {
		r.latest = dated{at, row}
	}
	if r.latest.at.Sub(r.earliest.at) > MaxSpan {
		return fmt.Errorf("the history runs from %d (row %d) to %d (row %d), over the limit of %d years",
			r.earliest.at.Year(), r.earliest.row, r.latest.at.Year(), r.latest.row, MaxYears)
	}
	return nil
}

// settleDates reads the doubtful rows again, now that others may have shown the order of day and month.
func (r *reader) settleDates() error {
	for _, d := range r.doubts {
		if err := r.date(d.position, d.row, d.text); err != nil {
			return fmt.Errorf("row %d: %w", d.row, err)
		}
	}
	return nil
}
