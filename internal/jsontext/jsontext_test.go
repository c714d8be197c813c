package jsontext_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/fleetplan/fleetplan/internal/jsontext"
)

func asYAML(t *testing.T, object string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, jsontext.WriteAsYAML(&out, []byte(object)))
	return out.String()
}

func TestTextThatLooksLikeAnotherValueIsQuoted(t *testing.T) {
	for _, text := range []string{"yes", "N", "off", "true", "null", "~", "", "1e3", "010", "0x1f", "1_000", ".inf", "12:30", "1:02:03.5", "2030-01-07", "<<", "="} {
		assert.Equal(t, `"`+text+`": "`+text+"\"\n", asYAML(t, `{"`+text+`":"`+text+`"}`))
	}
}

func TestAListOfAnyLengthReadsBackAsItWas(t *testing.T) {
	for length := range 50 {
		list := make([]map[string]int, length)
		for i := range list {
			list[i] = map[string]int{"position": i}
		}
		object, err := json.Marshal(map[string]any{"list": list, "next": length})
		require.NoError(t, err)
		read, err := kubeyaml.YAMLToJSON([]byte(asYAML(t, string(object))))
		require.NoError(t, err)
		assert.JSONEq(t, string(object), string(read))
	}
}

func TestJoinKeepsTheOrderOfKeys(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{`{"b":{}}`, `{"a":1}`, `{"b":{},"a":1}`},
		{`{"b":1}`, `{}`, `{"b":1}`},
		{`{}`, `{"a":1}`, `{"a":1}`},
		{`{}`, `{}`, `{}`},
	} {
		assert.Equal(t, c.want, string(jsontext.Join([]byte(c.first), []byte(c.second))))
	}
}
