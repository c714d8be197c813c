package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fleetplan/fleetplan/internal/yamljson"
)

// maxInput is the greatest size of one input, in bytes of UTF-8.
const maxInput = 256 << 20

// source is one input as valid JSON, with every value on the line that it was
// written on. Values are slices of text, so no tree is built for what is not read.
type source struct {
	name, text string
	documents  []gjson.Result
	// offset is the last place that was asked for, and breaks the line breaks before it.
	offset, breaks int
}

func readSource(name string, input io.Reader) (*source, error) {
	decoded := transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	var text textBuffer
	text.Grow(expectedSize(input))
	_, err := io.Copy(&text, io.LimitReader(decoded, maxInput+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case text.Len() > maxInput:
		return nil, fmt.Errorf("%s: is over the limit of %d MiB; split it into several files", name, maxInput>>20)
	case strings.TrimSpace(text.String()) == "":
		return nil, fmt.Errorf("%s: is empty", name)
	}
	// Files that were joined with cat keep their byte-order marks.
	src := &source{name: name, text: strings.ReplaceAll(text.String(), "\n\ufeff", "\n")}
	if at := strings.IndexByte(src.text, 0); at >= 0 {
		return nil, src.errorAt(at, "has a zero byte, so it is not text; save it as UTF-8")
	}
	return src, src.parse()
}

// textBuffer doubles as it grows. A Builder alone adds a quarter, and so copies a long stream five times.
type textBuffer struct{ strings.Builder }

func (b *textBuffer) Write(p []byte) (int, error) {
	b.Grow(len(p))
	return b.Builder.Write(p)
}

// expectedSize spares a large file from being copied as its buffer grows. It is 0 for a stream.
func expectedSize(input io.Reader) int {
	if file, ok := input.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return int(min(max(info.Size(), 0), maxInput+1))
		}
	}
	return 0
}

// parse takes the text as JSON or, failing that, as YAML, which may start with a bracket too.
func (s *source) parse() error {
	jsonErr := s.splitJSON()
	if jsonErr == nil {
		return nil
	}
	converted, err := yamljson.ToJSON(s.text)
	if err == nil {
		*s = source{name: s.name, text: string(converted)}
		return s.splitJSON()
	}
	if start := strings.TrimLeft(s.text, "[{ \t\r\n"); start == "" || start[0] == '"' && gjson.Parse(s.text).Type == gjson.JSON {
		return jsonErr
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// splitJSON checks a stream of JSON values, and finds each.
func (s *source) splitJSON() error {
	if json.Valid([]byte(s.text)) {
		// A dump is one value, which a Decoder would copy and scan twice.
		s.addDocument(0, len(s.text))
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(s.text))
	for start := 0; ; start = int(decoder.InputOffset()) {
		var syntax *json.SyntaxError
		switch err := decoder.Decode(&unread{}); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax):
			return s.syntaxError(start)
		case err != nil:
			return s.errorAt(len(s.text)-1, "the JSON ends too early; the input is cut off")
		}
		s.addDocument(start, int(decoder.InputOffset()))
	}
}

func (s *source) addDocument(start, end int) {
	document := gjson.Parse(strings.TrimRight(s.text[start:end], " \t\r\n"))
	document.Index += start
	if document.Type != gjson.Null {
		s.documents = append(s.documents, document)
	}
}

// syntaxError describes the value at start. A Decoder's own offset leaves out part of a stream.
func (s *source) syntaxError(start int) error {
	syntax := new(json.SyntaxError)
	err := json.Unmarshal([]byte(s.text[start:]), &unread{})
	errors.As(err, &syntax)
	return s.errorAt(start+max(int(syntax.Offset)-1, 0), "not valid JSON: %v", err)
}

// unread has a value checked and not built.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// place returns text such as "pools.yaml: line 7". It counts from the last
// place, so that naming many in order takes one pass.
func (s *source) place(offset int) string {
	if offset >= s.offset {
		s.breaks += strings.Count(s.text[s.offset:offset], "\n")
	} else {
		s.breaks -= strings.Count(s.text[offset:s.offset], "\n")
	}
	s.offset = offset
	return fmt.Sprintf("%s: line %d", s.name, s.breaks+1)
}

func (s *source) errorAt(offset int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", s.place(offset), fmt.Sprintf(format, args...))
}
