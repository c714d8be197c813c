package yamljson

import (
	"bufio"
	"errors"
	"io"
	"regexp"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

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
		if !value.IsArray() || len(entries) == 0 {
			write(yaml.MappingNode, node(key), node(value))
			continue
		}
		// The encoder keeps all that it has written, so it gets one entry at a time.
		write(yaml.MappingNode, node(key), &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node(entries[0])}})
		for _, entry := range entries[1:] {
			write(yaml.SequenceNode, node(entry))
		}
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// needsQuotes matches what the encoder leaves bare although YAML 1.1 does not read
// it as text, and several lines, whose leading spaces the block styles can lose.
var needsQuotes = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|<<|=|[-+]?\d[\d_]*(:\d+)+(\.\d*)?)$|\n`)

func node(value gjson.Result) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch {
	case value.IsObject():
		n.Kind = yaml.MappingNode
		for key, member := range value.ForEach {
			n.Content = append(n.Content, node(key), node(member))
		}
	case value.IsArray():
		n.Kind = yaml.SequenceNode
		for _, entry := range value.ForEach {
			n.Content = append(n.Content, node(entry))
		}
	case value.Type == gjson.String:
		n.Tag, n.Value = "!!str", value.Str
		if needsQuotes.MatchString(value.Str) {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		n.Value = value.Raw
	}
	return n
}
