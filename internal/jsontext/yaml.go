package jsontext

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

// yamlBatch is how many entries of a long list an encoder gets, as it keeps all that it has written.
const yamlBatch = 16

// WriteAsYAML writes a valid JSON object as YAML, with its keys in their order.
func WriteAsYAML(w io.Writer, object []byte) error {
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
		if !value.IsArray() || len(entries) <= yamlBatch {
			write(yaml.MappingNode, yamlNode(key), yamlNode(value))
			continue
		}
		write(yaml.MappingNode, yamlNode(key), &yaml.Node{Kind: yaml.SequenceNode, Content: yamlNodes(entries[:yamlBatch])})
		for more := range slices.Chunk(entries[yamlBatch:], yamlBatch) {
			write(yaml.SequenceNode, yamlNodes(more)...)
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

func yamlNodes(values []gjson.Result) []*yaml.Node {
	list := make([]*yaml.Node, len(values))
	for i, value := range values {
		list[i] = yamlNode(value)
	}
	return list
}

func yamlNode(value gjson.Result) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch {
	case value.IsObject():
		n.Kind = yaml.MappingNode
		for key, member := range value.ForEach {
			n.Content = append(n.Content, yamlNode(key), yamlNode(member))
		}
	case value.IsArray():
		n.Kind, n.Content = yaml.SequenceNode, yamlNodes(value.Array())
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
