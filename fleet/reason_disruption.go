package fleet

import (
	"fmt"

	"github.com/fleetplan/fleetplan/internal/span"
)

// Why a node, or a cluster in stock, is deleted for its age.
const (
	// ReasonExpired is for an object that has reached the maximum age Duration, less its share of the spread.
	ReasonExpired ReasonCode = "Expired"
	// ReasonForced is for an object that is Duration past its maximum age, and goes in spite of budgets and opt-outs.
	ReasonForced ReasonCode = "Forced"
)

// What a budget, which is the Subject, has to say about a disruption.
const (
	// ReasonMaxUnavailable is for Have members that are unavailable where Want may be.
	ReasonMaxUnavailable ReasonCode = "MaxUnavailable"
	// ReasonMinAvailable is for Have members that are available where Want must stay so.
	ReasonMinAvailable ReasonCode = "MinAvailable"
	// ReasonRate is for Have disruptions in the last Duration, where Want are allowed.
	ReasonRate ReasonCode = "Rate"
	// ReasonPaused is for a budget that allows nothing, whatever the counts.
	ReasonPaused ReasonCode = "Paused"
	// ReasonUnmeasurable is for a budget that needs a wanted number of members, of an owner that has none.
	ReasonUnmeasurable ReasonCode = "Unmeasurable"
	// ReasonOwnerUnknown holds a member whose owner, here the Subject, is missing or out of scope.
	ReasonOwnerUnknown ReasonCode = "OwnerUnknown"
	// ReasonSpent is for a [Remember] that counts Have disruptions against a [Rate]. It has no Subject.
	ReasonSpent ReasonCode = "Spent"
)

// Why a node is deleted, or is not.
const (
	// ReasonEmpty is for a node that has been idle for its pool's delay Duration.
	ReasonEmpty ReasonCode = "Empty"
	// ReasonOptedOut holds a node that is protected, or is never to expire.
	ReasonOptedOut ReasonCode = "OptedOut"
	// ReasonWorkloadUnknown holds a node of which it is not known what runs on it.
	ReasonWorkloadUnknown ReasonCode = "WorkloadUnknown"
)

// The verdicts on an eviction, beside those of a budget.
const (
	// ReasonEvicted is for a binding that the eviction Subject takes away.
	ReasonEvicted ReasonCode = "Evicted"
	// ReasonPlacementMissing is for an eviction whose placement Subject is not in the snapshot.
	ReasonPlacementMissing ReasonCode = "PlacementMissing"
	// ReasonPlacementDeleting is for an eviction whose placement Subject is being deleted.
	ReasonPlacementDeleting ReasonCode = "PlacementDeleting"
	// ReasonPlacementFixed is for an eviction whose placement Subject is [PickFixed].
	ReasonPlacementFixed ReasonCode = "PlacementFixed"
	// ReasonNoSingleBinding is for a placement that has Have bindings on the cluster Subject, and not one.
	ReasonNoSingleBinding ReasonCode = "NoSingleBinding"
	// ReasonBindingFound is for an eviction that names the binding Subject.
	ReasonBindingFound ReasonCode = "BindingFound"
	// ReasonBindingDeleted is for an eviction whose binding Subject is being deleted.
	ReasonBindingDeleted ReasonCode = "BindingDeleted"
	// ReasonNotPlaced is for an eviction whose binding Subject has put nothing on its cluster yet.
	ReasonNotPlaced ReasonCode = "NotPlaced"
)

func disruptionWords(r Reason) string {
	for _, words := range [...]func(Reason) string{expiryWords, budgetWords, evictionWords} {
		if text := words(r); text != "" {
			return text
		}
	}
	return ""
}

func expiryWords(r Reason) string {
	switch r.Code {
	case ReasonExpired:
		return fmt.Sprintf("due under a maximum age of %s", span.Of(r.Duration))
	case ReasonForced:
		return fmt.Sprintf("forced, %s past its maximum age, in spite of budgets and opt-outs", span.Of(r.Duration))
	case ReasonEmpty:
		return fmt.Sprintf("empty, and past the idle delay of %s", span.Of(r.Duration))
	case ReasonOptedOut:
		return "due, but opted out"
	case ReasonWorkloadUnknown:
		return "due, but what runs on it is unknown"
	default:
		return ""
	}
}

func budgetWords(r Reason) string {
	switch r.Code {
	case ReasonMaxUnavailable:
		return fmt.Sprintf("%d unavailable, and %s allows %d", r.Have, r.Subject, r.Want)
	case ReasonMinAvailable:
		return fmt.Sprintf("%d available, and %s requires %d", r.Have, r.Subject, r.Want)
	case ReasonRate:
		return fmt.Sprintf("%d disrupted in the last %s, and %s allows %d", r.Have, span.Of(r.Duration), r.Subject, r.Want)
	case ReasonPaused:
		return r.Subject + " allows no disruption"
	case ReasonUnmeasurable:
		return r.Subject + " needs a wanted number of members, and there is none; give it a whole minAvailable"
	case ReasonOwnerUnknown:
		return r.Subject + " is missing or out of scope, so its budgets cannot be measured"
	case ReasonSpent:
		return fmt.Sprintf("to count %d more against a budget's rate", r.Have)
	default:
		return ""
	}
}

func evictionWords(r Reason) string {
	switch r.Code {
	case ReasonEvicted:
		return "as asked by " + r.Subject
	case ReasonPlacementMissing:
		return r.Subject + " does not exist"
	case ReasonPlacementDeleting:
		return r.Subject + " is being deleted"
	case ReasonPlacementFixed:
		return r.Subject + " names its clusters; take the cluster off its list instead"
	case ReasonNoSingleBinding:
		return fmt.Sprintf("the placement has %d bindings on %s, and an eviction needs exactly one", r.Have, r.Subject)
	case ReasonBindingFound:
		return "it names " + r.Subject
	case ReasonBindingDeleted:
		return r.Subject + " is being deleted"
	case ReasonNotPlaced:
		return r.Subject + " has put nothing on its cluster yet"
	default:
		return ""
	}
}
