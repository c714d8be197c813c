package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/fleet/manifest"
)

// needsInput is the check of arguments for a command that calls load.
func needsInput(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("name a file or a directory, or - for standard input; see %s --help", cmd.CommandPath())
	}
	return nil
}

// These are the flags that load reads, where a command has them.
const allPodsFlag, maxObjectsFlag = "all-pods", "max-objects"

// defaultMaxObjects is the most objects that can be planned in 4 GB of memory.
const defaultMaxObjects = 500_000

// gcPercentForDumps is low because nearly all that a dump becomes stays in use, so the heap would otherwise peak at twice that.
const gcPercentForDumps = 50

func addAllPodsFlag(cmd *cobra.Command) {
	cmd.Flags().Bool(allPodsFlag, false, "the input has every pod of the cluster, even if all are of one namespace")
}

func addMaxObjectsFlag(cmd *cobra.Command) {
	cmd.Flags().Int(maxObjectsFlag, defaultMaxObjects, "refuse to plan more than `N` objects, which need up to 8 KB of memory each; 0 lifts this limit")
}

// load reads the files and directories that args name, and standard input for "-".
func load(cmd *cobra.Command, args []string) (manifest.Result, error) {
	var reader manifest.Reader
	reader.AllPods, _ = cmd.Flags().GetBool(allPodsFlag)
	reader.MaxObjects, _ = cmd.Flags().GetInt(maxObjectsFlag)
	for _, arg := range args {
		var err error
		if arg == "-" {
			err = reader.Add("standard input", cmd.InOrStdin())
		} else {
			err = reader.AddPath(arg)
		}
		if err != nil {
			return manifest.Result{}, err
		}
	}
	return reader.Result()
}
