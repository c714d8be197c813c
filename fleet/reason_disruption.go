package fleet

import "fmt"

// Why a node, or a cluster in stock, is deleted for its age.
const (
	// ReasonExpired is for an object that has reached the maximum age Duration, less its share of the spread.
	ReasonExpired ReasonCode = "Expired"
	// ReasonForced is for an object that is Duration past its maximum age, and goes in spite of budgets and opt-outs.
	ReasonForced ReasonCode = "Forced"
)

func disruptionWords(r Reason) string {
	switch r.Code {
	case ReasonExpired:
		return fmt.Sprintf("due under a maximum age of %s", span(r.Duration))
	case ReasonForced:
		return fmt.Sprintf("forced, %s past its maximum age, in spite of budgets and opt-outs", span(r.Duration))
	default:
		return ""
	}
}
