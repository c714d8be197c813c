package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// transcript is a block of the manual with one command and all that it prints.
var transcript = regexp.MustCompile("(?s)```console\n\\$ fleetplan ([^\n]*)\n.*?```")

func TestTheManualShowsTheRealOutput(t *testing.T) {
	t.Chdir("../..")
	for _, path := range []string{"README.md", "docs/command.md", "docs/looking-ahead.md"} {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Regexp(t, transcript, string(page))
		fresh := transcript.ReplaceAllStringFunc(string(page), func(block string) string {
			args := transcript.FindStringSubmatch(block)[1]
			got := execute("", strings.Fields(args)...)
			require.NotEqual(t, 2, got.status, got.stderr)
			return "```console\n$ fleetplan " + args + "\n" + got.stdout + got.stderr + "```"
		})
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(fresh), 0o600))
		} else {
			assert.Equal(t, string(page), fresh, "if the change is meant, run go test -update")
		}
	}
}

// workedExample is a snapshot file of the manual, and the plan that the page shows for it.
var workedExample = regexp.MustCompile("(?s)```yaml\n(.*?)```.*?```text\n(.*?)```")

func TestTheManualShowsTheRealPlans(t *testing.T) {
	for _, name := range []string{"budgets", "evictions", "expiry", "rotation"} {
		page, err := os.ReadFile("../../docs/" + name + ".md")
		require.NoError(t, err)
		blocks := workedExample.FindStringSubmatch(string(page))
		require.NotNil(t, blocks, name)
		assert.Equal(t, blocks[2], execute(blocks[1], "plan", "-").stdout, name)
	}
}
