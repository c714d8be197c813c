package main

import (
	"cmp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/internal/store"
)

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot FILE|DIR|- ...",
		Short: "Turn manifests into a snapshot file",
		Long: `Snapshot writes what the planners see of the input as one snapshot file. Edit it
to try settings that manifests have no field for, or attach it to a bug report:
it holds names, numbers, times and conditions, and no credentials. Problems go to
standard error.`,
		Example: "  fleetplan snapshot manifests/ > fleet.yaml",
		Args:    needsInput,
	}
	now := addParsed(cmd, "now", "TIME", "", parseInstant, "time to record in the file (default: the input's, if any)")
	addAllPodsFlag(cmd)
	output := addFormatFlag(cmd, formatYAML, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer debug.SetGCPercent(debug.SetGCPercent(gcPercentForDumps))
		input, err := load(cmd, args)
		if err != nil {
			return err
		}
		input.Snapshot.Now = cmp.Or(now.value, input.Snapshot.Now)
		printProblems(cmd, dated(input, now.value))
		if len(input.Skipped) > 0 {
			cmd.PrintErrln(safe(describeSkipped(input.Skipped)))
		}
		if *output == formatJSON {
			return manifest.WriteJSON(cmd.OutOrStdout(), input.Snapshot)
		}
		return manifest.WriteYAML(cmd.OutOrStdout(), input.Snapshot)
	}
	return cmd
}

// maxChecked is the most objects, of whatever kinds, that are within defaultMaxObjects.
const maxChecked = defaultMaxObjects / 5

// printProblems does not plan a fleet that may be too large for that, so that whatever can be read can be written.
func printProblems(cmd *cobra.Command, input manifest.Result) {
	problems := input.Problems
	if store.Count(&input.Snapshot) <= maxChecked {
		problems = planInput(input).Problems
	} else {
		cmd.PrintErrf("With more than %d objects, not all problems are looked for. Run fleetplan plan to see them all.\n", maxChecked)
	}
	for _, problem := range problems {
		cmd.PrintErrln("problem:", safe(problem.String()))
	}
}
