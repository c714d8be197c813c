package main

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// outcome is what a run of the command leaves behind.
type outcome struct {
	status         int
	stdout, stderr string
}

func execute(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// outputOf returns the output of a run that must succeed.
func outputOf(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	got := execute(stdin, args...)
	require.Zero(t, got.status, got.stderr)
	return got.stdout
}

// golden compares text with a file in testdata.
func golden(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), text, "if the change is meant, run go test -update")
}

func TestNoAnswerIsStatus2AndNoOutput(t *testing.T) {
	assertRefused(t, []refusal{
		{"plan", "", "name a file or a directory, or - for standard input"},
		{"plna x", "", "Did you mean this?"},
		{"plan --colour -", "", "unknown flag: --colour; see fleetplan plan --help"},
		{"plan -o xml -", "", "use one of text, json, yaml"},
		{"snapshot -o text -", "", "use one of yaml, json"},
		{"plan --now 2030-01-07 -", "", "use a time with its zone"},
		{"plan example/hive.yaml absent.yaml", "", "absent.yaml"},
		{"plan -", "", "standard input: is empty"},
		{"plan -o json -", `{"kind": "List", "items": [`, "standard input: line 1: the JSON ends too early"},
		{"snapshot -", "formatVersion: 1\npols: []", "standard input: line 2: pols is not a known field; did you mean pools?"},
	})
}

func TestHelpAndVersion(t *testing.T) {
	assert.Contains(t, outputOf(t, "", "--help"), "changes nothing")
	assert.Contains(t, outputOf(t, "", "--version"), "fleetplan version ")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestFailedOutputIsStatus2(t *testing.T) {
	for _, args := range []string{"plan", "plan -o json", "plan -o yaml", "snapshot", "snapshot -o json"} {
		assert.Equal(t, 2, run(append(strings.Fields(args), "example/hive.yaml"), nil, fullDisk{}, io.Discard), args)
	}
}

func TestInputCannotSteerTheTerminal(t *testing.T) {
	const name = `"\e[2J\r\n\t\u202eforged"`
	for _, input := range []string{
		"{apiVersion: hive.openshift.io/v1, kind: ClusterPool, metadata: {name: " + name + ", annotations: {fleetplan/a: b}}, spec: {size: 1}}",
		"{apiVersion: v1, kind: " + name + "}",
		"{formatVersion: 1, " + name + ": 1}",
	} {
		plan, snapshot := execute(input, "plan", "-"), execute(input, "snapshot", "-")
		for _, shown := range []string{plan.stdout + plan.stderr, snapshot.stdout + snapshot.stderr} {
			assert.Contains(t, shown, "forged")
			assert.NotRegexp(t, "[\x1b\r\t]|(?m)^forged", shown)
		}
		assert.NotContains(t, plan.stdout+plan.stderr, "\u202e")
	}
}

// refusal is a command line that has no answer, and a part of the message that says why.
type refusal struct{ args, stdin, want string }

func assertRefused(t *testing.T, cases []refusal) {
	t.Helper()
	for _, c := range cases {
		got := execute(c.stdin, strings.Fields(c.args)...)
		assert.Equal(t, 2, got.status, c.args)
		assert.Empty(t, got.stdout, c.args)
		assert.Contains(t, got.stderr, c.want, c.args)
	}
}
