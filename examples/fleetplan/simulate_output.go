package main

import (
	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
)

// answer is a result that has a form as JSON and one for people.
type answer interface{ Page() *report.Page }

// present prints an answer before it writes the report, so that a bad path loses no result.
func (f *experimentFlags) present(cmd *cobra.Command, a answer, draw func() ([]report.Chart, error)) error {
	var err error
	if *f.output == formatJSON {
		err = writeJSON(cmd.OutOrStdout(), a)
	} else {
		err = a.Page().WriteText(cmd.OutOrStdout(), safe)
	}
	if err != nil || f.report.value == "" {
		return err
	}
	charts, err := draw()
	if err != nil {
		return err
	}
	return a.Page().Save(f.report.value, charts)
}
