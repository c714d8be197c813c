package main

import (
	"cmp"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
)

func newPlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan FILE|DIR|- ...",
		Short: "Show what should be done now, what is held back, and why",
		Long: `Plan reads manifests and snapshot files, as YAML or JSON, and runs every planner.
Give it all objects of the kinds concerned: a pool whose clusters are left out
looks empty.

The exit status is 0 when there is a plan, even one with problems, and 2 when the
input cannot be read.`,
		Example: `  fleetplan plan pools/
  kubectl get clusterpools,clusterdeployments,clusterclaims.hive.openshift.io,clusterdeploymentcustomizations \
    -A -o json | fleetplan plan -
  fleetplan plan --now 2030-01-07T12:00:00Z -o json fleet.yaml`,
		Args: needsInput,
	}
	var now instant
	cmd.Flags().Var(&now, "now", "time to plan for (default: a snapshot file's, or else the clock)")
	all := cmd.Flags().Bool("all", false, "in text, list every action, hold and problem, however many are alike")
	output := addFormatFlag(cmd, formatText, formatJSON, formatYAML)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Nearly all that a dump becomes stays in use, so the heap would otherwise peak at twice that.
		defer debug.SetGCPercent(debug.SetGCPercent(50))
		input, err := load(cmd, args)
		if err != nil {
			return err
		}
		plan := planInput(input, now.Time)
		switch out := cmd.OutOrStdout(); *output {
		case formatJSON:
			return writePlanJSON(out, plan, input)
		case formatYAML:
			return writePlanYAML(out, plan, input)
		default:
			return writePlanText(out, plan, input, *all)
		}
	}
	return cmd
}

// planInput plans for now or, if that is zero, for the input's time or the clock's.
// The plan's problems include those of reading the input.
func planInput(input manifest.Result, now time.Time) fleet.Plan {
	input.Snapshot.Now = cmp.Or(now, input.Snapshot.Now, time.Now().UTC().Truncate(time.Second))
	plan := fleetplan.Plan(input.Snapshot)
	plan.Problems = slices.Concat(input.Problems, plan.Problems)
	slices.SortStableFunc(plan.Problems, func(a, b fleet.Problem) int { return a.Object.Compare(b.Object) })
	return plan
}
