//go:build verify

package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/internal/yamljson"
)

// A fuzzer's changes to bytes mostly break the syntax. This keeps it, and reaches every field.
func TestVerifyAnyValueInAnyField(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		data, err := yamljson.ToJSON(string(file))
		require.NoError(t, err)
		text := string(data)
		var spoil func(parent gjson.Result)
		spoil = func(parent gjson.Result) {
			for _, value := range parent.ForEach {
				for _, bad := range []string{`null`, `[null]`, `{}`, `""`, `"a/b/"`, `-1`, `9223372036854775807`} {
					readPlanAndSave(t, []byte(text[:value.Index]+bad+text[value.Index+len(value.Raw):]))
				}
				if value.Type == gjson.JSON {
					spoil(value)
				}
			}
		}
		gjson.ForEachLine(text, func(document gjson.Result) bool {
			document.Index = strings.Index(text, document.Raw)
			spoil(document)
			return true
		})
	}
}
