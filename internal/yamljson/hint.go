package yamljson

import (
	"regexp"
	"strings"
)

// hints has the common slips that the parser's own words do not name.
var hints = []struct {
	slip   *regexp.Regexp
	remedy string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, and not with tabs"},
	{regexp.MustCompile(`\x{a0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`^\s*//`), "neither JSON nor YAML has // comments"},
	{regexp.MustCompile(`\{\{`), "render the template first"},
}

// hint looks for a slip near a line, as the parser often stumbles a little before or after it.
func hint(text string, line int) string {
	const near = 2
	number := 0
	for content := range strings.Lines(text) {
		if number++; number > line+near {
			break
		}
		for _, h := range hints {
			if number >= line-near && h.slip.MatchString(content) {
				return "; " + h.remedy
			}
		}
	}
	return ""
}
