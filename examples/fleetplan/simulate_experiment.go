package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/examples/fleetplan/internal/report"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/manifest"
	"github.com/fleetplan/fleetplan/fleet/sim"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/pool"
)

// quotaFailsAfter is short, as an installer asks for its machines early.
const quotaFailsAfter = 10 * time.Minute

// experiment is what simulate and tune run.
type experiment struct {
	snapshot fleet.Snapshot
	config   sim.Config
	// start is when the claims begin.
	start time.Time
	basis report.Basis
	// charted says that a report is asked for.
	charted bool
}

func (f *experimentFlags) prepare(cmd *cobra.Command, args []string) (*experiment, error) {
	if err := f.checkSource(cmd, args); err != nil {
		return nil, err
	}
	input, err := loadOrExample(cmd, args)
	if err != nil {
		return nil, err
	}
	e := &experiment{charted: f.report.value != "", config: sim.Config{
		// The other planners change nothing that is measured, and would take a third of the time.
		Planner: fleet.Chain(claim.Plan, pool.Plan), Incremental: true, Prebuilt: true, Seed: f.seed,
		Install: f.install.value, Resume: f.resume.value, Deprovision: f.deprovision.value,
		Hold: f.hold.value, Patience: f.patience.value, InstallFailures: f.failures.value,
	}}
	if err := e.takePools(input); err != nil {
		return nil, err
	}
	if err := e.takeClaims(cmd, f); err != nil {
		return nil, err
	}
	switch length := e.config.End.Sub(e.start); {
	case f.warmUp.value > 0 && f.warmUp.value >= length:
		return nil, fmt.Errorf("--warm-up %s leaves nothing to measure: the claims span %.1f hours", f.warmUp, length.Hours())
	case f.outage.value[0] > length:
		return nil, fmt.Errorf("--outage %s starts after the end: the claims span %.1f hours", f.outage, length.Hours())
	}
	// The stock is built in an instant, just before the first claim can come.
	e.snapshot.Now, e.config.WarmUp = e.start.Add(-time.Second), time.Second+f.warmUp.value
	if f.outage.text != "" {
		e.config.Outages = []sim.Outage{{
			From: e.start.Add(f.outage.value[0]), Until: e.start.Add(f.outage.value[1]),
			Failure: fleet.Failure{Class: fleet.FailureQuota}, FailAfter: quotaFailsAfter,
		}}
	}
	e.stateAssumptions(f)
	err = e.checkPools()
	e.dropStatus()
	return e, err
}

// dropStatus simulates a store without conditions and counts. Nobody reads them
// here, and they would be a third of all writes.
func (e *experiment) dropStatus() {
	e.snapshot.Store = fleet.Store{NoConditions: true, NoCounts: true}
	for i := range e.snapshot.Pools {
		e.snapshot.Pools[i].Progress = fleet.Progress{Off: true}
	}
}

// takePools keeps the pools' settings and drops their state, which belongs to
// another time than the claims do.
func (e *experiment) takePools(input manifest.Result) error {
	s := input.Snapshot
	if len(s.Pools) == 0 {
		return errors.New("the input has no pool to simulate, such as a Hive ClusterPool")
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		p.Created, p.Deleted, p.Conditions, p.Counts, p.Memory = time.Time{}, time.Time{}, nil, fleet.Counts{}, ""
	}
	for i := range s.Slots {
		s.Slots[i].Outcome, s.Slots[i].UsedAt = "", time.Time{}
	}
	slices.SortFunc(s.Pools, func(a, b fleet.Pool) int { return a.Key().Compare(b.Key()) })
	budgets := slices.DeleteFunc(s.Budgets, func(b fleet.Budget) bool {
		return !slices.ContainsFunc(b.Guards, func(r fleet.Ref) bool { return r.Kind == fleet.KindPool })
	})
	e.snapshot = fleet.Snapshot{Pools: s.Pools, Slots: s.Slots, Quotas: s.Quotas, Budgets: budgets}
	if len(s.Clusters)+len(s.Claims) > 0 {
		e.note("Left out the input's %s and %s: each pool starts with its stock built.",
			plural(len(s.Clusters), "cluster"), plural(len(s.Claims), "claim"))
	}
	e.noteProblems(input.Problems)
	return nil
}

