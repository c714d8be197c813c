// Package seeded makes the property tests of a package that imports it
// repeatable. The -rapid flags still override it: -rapid.seed=0 tries new cases.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It defines the flags.
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
