package yamljson

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// batch is how many entries of a long list an encoder gets, as it keeps all that it has written.
const batch = 16

// FromJSON writes a valid JSON object as YAML, with its keys in their order.
func FromJSON(w io.Writer, object []byte) error {
	out := bufio.NewWriter(w)
	var err error
	write := func(kind yaml.Kind, content ...*yaml.Node) {
		encoder := yaml.NewEncoder(out)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		if err == nil {
			err = errors.Join(encoder.Encode(&yaml.Node{Kind: kind, Content: content}), encoder.Close())
		}
	}
	for key, value := range gjson.ParseBytes(object).ForEach {
		entries := value.Array()
		if !value.IsArray() || len(entries) <= batch {
			write(yaml.MappingNode, node(key), node(value))
			continue
		}
		write(yaml.MappingNode, node(key), &yaml.Node{Kind: yaml.SequenceNode, Content: nodes(entries[:batch])})
		for more := range slices.Chunk(entries[batch:], batch) {
			write(yaml.SequenceNode, nodes(more)...)
		}
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// isOldScalar finds what the encoder leaves bare although YAML 1.1 does not read it as text.
func isOldScalar(text string) bool {
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "<<", "=":
		return true
	}
	return strings.Contains(text, ":") && baseSixty.MatchString(text)
}

var baseSixty = regexp.MustCompile(`^[-+]?\d[\d_]*(:\d+)+(\.\d*)?$`)

func nodes(values []gjson.Result) []*yaml.Node {
	list := make([]*yaml.Node, len(values))
	for i, value := range values {
		list[i] = node(value)
	}
	return list
}

func node(value gjson.Result) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch {
	case value.IsObject():
		n.Kind = yaml.MappingNode
		for key, member := range value.ForEach {
			n.Content = append(n.Content, node(key), node(member))
		}
	case value.IsArray():
		n.Kind, n.Content = yaml.SequenceNode, nodes(value.Array())
	case value.Type == gjson.String:
		n.Tag, n.Value = "!!str", value.Str
		// The block styles can lose the leading spaces of several lines.
		if strings.Contains(value.Str, "\n") || isOldScalar(value.Str) {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		n.Value = value.Raw
	}
	return n
}