// checkPools refuses a pool that has claims and is set aside, as it would serve none
// of them. Other problems are noted.
func (e *experiment) checkPools() error {
	e.noteProblems(fleetplan.Plan(e.snapshot).Problems)
	var faults []error
	for _, p := range view.StockProblems(e.snapshot) {
		if p.Object.Kind == fleet.KindPool && slices.ContainsFunc(e.config.Arrivals, func(a sim.Arrival) bool { return a.Pool == p.Object.Key }) {
			faults = append(faults, errors.New(p.String()))
		}
	}
	return errors.Join(faults...)
}

// findPool takes NAME or NAMESPACE/NAME, or nothing where there is only one pool.
func (e *experiment) findPool(name string) (fleet.Key, error) {
	var all []string
	var found []fleet.Key
	for i := range e.snapshot.Pools {
		key := e.snapshot.Pools[i].Key()
		if key.String() == name {
			return key, nil
		}
		if all = append(all, key.String()); name == "" || key.Name == name {
			found = append(found, key)
		}
	}
	pools := fmt.Sprintf("the input has %.200s", strings.Join(all, ", "))
	switch {
	case len(found) == 1:
		return found[0], nil
	case name == "":
		return fleet.Key{}, fmt.Errorf("no pool is named, and %s; choose one with --pool", pools)
	case len(found) == 0:
		return fleet.Key{}, fmt.Errorf("there is no pool %.80q; %s", name, pools)
	}
	return fleet.Key{}, fmt.Errorf("pool %.80q is ambiguous, so add its namespace; %s", name, pools)
}

func (e *experiment) stateAssumptions(f *experimentFlags) {
	e.assume("install", f.install.text)
	e.assume("resume", f.resume.text)
	e.assume("deprovision", f.deprovision.text)
	if slices.ContainsFunc(e.config.Arrivals, func(a sim.Arrival) bool { return a.Hold != nil }) {
		e.assume("hold", "from the history, or else "+f.hold.text)
	} else {
		e.assume("hold", f.hold.text)
	}
	e.assume("patience", cmp.Or(f.patience.text, "for ever"))
	e.assume("install-failures", f.failures.text)
	if f.outage.text != "" {
		e.assume("outage", f.outage.text)
	}
	e.assume("warm-up", f.warmUp.text)
	e.assume("running-price", f.runningPrice.text)
	e.assume("sleeping-price", f.sleepingPrice.text)
	e.assume("seed", strconv.FormatUint(f.seed, 10))
}

func (e *experiment) assume(flag, value string) {
	e.basis.Assumptions = append(e.basis.Assumptions, report.Assumption{Name: flag, Value: value})
}

func (e *experiment) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.basis.Notes, note) {
		e.basis.Notes = append(e.basis.Notes, note)
	}
}

func (e *experiment) noteProblems(problems []fleet.Problem) {
	for _, p := range problems {
		e.note("%s.", p)
	}
}

// from is the start of the measured time.
func (e *experiment) from() time.Time { return e.snapshot.Now.Add(e.config.WarmUp) }

// period is the measured time.
func (e *experiment) period() report.Period {
	return report.Period{From: e.from(), Until: e.config.End}
}

// withTimeline returns the configuration with a timeline, if a report is to chart it.
func (e *experiment) withTimeline() sim.Config {
	c := e.config
	if e.charted {
		c.SampleEvery = report.SampleEvery(c.End.Sub(e.from()))
	}
	return c
}

// collectLessOftenForPools suits a simulation of pools. The limit keeps a long history from taking nine times its size.
func collectLessOftenForPools() (undo func()) { return collectLessOften(800, 2<<30) }
