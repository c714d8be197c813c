package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
)

// questionFlags are the flags that plan and forecast share.
type questionFlags struct {
	now    *parsed[time.Time]
	object string
	change []string
	failOn checks
	all    bool
	output *format
}

func addQuestionFlags(cmd *cobra.Command, formats ...format) *questionFlags {
	f, set := &questionFlags{}, cmd.Flags()
	set.SortFlags = false
	f.now = addParsed(cmd, "now", "TIME", "", parseInstant, "the present time (default: a snapshot file's, or else the clock)")
	set.StringVar(&f.object, "object", "", "show only what concerns the object of this `NAME`")
	set.StringArrayVar(&f.change, "change", nil, "show what is gained and lost by the settings in this `FILE|DIR`; may be repeated")
	set.Var(&f.failOn, "fail-on", "exit with status 1 if there are any, or if --change adds any")
	set.BoolVar(&f.all, "all", false, "in text, list everything that is otherwise only counted")
	f.output = addFormatFlag(cmd, formats...)
	addAllPodsFlag(cmd)
	addMaxObjectsFlag(cmd)
	return f
}

// question is the input that a plan or a forecast is asked about.
type question struct {
	*questionFlags
	// live is the input, with the present time set.
	live manifest.Result
	// changed is the input under --change, or nil.
	changed *manifest.Changed
	// focus is the object that --object names, or zero.
	focus fleet.Ref
}

func (f *questionFlags) ask(cmd *cobra.Command, args []string) (*question, error) {
	if slices.Contains(args, "-") && slices.Contains(f.change, "-") {
		return nil, errors.New("standard input can hold the input or the change, but not both")
	}
	live, err := load(cmd, args)
	if err != nil {
		return nil, err
	}
	q := &question{questionFlags: f, live: dated(live, f.now.value)}
	if len(f.change) > 0 {
		if err := q.readChange(cmd); err != nil {
			return nil, fmt.Errorf("--change: %w", err)
		}
	}
	if cmd.Flags().Changed("object") {
		q.focus, err = findObject(q.input(), f.object)
	}
	return q, err
}

func (q *question) readChange(cmd *cobra.Command) error {
	change, err := load(cmd, q.change)
	if err != nil {
		return err
	}
	changed, err := manifest.ApplyChange(q.live, change)
	q.changed = &changed
	return err
}

// input returns the fleet that the answer is about: the changed one, if there is a change.
func (q *question) input() manifest.Result {
	if q.changed != nil {
		return q.changed.Result
	}
	return q.live
}

// dated sets the input's time to now or, if that is zero, to its own or the clock's.
func dated(input manifest.Result, now time.Time) manifest.Result {
	input.Snapshot.Now = cmp.Or(now, input.Snapshot.Now, time.Now().UTC().Truncate(time.Second))
	return input
}
