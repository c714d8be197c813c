package main

import (
	"go/build"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestSnapshotPlansAsItsManifestsDo(t *testing.T) {
	for _, path := range planInputs {
		want := gjson.Get(outputOf(t, "", "plan", atNoon, "-o", "json", path), "[now,actions,holds,wakeAt]").Raw
		for _, as := range []string{"yaml", "json"} {
			file := outputOf(t, "", "snapshot", atNoon, "-o", as, path)
			assert.Equal(t, want, gjson.Get(outputOf(t, file, "plan", "-o", "json", "-"), "[now,actions,holds,wakeAt]").Raw, path)
		}
	}
}

func TestSnapshotWarnsOfProblems(t *testing.T) {
	got := execute("", "snapshot", "testdata/problems.yaml")
	assert.Contains(t, got.stderr, "did you mean fleetplan/serve-at-once?")
	assert.Contains(t, got.stderr, "problem: Pool/builds/bad: spec.size")
	assert.Contains(t, got.stderr, "Skipped 1 Secret.")
	assert.Contains(t, got.stdout, `'"three" is not a whole number'`)
}

// A test cannot hide the machine's own database, so it looks for the import.
func TestTimeZonesAreBuiltIn(t *testing.T) {
	command, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	assert.Contains(t, command.Imports, "time/tzdata")
}
