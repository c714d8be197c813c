// Command fleetplan shows what the planners would do with a fleet that is given
// as Kubernetes manifests or as a snapshot file. It changes nothing.
//
//	kubectl get clusterpools,clusterdeployments,clusterclaims.hive.openshift.io,clusterdeploymentcustomizations \
//	  -A -o json | fleetplan plan -
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	_ "time/tzdata" // Windows name their zones, and the machine may have no database of them.

	"github.com/spf13/cobra"
)

// version is set by the linker for a release. Otherwise the module's version stands in.
var version string

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// run returns the exit status: 0 for an answer, problems and all, 1 for an answer
// that fails the check of --fail-on, and 2 for no answer.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := root.Execute(); err != nil {
		lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
		for i, line := range lines {
			lines[i] = safe(strings.ReplaceAll(line, "\t", "  "))
		}
		_, _ = fmt.Fprintln(stderr, "fleetplan:", strings.Join(lines, "\n  "))
		if errors.Is(err, errCheckFailed) {
			return 1
		}
		return 2
	}
	return 0
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "fleetplan",
		Short: "Show what a fleet controller should do, and why",
		Long: `fleetplan reads the objects of a fleet, from Hive, HyperShift, Karpenter or
KubeFleet manifests or from its own snapshot files, and shows what should be done.
It never contacts a cluster and changes nothing.`,
		Version:       cmp.Or(version, moduleVersion(), "unknown"),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(newPlanCommand())
	root.AddCommand(newForecastCommand())
	root.AddCommand(newSnapshotCommand())
	root.AddCommand(newSimulateCommand())
	root.AddCommand(newTuneCommand())
	return root
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// collectLessOften suits a simulation, which keeps little and drops much. It leaves
// the user's own GOGC and GOMEMLIMIT in force, and returns how to undo what it set.
func collectLessOften(percent int, limit int64) (undo func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit = debug.SetGCPercent(percent), debug.SetMemoryLimit(limit)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}
