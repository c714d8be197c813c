package history

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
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

// findHeader leaves text at the row after the header.
func findHeader(text *bufio.Reader) (header, error) {
	start, err := text.Peek(headerWithin)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, err
	}
	row, read := 0, 0
	for line := range bytes.Lines(start) {
		row, read = row+1, read+len(line)
		for _, separator := range ",;\t" {
			h := header{row: row, separator: separator}
			names, unreadable := h.cells(bytes.NewReader(line)).Read()
			if unreadable != nil || !slices.ContainsFunc(names, func(name string) bool { return columnName(name) == "time" }) {
				continue
			}
			if _, err := text.Discard(read); err != nil {
				return header{}, err
			}
			return h.withColumns(names)
		}
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n"))
	if len(first) == 0 {
		return header{}, errors.New(`is empty; a history is CSV with a column named "time"`)
	}
	return header{}, fmt.Errorf(`no header with a column named "time" was found; the first row is %.60q`, bytes.TrimSpace(first))
}

func columnName(cell string) string { return strings.ToLower(strings.TrimSpace(cell)) }

func (h header) cells(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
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
