package yamljson

import (
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"
)

// The parser builds a whole document at once, at some 200 bytes a value, and a
// dump is one document. So a long list at the top is cut into documents of its
// own, which the converter joins again. Anchors stay known across them.
const (
	// marks are the characters that bring values in. Each brings at most two.
	marks = ":-,[{?"
	// A document is cut once it has cutAfter marks, and refused if it reaches maxMarks uncut.
	cutAfter = 20_000
	maxMarks = 1_000_000

	continuedTag = "!continued"
	// Each of these has addedLines lines.
	continueRootList  = "--- " + continuedTag + "\n\n"
	continueKeyedList = "--- " + continuedTag + "\nlist:\n"
	addedLines        = 2
)

// cut is text to insert before an entry of a list.
type cut struct {
	offset, line int
	insert       string
}

type cuts []cut

func findCuts(text string) (cuts, error) {
	var (
		found                  cuts
		list                   = topList{insert: continueRootList}
		offset, number, weight int
	)
	for line := range strings.Lines(text) {
		number++
		switch content := strings.TrimSpace(line); {
		case content == "" || content[0] == '#' && !strings.ContainsAny(content, "\r\u0085\u2028\u2029"):
			// A comment brings nothing, unless it ends in one of the parser's other line breaks.
			offset += len(line)
			continue
		case startsWithWord(line, "---"):
			list, weight = topList{insert: continueRootList}, 0
		case list.continuesAt(line) && weight >= cutAfter:
			found, weight = append(found, cut{offset, number, list.insert}), 0
		}
		for i := range len(marks) {
			weight += strings.Count(line, marks[i:i+1])
		}
		if weight > maxMarks {
			return nil, errorAt(number, fmt.Sprintf("one YAML object is over the limit of %d values; use JSON", maxMarks))
		}
		offset += len(line)
	}
	return found, nil
}

// topList follows a block list that is a document or the value of one of its keys.
type topList struct {
	// insert is empty outside such a list, and dash, with its indent, before the first entry.
	insert, dash string
}

var bareKey = regexp.MustCompile(`^["']?\w+["']?:(\s+#.*)?\s*$`)

// continuesAt takes the next line and reports whether it starts an entry other than the first.
func (l *topList) continuesAt(line string) bool {
	indent := len(line) - len(strings.TrimLeft(line, " "))
	entry := startsWithWord(line[indent:], "-")
	switch {
	case indent == 0 && bareKey.MatchString(line):
		*l = topList{insert: continueKeyedList}
	case !entry && (indent == 0 || l.dash == ""):
		*l = topList{}
	case l.dash == "":
		l.dash = line[:indent+1]
	default:
		return entry && l.insert != "" && l.dash == line[:indent+1]
	}
	return false
}

func startsWithWord(line, word string) bool {
	rest, found := strings.CutPrefix(line, word)
	return found && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n"))
}

// apply returns the text with the cuts made.
func (cs cuts) apply(text string) io.Reader {
	var parts []io.Reader
	start := 0
	for _, c := range cs {
		parts = append(parts, strings.NewReader(text[start:c.offset]), strings.NewReader(c.insert))
		start = c.offset
	}
	return io.MultiReader(append(parts, strings.NewReader(text[start:]))...)
}

// originalLine takes the inserted lines off the number of a line of the cut text.
func (cs cuts) originalLine(line int) int {
	before := sort.Search(len(cs), func(i int) bool { return cs[i].line+i*addedLines > line })
	return line - before*addedLines
}
