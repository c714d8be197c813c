package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// format is a form of output.
type format string

const (
	formatText format = "text"
	formatJSON format = "json"
	formatYAML format = "yaml"
)

// addFormatFlag gives a command the flag -o. The first of the formats is the default.
func addFormatFlag(cmd *cobra.Command, formats ...format) *format {
	var names []string
	for _, each := range formats {
		names = append(names, string(each))
	}
	f := &parsed[format]{value: formats[0], text: names[0], placeholder: strings.Join(names, "|")}
	f.parse = func(text string) (format, error) {
		if !slices.Contains(names, text) {
			return "", fmt.Errorf("use one of %s", strings.Join(names, ", "))
		}
		return format(text), nil
	}
	cmd.Flags().VarP(f, "output", "o", "form of the output")
	return &f.value
}

// indent is one level of JSON output.
const indent = "  "

// writeJSON writes a struct by its json tags.
func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// safe escapes what a terminal would obey and not show, line breaks included, so
// that text from the input can neither hide a line nor forge one.
func safe(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// plural returns text such as "1 hold" or "2 holds".
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// some is like plural, but empty for none.
func some(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return plural(n, noun)
}
