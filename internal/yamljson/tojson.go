// Package yamljson converts between YAML and JSON, so that everything else
// reads and writes JSON alone.
//
// Unlike the usual converters it keeps each value on its line and each number as
// it was written, and it holds only a part of a long list in memory at a time.
package yamljson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth is the nesting that encoding/json and the YAML parser allow too.
	maxDepth = 10_000
	// Aliases may add as many bytes as the text has, or minExpansion if that is
	// more, at valueCost for each value beside its text.
	minExpansion = 16 << 20
	valueCost    = 16
)

func errorAt(line int, cause string) error { return fmt.Errorf("line %d: %s", line, cause) }

// ToJSON returns the documents of a YAML text as a stream of JSON values, each on
// the line that it had. A key that occurs twice is passed on twice. An error
// starts with its line, counted from 1.
func ToJSON(text string) ([]byte, error) {
	cuts, err := findCuts(text)
	if err != nil {
		return nil, err
	}
	c := converter{cuts: cuts, line: 1, maxExpansion: max(minExpansion, len(text)), out: make([]byte, 0, len(text))}
	decoder := yaml.NewDecoder(cuts.apply(text))
	for c.err == nil {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return c.out, nil
		case err != nil:
			return nil, c.syntaxError(err, text)
		}
		c.document(document.Content[0])
	}
	return nil, c.err
}

type converter struct {
	cuts cuts
	out  []byte
	// line is the last line of out.
	line int
	// aliases counts the aliases that are being expanded, and expansion what all have added.
	depth, aliases, expansion, maxExpansion int
	err                                     error
}

var parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func (c *converter) syntaxError(err error, text string) error {
	parts := parserMessage.FindStringSubmatch(err.Error())
	line := c.line
	if n, err := strconv.Atoi(parts[1]); err == nil {
		line = c.cuts.originalLine(n)
	}
	return errorAt(line, "not valid YAML: "+parts[2]+hint(text, line))
}

func (c *converter) fail(cause string) {
	if c.err == nil {
		c.err = errorAt(c.line, cause)
	}
}

func (c *converter) document(root *yaml.Node) {
	switch {
	case root.Tag != continuedTag:
		c.out = append(c.out, ' ')
		c.value(root)
	case root.Kind == yaml.SequenceNode && c.reopen("]"):
		c.entries(root)
	case root.Kind == yaml.MappingNode && len(root.Content) > 0 && c.reopen("]}"):
		c.entries(root.Content[1])
		c.out = append(c.out, ',')
		c.members(&yaml.Node{Content: root.Content[2:]}, nil)
		c.close('}')
	default:
		c.fail("the tag " + continuedTag + " is reserved")
	}
}

// reopen takes back the end of the list that was cut, which is never empty.
func (c *converter) reopen(end string) bool {
	rest, found := bytes.CutSuffix(c.out, []byte(end))
	c.out = append(rest, ',')
	return found && !bytes.HasSuffix(rest, []byte("["))
}

// close ends a list or mapping, in which every entry was followed by a comma.
func (c *converter) close(bracket byte) {
	c.out = append(bytes.TrimSuffix(c.out, []byte(",")), bracket)
}

// visit runs convert on what a node stands for, within the limits.
func (c *converter) visit(n *yaml.Node, convert func(*yaml.Node)) {
	if c.aliases > 0 {
		c.expansion += valueCost + len(n.Value)
	}
	c.depth++
	switch {
	case c.err != nil:
	case c.expansion > c.maxExpansion:
		c.fail(fmt.Sprintf("aliases expand to more than the limit of %d MiB", c.maxExpansion>>20))
	case c.depth > maxDepth:
		c.fail(fmt.Sprintf("nested deeper than the limit of %d levels, or an anchor contains itself", maxDepth))
	case n.Kind == yaml.AliasNode:
		c.aliases++
		c.visit(n.Alias, convert)
		c.aliases--
	default:
		convert(n)
	}
	c.depth--
}

func (c *converter) moveTo(n *yaml.Node) {
	for line := c.cuts.originalLine(n.Line); c.line < line; c.line++ {
		c.out = append(c.out, '\n')
	}
}

func (c *converter) value(n *yaml.Node) {
	c.moveTo(n)
	c.visit(n, func(n *yaml.Node) {
		switch n.Kind {
		case yaml.MappingNode:
			c.out = append(c.out, '{')
			c.members(n, nil)
			c.close('}')
		case yaml.SequenceNode:
			c.out = append(c.out, '[')
			c.entries(n)
		default:
			c.scalar(n)
		}
	})
}

// entries writes the rest of a list.
func (c *converter) entries(list *yaml.Node) {
	for _, entry := range list.Content {
		c.value(entry)
		c.out = append(c.out, ',')
	}
	c.close(']')
}

// members writes the keys and values of a mapping, those that it merges in first.
// Unless taken is nil, it leaves out the keys in taken and adds the others to it.
func (c *converter) members(mapping *yaml.Node, taken map[string]bool) {
	var own, merged []*yaml.Node
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		c.visit(key, func(key *yaml.Node) {
			switch {
			case key.Kind != yaml.ScalarNode:
				c.moveTo(key)
				c.fail("a key is not text; if this is a template, render it first")
			case key.Tag == "!!merge":
				merged = append(merged, value)
			case !taken[key.Value]:
				own = append(own, key, value)
			}
		})
	}
	if taken == nil && merged != nil {
		taken = map[string]bool{}
	}
	for i := 0; taken != nil && i < len(own); i += 2 {
		taken[own[i].Value] = true
	}
	for _, source := range merged {
		c.merge(source, taken)
	}
	for i := 0; i < len(own); i += 2 {
		c.moveTo(own[i])
		c.quote(own[i].Value)
		c.out = append(c.out, ':')
		c.value(own[i+1])
		c.out = append(c.out, ',')
	}
}

func (c *converter) merge(source *yaml.Node, taken map[string]bool) {
	c.moveTo(source)
	c.visit(source, func(source *yaml.Node) {
		switch source.Kind {
		case yaml.MappingNode:
			c.members(source, taken)
		case yaml.SequenceNode:
			for _, each := range source.Content {
				c.merge(each, taken)
			}
		default:
			c.fail("<< needs a mapping to merge")
		}
	})
}

// scalar passes a number that JSON lacks, such as 010 or .inf, on as text.
func (c *converter) scalar(n *yaml.Node) {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		c.out = append(c.out, "null"...)
	case tag == "!!bool" && (strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false")):
		c.out = append(c.out, strings.ToLower(n.Value)...)
	case (tag == "!!int" || tag == "!!float") && jsonNumber.MatchString(n.Value):
		c.out = append(c.out, n.Value...)
	default:
		c.quote(n.Value)
	}
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

func (c *converter) quote(text string) {
	quoted, _ := json.Marshal(text) // a string always marshals
	c.out = append(c.out, quoted...)
}
