package history

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// headerWithin is how many bytes are searched for the header.
const headerWithin = 64 << 10

// header is the first row that has a cell "time". Whatever comes above it is a title.
type header struct {
	row       int
	separator rune
	width     int
	// time, hold and pool are positions in a row, or -1.
	time, hold, pool int
	ignored          []string
}

// findHeader also returns the text that follows the header.
func findHeader(text string) (header, string, error) {
	start := text[:min(len(text), headerWithin)]
	row, read := 0, 0
	for line := range strings.Lines(start) {
		row, read = row+1, read+len(line)
		for _, separator := range ",;\t" {
			h := header{row: row, separator: separator}
			names, err := h.cells(line).Read()
			if err == nil && slices.ContainsFunc(names, func(name string) bool { return columnName(name) == "time" }) {
				h, err = h.withColumns(names)
				return h, text[read:], err
			}
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(start), "\n")
	if first == "" {
		return header{}, "", errors.New(`is empty; a history is CSV with a column named "time"`)
	}
	return header{}, "", fmt.Errorf(`no header with a column named "time" was found; the first row is %.60q`, first)
}

func columnName(cell string) string { return strings.ToLower(strings.TrimSpace(cell)) }

func (h header) cells(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = h.separator, -1, true
	// Trimming would swallow the empty cells between tabs.
	r.TrimLeadingSpace = h.separator != '\t'
	return r
}

func (h header) withColumns(names []string) (header, error) {
	h.width, h.time, h.hold, h.pool = len(names), -1, -1, -1
	columns := map[string]*int{"time": &h.time, "hold": &h.hold, "pool": &h.pool}
	for i, name := range names {
		switch column := columns[columnName(name)]; {
		case column != nil && *column >= 0:
			return header{}, fmt.Errorf("row %d: two columns are named %q; rename one", h.row, columnName(name))
		case column != nil:
			*column = i
		case columnName(name) != "":
			h.ignored = append(h.ignored, strings.TrimSpace(name))
		}
	}
	return h, nil
}
