package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/internal/testing/mutate/mutant"
)

// test is one top-level test, example or fuzz target, and what it did without a mutant.
type test struct {
	binary, dir, name string
	// cpu is processor time, which other work on the machine hardly changes.
	cpu time.Duration
	// reaches has the mutants that could have changed a value. No other can make the test fail.
	reaches map[int]bool
}

// recordTests runs every test without a mutant, and returns them in the order in which
// to try them: scenarios first, as they catch most, and then the quickest.
func recordTests(work string) ([]test, error) {
	var scenarios, others []test
	for _, dir := range packages {
		tests, err := listTests(filepath.Join(work, filepath.Base(dir)+".test"), dir)
		if err != nil {
			return nil, err
		}
		for _, t := range tests {
			if err := t.record(); err != nil {
				return nil, err
			}
			if t.name == "TestScenarios" {
				scenarios = append(scenarios, t)
			} else {
				others = append(others, t)
			}
		}
	}
	slices.SortFunc(others, func(a, b test) int { return cmp.Compare(a.cpu, b.cpu) })
	return append(scenarios, others...), nil
}

func listTests(binary, dir string) (tests []test, err error) {
	names, err := exec.Command(binary, "-test.list", "^(Test|Example|Fuzz)").Output()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // The package has no tests.
	}
	for name := range strings.FieldsSeq(string(names)) {
		tests = append(tests, test{binary: binary, dir: dir, name: name})
	}
	return tests, err
}

func (t *test) record() error {
	cmd := t.command(0, time.Minute)
	var out, reports strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &reports
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s of %s fails without a mutant: %w\n%s", t.name, t.dir, err, &out)
	}
	t.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	t.reaches = make(map[int]bool)
	for line := range strings.Lines(reports.String()) {
		var number int
		if _, err := fmt.Sscanf(line, mutant.Report, &number); err == nil {
			t.reaches[number] = true
		}
	}
	return nil
}

// passesWith runs the test with one mutant. A mutant may loop for ever, so it
// also dies if the test takes a second more than five times as long as it did.
func (t *test) passesWith(number int) (bool, error) {
	err := t.command(number, 5*t.cpu+time.Second).Run()
	if failure := new(exec.ExitError); errors.As(err, &failure) {
		return false, nil
	}
	return err == nil, err
}

// command limits the test's processor time and memory. Properties get the same cases in every run, and a failed
// one is neither shrunk nor saved. Tests run in short mode, as the long ones cost most and seldom catch more.
func (t *test) command(number int, cpu time.Duration) *exec.Cmd {
	limited := fmt.Sprintf(`ulimit -t %d; ulimit -d 2000000; exec "$@"`, cpu/time.Second+1)
	cmd := exec.Command("sh", "-c", limited, "sh", t.binary, "-test.short", "-test.failfast", "-test.timeout=5m", "-test.run=^"+t.name+"$")
	cmd.Dir = t.dir
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d", mutant.Variable, number),
		"GOMAXPROCS=1", "GOGC=400", "GOMEMLIMIT=500MiB", "RAPID_SEED=1", "RAPID_SHRINKTIME=0s", "RAPID_NOFAILFILE=true")
	return cmd
}
