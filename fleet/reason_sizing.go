package fleet

import (
	"fmt"

	"github.com/fleetplan/fleetplan/internal/span"
)

// Why a cluster is given the size Subject, or what goes with it.
const (
	// ReasonSizeForNodes is for the size whose range holds the cluster's Have nodes.
	ReasonSizeForNodes ReasonCode = "SizeForNodes"
	// ReasonSizeOverridden is for the size that [ClusterSizing.Override] names.
	ReasonSizeOverridden ReasonCode = "SizeOverridden"
	// ReasonSizeRecommended is for the size that [ClusterSizing.Recommended] names.
	ReasonSizeRecommended ReasonCode = "SizeRecommended"
	// ReasonSizeDefault is for a cluster that is sized by load and has no usable recommendation.
	ReasonSizeDefault ReasonCode = "SizeDefault"
	// ReasonSizeInForce is for a write that follows from the size that the cluster
	// has. Subject is empty when it has none.
	ReasonSizeInForce ReasonCode = "SizeInForce"
)

// What keeps a cluster from the size Subject.
const (
	// ReasonSizeDelayed holds a move until the need has lasted for Duration.
	ReasonSizeDelayed ReasonCode = "SizeDelayed"
	// ReasonSizeRateLimited holds a move because Have clusters changed size within
	// Duration, and the limit is Want.
	ReasonSizeRateLimited ReasonCode = "SizeRateLimited"
	// ReasonSizeUnknown holds an override that names no size of the policy.
	ReasonSizeUnknown ReasonCode = "SizeUnknown"
	// ReasonSizeUntrusted holds a move that rests on Have nodes, counted while the API server is down.
	ReasonSizeUntrusted ReasonCode = "SizeUntrusted"
	// ReasonSizeUncounted holds the size of a cluster whose node count is unknown, and then
	// has no Subject. With one, it is for a first size that rests on no count that can be trusted.
	ReasonSizeUncounted ReasonCode = "SizeUncounted"
	// ReasonSizePaused holds every write of sizing to a paused cluster. It has no Subject.
	ReasonSizePaused ReasonCode = "SizePaused"
)

func sizingWords(r Reason) string {
	switch r.Code {
	case ReasonSizeForNodes:
		return fmt.Sprintf("a node count of %d calls for size %s", r.Have, r.Subject)
	case ReasonSizeOverridden:
		return "an override asks for size " + r.Subject
	case ReasonSizeRecommended:
		return "its load calls for size " + r.Subject
	case ReasonSizeDefault:
		return "sized by load with no usable recommendation, so it takes the first size, " + r.Subject
	case ReasonSizeInForce:
		if r.Subject == "" {
			return "it has no size"
		}
		return "its size is " + r.Subject
	case ReasonSizeDelayed:
		return fmt.Sprintf("the move to size %s waits out a delay of %s", r.Subject, span.Of(r.Duration))
	case ReasonSizeRateLimited:
		return fmt.Sprintf("the move to size %s waits its turn: %d resized in the last %s, and the limit is %d",
			r.Subject, r.Have, span.Of(r.Duration), r.Want)
	case ReasonSizeUnknown:
		return fmt.Sprintf("the override %q is no size of the policy; correct or remove it", r.Subject)
	case ReasonSizeUntrusted:
		return fmt.Sprintf("a node count of %d would call for size %s, but is not trusted while the API server is down", r.Have, r.Subject)
	case ReasonSizeUncounted:
		if r.Subject == "" {
			return "its node count is unknown, so it keeps its size; give it a count, or list the node pools"
		}
		return "it has no node count that can be trusted, so it starts with size " + r.Subject
	case ReasonSizePaused:
		return "the cluster is paused"
	default:
		return ""
	}
}
