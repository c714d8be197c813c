package fleet_test

import (
	"encoding"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/fleet"
)

type textValue[T any] interface {
	*T
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

func checkText[T any, P textValue[T]](t *testing.T, good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		var got T
		require.NoError(t, P(&got).UnmarshalText([]byte(text)))
		assert.Equal(t, want, got)
		written, err := P(&want).MarshalText()
		require.NoError(t, err)
		assert.Equal(t, text, string(written))
	}
	for _, text := range bad {
		assert.ErrorContains(t, P(new(T)).UnmarshalText([]byte(text)), strconv.Quote(text))
	}
}

func TestValuesAsText(t *testing.T) {
	inTeam := fleet.Key{Namespace: "team", Name: "a"}
	checkText(t, map[string]fleet.Key{"": {}, "a": {Name: "a"}, "team/a": inTeam}, "/a", "team/", "a/b/c")
	checkText(t, map[string]fleet.Ref{"": {}, "Pool/a": poolA, "Node/team/a": {Kind: fleet.KindNode, Key: inTeam}},
		"a", "pool/a", "Pool/a/b/c")
	checkText(t, map[string]fleet.Amount{"3": {Value: 3}, "25%": {Value: 25, Percent: true}}, "", "%", "2.5%", "three")
	checkText(t, map[string]fleet.Share{"0%": 0, "95%": 0.95, "99.9%": 0.999, "100%": 1}, "0.95", "101%", "-1%", "NaN%", "%")
}

func TestAPlanAsJSON(t *testing.T) {
	text, err := json.Marshal(fleet.Plan{})
	require.NoError(t, err)
	assert.JSONEq(t, `{"actions": [], "holds": [], "problems": []}`, string(text))

	text, err = json.Marshal([]fleet.Action{
		{Kind: fleet.SetSize, Object: clusterA},
		{Kind: fleet.SetCounts, Object: poolA},
		{Kind: fleet.Delete, Object: clusterA, Reason: fleet.Reason{Code: "Mine", Have: 2}},
	})
	require.NoError(t, err)
	assert.JSONEq(t, `[
		{"kind": "SetSize", "object": "Cluster/a", "size": ""},
		{"kind": "SetCounts", "object": "Pool/a", "counts": {"size": 0, "standby": 0, "ready": 0}},
		{"kind": "Delete", "object": "Cluster/a", "reason": {"code": "Mine", "have": 2, "message": "Mine"}}
	]`, string(text))
}

func TestJSONNeverTurnsAZoneIntoUTC(t *testing.T) {
	text, err := json.Marshal(fleet.Window{Cron: "@daily", Duration: 1, Zone: time.FixedZone("Europe/Berlin", 3600)})
	require.NoError(t, err)
	assert.JSONEq(t, `{"cron": "@daily", "duration": 1, "zone": "Europe/Berlin"}`, string(text))
	require.Error(t, json.Unmarshal(text, new(fleet.Window)))

	text, err = json.Marshal(fleet.Window{Cron: "@daily"})
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, new(fleet.Window)))
}

func TestHoldsAndProblemsInWords(t *testing.T) {
	lifetime := fleet.Reason{Code: fleet.ReasonLifetimeOver, Duration: 90 * time.Minute}
	assert.Equal(t, "Delete Claim/a: its lifetime of 1h30m is over", fleet.Hold{Object: claimA, Wanted: fleet.Delete, Reason: lifetime}.String())
	assert.Equal(t, "Create 2 in Pool/a until 2030-01-07T12:01:00Z: Mine x",
		fleet.Hold{Object: poolA, Wanted: fleet.Create, Count: 2, Until: soon, Reason: fleet.Reason{Code: "Mine", Subject: "x"}}.String())
	assert.Equal(t, "Pool/a: size: is odd; mend it",
		fleet.Problem{Object: poolA, Fault: fleet.Fault{Field: "size", Cause: "is odd", Remedy: "mend it"}}.String())
	assert.Equal(t, "is odd", fleet.Problem{Fault: fleet.Fault{Cause: "is odd"}}.String())
}

func TestEveryReasonCodeHasWords(t *testing.T) {
	codes := declaredCodes(t)
	require.Contains(t, codes, fleet.ReasonMaxSize)
	seen := make(map[fleet.ReasonCode]bool)
	for _, code := range codes {
		assert.False(t, seen[code], "%s is declared twice", code)
		seen[code] = true
		words := fleet.Reason{Code: code}.String()
		assert.NotEqual(t, string(code), words)
		assert.NotContains(t, words, "%!")
	}
}

func declaredCodes(t *testing.T) (codes []fleet.ReasonCode) {
	t.Helper()
	paths, err := filepath.Glob("reason*.go")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			if name, ok := spec.Type.(*ast.Ident); ok && name.Name == "ReasonCode" {
				code, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
				require.NoError(t, err)
				codes = append(codes, fleet.ReasonCode(code))
			}
		}
	}
	return codes
}

func TestAForecastIsRoundedMoreAsItsGapGrows(t *testing.T) {
	for gap, want := range map[time.Duration]string{
		0:                              "no claim is expected at",
		2*time.Minute + 50*time.Second: "every 2m50s at",
		3*time.Minute + 10*time.Second: "every 3m at",
		2*time.Hour + 50*time.Minute:   "every 2h50m at",
		3*time.Hour + 10*time.Minute:   "every 3h at",
	} {
		assert.Contains(t, fleet.Reason{Code: fleet.ReasonDemandUsual, Duration: gap}.String(), want)
	}
}
