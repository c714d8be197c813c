package conditions

import (
	"slices"
	"strings"

	"github.com/fleetplan/fleetplan/fleet"
)

// Classify says what the text of a failed machine or install means, by the
// built-in [Table]. Call it once, as the snapshot is built, and set
// [fleet.Failure.At] on the result.
func Classify(text string) fleet.Failure { return Table{}.Classify(text) }

// Table classifies the errors of clouds and installers. The zero Table is the
// built-in one, which knows AWS, Azure, GCP, OpenStack, IBM VPC, KubeVirt, vSphere
// and Hive, and may learn more in any release. A Table never changes, so
// goroutines can share one.
type Table struct {
	added []pattern
}

// With returns a table that tries the given patterns, in order, before all of
// t's. It can so correct t as well as extend it.
//
// A pattern is plain text that may occur anywhere, in any letter case. Within it,
// "..." stands for up to 80 characters of one line. An empty pattern is ignored.
func (t Table) With(class fleet.FailureClass, patterns ...string) Table {
	return Table{added: slices.Concat(compile(class, patterns...), t.added)}
}

// Classify returns the first pattern that occurs in text, and its class. When
// there is none, the class is [fleet.FailureOther] and the pattern is empty.
//
// A line that is only worded like a quota, as throttling is, counts as
// [fleet.FailureOther], and hides no cause that another line gives.
func (t Table) Classify(text string) fleet.Failure {
	text = strings.ToLower(text)
	if failure, found := firstMatch(t.added, text); found {
		return failure
	}
	lookalike, found := firstMatch(lookalikes(), text)
	if found {
		text = strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isLookalike), "\n")
	}
	if failure, found := firstMatch(builtIn(), text); found {
		return failure
	}
	return lookalike
}

func isLookalike(line string) bool {
	_, found := firstMatch(lookalikes(), line)
	return found
}

func firstMatch(patterns []pattern, text string) (failure fleet.Failure, found bool) {
	for i := range patterns {
		if p := &patterns[i]; p.occursIn(text) {
			return p.means, true
		}
	}
	return fleet.Failure{Class: fleet.FailureOther}, false
}

// longestGap is how many characters "..." stands for at most.
const longestGap = 80

// pattern is matched against text in lower case.
type pattern struct {
	means fleet.Failure
	// parts are the texts between its gaps.
	parts []string
}

func compile(class fleet.FailureClass, texts ...string) []pattern {
	var patterns []pattern
	for _, text := range texts {
		if text != "" {
			patterns = append(patterns, pattern{fleet.Failure{Class: class, Pattern: text}, strings.Split(strings.ToLower(text), "...")})
		}
	}
	return patterns
}

// occursIn takes one pass over the text for each part. A regular expression needs
// a state for each character of each gap, and so takes seconds for a long row of dots.
func (p *pattern) occursIn(text string) bool {
	if found := strings.Contains(text, p.parts[0]); !found || len(p.parts) == 1 {
		return found
	}
	// The first part may start anywhere.
	ends := slices.Repeat([]bool{true}, len(text)+1)
	for _, part := range p.parts {
		ends = endsAfterGap(text, part, ends)
	}
	return slices.Contains(ends, true)
}

// endsAfterGap marks the offsets at which part ends, if it starts within a gap of one that is marked in before.
func endsAfterGap(text, part string, before []bool) []bool {
	ends, room := make([]bool, len(before)), -1
	// With the newline, the loop also visits the offset at the end of the text.
	for i, r := range text + "\n" {
		if before[i] {
			room = longestGap
		}
		if room >= 0 && strings.HasPrefix(text[i:], part) {
			ends[i+len(part)] = true
		}
		if room--; r == '\n' {
			room = -1
		}
	}
	return ends
}
