package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/span"
)

// parsed is a flag that keeps its text as it was typed, for the output to state.
type parsed[T any] struct {
	value T
	// text is empty while a flag without a default is not given.
	text, placeholder string
	parse             func(string) (T, error)
}

func addParsed[T any](cmd *cobra.Command, name, placeholder, byDefault string, parse func(string) (T, error), usage string) *parsed[T] {
	p := &parsed[T]{text: byDefault, placeholder: placeholder, parse: parse}
	p.value, _ = parse(byDefault)
	cmd.Flags().Var(p, name, usage)
	return p
}

func (p *parsed[T]) Type() string   { return p.placeholder }
func (p *parsed[T]) String() string { return p.text }

func (p *parsed[T]) Set(text string) (err error) {
	p.text = text
	p.value, err = p.parse(text)
	return err
}

func parseText[T any, P interface {
	*T
	UnmarshalText([]byte) error
}](text string) (value T, err error) {
	err = P(&value).UnmarshalText([]byte(text))
	return value, err
}

// parseSpan reads a length of time, which may be given in days.
func parseSpan(text string) (time.Duration, error) {
	d, err := span.Parse(text)
	if err != nil || d < 0 || d > sim.MaxSpan {
		return 0, fmt.Errorf("use a time such as 90s, 10m, 12h or 30d, from 0 to %s", span.InDays(sim.MaxSpan))
	}
	return d, nil
}

// parseInstant reads a time with its zone, and returns it in UTC.
func parseInstant(text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	if t = t.UTC(); err != nil || t.IsZero() || t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}, errors.New("use a time with its zone, such as 2030-01-07T12:00:00Z")
	}
	return t, nil
}

// parseReportPath keeps a slip of the hand from overwriting a manifest or a history.
func parseReportPath(text string) (string, error) {
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(text))) {
		return "", errors.New("the name must end in .html")
	}
	return text, nil
}
