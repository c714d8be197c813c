// Mutate is the mutation test of the planners, the packages that they share, and fleet.
// Run it from the module's root, as "make mutate" does. It lists the mutants that survive,
// and fails if fewer than 90% die. Arguments, if any, keep it to the positions with those
// prefixes, such as pool/ or pool/stock.go:42:.
//
// A mutant is one changed operator. Testers such as gremlins compile and link each
// one, which takes too long for "make verify", and pass over the conditions of
// switch cases, where most of our rules are. So all mutants are compiled at once
// here, and each run of a test turns one on. A mutant faces only the tests that
// reach it with values for which it could give another result.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const (
	module       = "github.com/fleetplan/fleetplan"
	leastPercent = 90
)

// A planner is judged by its own tests, and shared code by the tests of all these packages.
// The recorded cases and the root's properties have no say.
var (
	planners = []string{"budget", "claim", "conditions", "eviction", "expiry", "pool", "sizing"}
	shared   = []string{
		"fleet", "internal/demand", "internal/disruption", "internal/draft", "internal/memory",
		"internal/ptr", "internal/span", "internal/view", "internal/window",
	}
	packages = slices.Concat(planners, shared)
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(prefixes []string) error {
	work, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	sites, err := buildMutants(work)
	if err != nil {
		return err
	}
	sites = slices.DeleteFunc(sites, func(s site) bool {
		return len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s.at.String(), p) })
	})
	if len(sites) == 0 {
		return errors.New("no mutant is at a position with those prefixes")
	}
	tests, err := recordTests(work)
	if err != nil {
		return err
	}
	survivors, err := tryAll(sites, tests)
	if err != nil {
		return err
	}
	return report(survivors, len(sites))
}

// tryAll tries the mutants on every core, and returns those that survive.
func tryAll(sites []site, tests []test) (survivors []site, err error) {
	lives := make([]bool, len(sites))
	errs := make([]error, len(sites))
	cores := make(chan struct{}, runtime.NumCPU())
	var all sync.WaitGroup
	for i, s := range sites {
		cores <- struct{}{}
		all.Go(func() {
			lives[i], errs[i] = survives(s, tests)
			<-cores
		})
	}
	all.Wait()
	for i, s := range sites {
		if lives[i] {
			survivors = append(survivors, s)
		}
	}
	return survivors, cmp.Or(errs...)
}

func survives(s site, tests []test) (bool, error) {
	dir := filepath.Dir(s.at.Filename)
	for _, t := range tests {
		if !t.reaches[s.number] || t.dir != dir && slices.Contains(planners, dir) {
			continue
		}
		if passes, err := t.passesWith(s.number); !passes {
			return false, err
		}
	}
	return true, nil
}

func report(survivors []site, tried int) error {
	for _, s := range survivors {
		fmt.Printf("%s: survives: %s\n", s.at, s.change)
	}
	died := tried - len(survivors)
	fmt.Printf("%d of %d mutants died (%.1f%%)\n", died, tried, 100*float64(died)/float64(tried))
	if died*100 < tried*leastPercent {
		return fmt.Errorf("at least %d%% must die", leastPercent)
	}
	return nil
}
