package manifest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet/manifest"
)

// Any input is refused with its name, or gives a snapshot that can be planned and saved.
func FuzzParse(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.yaml")
	require.NoError(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(data)
		for document := range bytes.SplitSeq(data, []byte("---\n")) {
			f.Add(document)
		}
	}
	f.Add([]byte(poolJSON + "[" + poolJSON + "]"))
	f.Fuzz(readPlanAndSave)
}

func readPlanAndSave(t *testing.T, data []byte) {
	result, err := manifest.Parse(data)
	if err != nil {
		require.True(t, strings.HasPrefix(err.Error(), "input: "), "%v", err)
		return
	}
	result.Snapshot.Now = noon
	fleetplan.Plan(result.Snapshot)

	var file bytes.Buffer
	if err := manifest.WriteJSON(&file, result.Snapshot); err != nil {
		// In UTC, a time can fall outside the years that RFC 3339 has.
		require.ErrorContains(t, err, "year outside of range")
		return
	}
	_, err = manifest.Parse(file.Bytes())
	require.NoError(t, err, "%s", &file)
}
