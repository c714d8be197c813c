package view

import (
	"errors"
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// Check collects the faults of one object's values. It allocates nothing while they are sound.
type Check []fleet.Fault

// Fail records a fault.
func (c *Check) Fail(field, cause, remedy string) {
	*c = append(*c, fleet.Fault{Field: field, Cause: cause, Remedy: remedy})
}

// Count requires n to be 0 or more.
func (c *Check) Count(field string, n int) {
	if n < 0 {
		c.Fail(field, fmt.Sprintf("%d is negative", n), "use 0 or more")
	}
}

// Duration requires d to be 0 or more.
func (c *Check) Duration(field string, d time.Duration) {
	if d < 0 {
		c.Fail(field, fmt.Sprintf("%s is negative", d), "use a duration such as 30m, or leave it out")
	}
}

// Amount requires a to be 0 or more, and at most 100 if it is a percentage. Nil is in range.
func (c *Check) Amount(field string, a *fleet.Amount) {
	if a != nil && (a.Value < 0 || a.Percent && a.Value > 100) {
		c.Fail(field, a.String()+" is out of range", "use 0 or more, or 0% to 100%")
	}
}

// ProblemsOf returns the faults of an object as problems. A zero object stands for the input as a whole.
func ProblemsOf(object fleet.Ref, faults ...fleet.Fault) (problems []fleet.Problem) {
	for _, fault := range faults {
		problems = append(problems, fleet.Problem{Object: object, Fault: fault})
	}
	return problems
}

// ErrorOf returns the faults of an object as one error with a line for each, or nil if there are none.
func ErrorOf(object fleet.Ref, faults ...fleet.Fault) error {
	var errs []error
	for _, problem := range ProblemsOf(object, faults...) {
		errs = append(errs, errors.New(problem.String()))
	}
	return errors.Join(errs...)
}
