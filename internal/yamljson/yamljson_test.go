package yamljson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/fleetplan/fleetplan/internal/yamljson"
)

func toJSON(t *testing.T, text string) string {
	t.Helper()
	out, err := yamljson.ToJSON(text)
	require.NoError(t, err)
	return strings.TrimPrefix(string(out), " ")
}

var conversions = map[string]string{
	"[4.10, 1e3, -0, 12345678901234567890123]":   `[4.10,1e3,-0,12345678901234567890123]`,
	"[010, 0x1F, 1_000, +1, .5, .inf]":           `["010","0x1F","1_000","+1",".5",".inf"]`,
	"[True, no, ~, '1', !!str 2, 2030-01-07]":    `[true,"no",null,"1","2","2030-01-07"]`,
	"{1: a, null: b, a: 1, a: 2}":                `{"1":"a","null":"b","a":1,"a":2}`,
	"[{}, [], &x [1], *x]":                       `[{},[],[1],[1]]`,
	"[&x {a: 1, b: 1}, {b: 2, <<: *x}]":          `[{"a":1,"b":1},{"a":1,"b":2}]`,
	"{<<: [{a: 1}, {a: 2, <<: {a: 3, b: 3}}]}":   `{"a":1,"b":3}`,
	"# why\na:\n\n  - b # why not\n---\n---\nc:": "\n{\"a\":\n\n[\"b\"]} \n\nnull \n{\"c\":null}",
}

func TestValuesKeepTheirSpellingAndTheirLines(t *testing.T) {
	for text, want := range conversions {
		assert.Equal(t, want, toJSON(t, text))
	}
}

func TestFlawsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\nb: c: d":               "line 2: not valid YAML",
		"a: 1\n[b]: 2":                "line 2: a key is not text",
		"a: 1\n<<: 2":                 "line 2: << needs a mapping",
		"a: 1\nb: &b [*b]":            "line 2: nested deeper than the limit",
		"a: 1\nb: &b {<<: *b}":        "line 2: nested deeper than the limit",
		"--- !continued\n- a":         "line 1: the tag !continued is reserved",
		"a: 1\nb: " + wide(1_000_001): "line 2: one YAML object is over the limit",
	} {
		_, err := yamljson.ToJSON(text)
		assert.ErrorContains(t, err, want, "%.40s", text)
	}
}

func TestCommonSlipsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\tb: 1":                   "not with tabs",
		"a:\u00a01\nb: 2":              "no-break space",
		"```yaml\na: 1\n```":           "Markdown fence",
		"// note\n{\n\"a\": 1}":        "// comments",
		"{{- if .Values.on }}\na: 1\n": "render the template",
	} {
		_, err := yamljson.ToJSON(text)
		assert.ErrorContains(t, err, want)
	}
}

func wide(entries int) string { return "[" + strings.Repeat("0,", entries) + "]" }

// longList is long enough to be cut twice. The marks are in text, which is quick to parse.
func longList(indent string) string {
	var list strings.Builder
	fmt.Fprintf(&list, "%s- &first {n: 0}\n", indent)
	for i := range 50 {
		fmt.Fprintf(&list, "%[1]s- n: %[2]d\n%[1]s  text: |\n%[1]s    - %[3]s\n\n# a comment\n%[1]s  inner:\n%[1]s  - *first\n", indent, i, strings.Repeat(",", 1000))
	}
	return list.String()
}

func TestLongListsAreJoinedAgain(t *testing.T) {
	for name, text := range map[string]string{
		"document":  longList(""),
		"key":       "apiVersion: v1\nitems:\n" + longList("") + "kind: List\n",
		"indented":  "items: # all\n" + longList("  ") + "kind: List\n",
		"two lists": "pools:\n" + longList("") + "claims:\n" + longList("  "),
		"deeper":    "spec:\n  items:\n" + longList("  "),
		"CRLF":      strings.ReplaceAll("items:\n"+longList(""), "\n", "\r\n"),
	} {
		var uncut any
		require.NoError(t, yaml.Unmarshal([]byte(text), &uncut))
		want, err := json.Marshal(uncut)
		require.NoError(t, err)
		got := toJSON(t, text)
		require.True(t, json.Valid([]byte(got)), name)
		assert.JSONEq(t, string(want), got, name)
		assert.Equal(t, strings.Count(text, "\n")-1, strings.Count(got, "\n"), "the last value of %q is on the last line", name)
	}
}

func TestLineOfAFlawAfterCuts(t *testing.T) {
	text := "items:\n" + longList("") + "- a: b: c\n"
	_, err := yamljson.ToJSON(text)
	assert.ErrorContains(t, err, fmt.Sprintf("line %d: not valid YAML", strings.Count(text, "\n")))
}

func fromJSON(t *testing.T, object string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, yamljson.FromJSON(&out, []byte(object)))
	return out.String()
}

func TestFromJSONKeepsOrderAndQuotesWhatOlderParsersMisread(t *testing.T) {
	assert.Equal(t, `z: 1.50
empty: []
list:
- "No"
- "12:30"
- "1"
- " a\nb"
- plain: null
`, fromJSON(t, `{"z":1.50,"empty":[],"list":["No","12:30","1"," a\nb",{"plain":null}]}`))
}

func TestLongListsComeBack(t *testing.T) {
	for _, length := range []int{15, 16, 17, 100} {
		object := `{"list":[` + strings.Repeat(`{"a":[1]},`, length-1) + `2],"after":true}`
		assert.JSONEq(t, object, toJSON(t, fromJSON(t, object)))
	}
}

// Any text is refused at one of its lines, or becomes valid JSON.
func FuzzToJSON(f *testing.F) {
	for text := range conversions {
		f.Add(text)
	}
	f.Add("[]\n--- !continued\n- a")
	f.Add("a: []\n--- !continued\nlist: 1")
	f.Fuzz(func(t *testing.T, text string) {
		out, err := yamljson.ToJSON(text)
		if err != nil {
			require.Regexp(t, `^line [1-9]\d*: `, err.Error())
			return
		}
		for stream := json.NewDecoder(bytes.NewReader(out)); stream.More(); {
			require.NoError(t, stream.Decode(new(json.RawMessage)), "%s", out)
		}
	})
}
