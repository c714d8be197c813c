// Package report presents the results of simulate and tune: as text, as JSON and
// as one self-contained HTML file with charts.
package report

import (
	"bytes"
	_ "embed" // for the page's template
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// Assumption is one input of a simulation, in the terms of its flag.
type Assumption struct{ Name, Value string }

// Assumptions are in the order in which people read them.
type Assumptions []Assumption

// MarshalJSON writes an object, to look a flag up in.
func (all Assumptions) MarshalJSON() ([]byte, error) {
	byName := make(map[string]string, len(all))
	for _, a := range all {
		byName[a.Name] = a.Value
	}
	return json.Marshal(byName)
}

// Basis is what a result rests on.
type Basis struct {
	Assumptions Assumptions `json:"assumptions"`
	// Notes are what a reader should know of the input, such as the parts that were left out.
	Notes []string `json:"notes,omitempty"`
}

// Page is a result, laid out for people.
type Page struct {
	Title string
	// Findings are the answer, in a few sentences, and Cards its main figures.
	Findings []string
	Cards    []Card
	// Advice is what a reader must know before acting on the figures.
	Advice []string
	Tables []Table
	Basis
}

// Card is one figure, set large in HTML. Text has its Sentence instead, if any.
type Card struct {
	Name, Figure, Unit, Sentence string
	Details                      []string
	// Chosen makes it stand out.
	Chosen bool
}

// Table has its labels in the first column and figures in the others.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// WriteText writes the page for a terminal. plain makes each piece of text safe to print there.
func (p *Page) WriteText(out io.Writer, plain func(string) string) error {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	line := func(indent string, cells ...string) {
		for i, cell := range cells {
			cells[i] = plain(cell)
		}
		// Writing to a strings.Builder cannot fail.
		_, _ = fmt.Fprintln(columns, indent+strings.Join(cells, "\t"))
	}
	for _, finding := range p.Findings {
		line("", finding)
	}
	for _, card := range p.Cards {
		if card.Sentence != "" {
			line("", card.Sentence)
		}
	}
	for _, advice := range p.Advice {
		line("\n", advice)
	}
	for _, table := range p.Tables {
		line("\n", table.Title)
		for _, row := range append([][]string{table.Header}, table.Rows...) {
			line("  ", slices.Clone(row)...)
		}
	}
	line("\n", "Assumed")
	for _, a := range p.Assumptions {
		line("  ", a.Name, a.Value)
	}
	for _, note := range p.Notes {
		line("\nNote: ", note)
	}
	_ = columns.Flush()
	_, err := io.WriteString(out, text.String())
	return err
}

//go:embed page.html
var layout string

// Save writes the page with its charts to an HTML file that loads nothing else.
func (p *Page) Save(path string, charts []Chart) error {
	page, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := page.Execute(&html, struct {
		*Page
		Charts []Chart
	}{p, charts}); err != nil {
		return err
	}
	return WriteFile(path, html.Bytes())
}
