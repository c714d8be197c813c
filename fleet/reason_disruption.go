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
	// ReasonOtherZone holds a node while one of another zone is being disrupted or is unavailable.
	ReasonOtherZone ReasonCode = "OtherZone"
	// ReasonSoaking holds a node until its replacement has been ready for Duration.
	ReasonSoaking ReasonCode = "Soaking"
	// ReasonDefaultCeiling is for Have nodes that are unavailable where Want may be, as
	// no budget sets a floor or a ceiling. It has no Subject.
	ReasonDefaultCeiling ReasonCode = "DefaultCeiling"
	// ReasonOwnerUnknown holds a member whose owner, here the Subject, is missing or out of scope.
	ReasonOwnerUnknown ReasonCode = "OwnerUnknown"
	// ReasonSpent is for a [Remember] that counts Have disruptions against a [Rate]. It has no Subject.
	ReasonSpent ReasonCode = "Spent"
)

// Why a node is deleted, or is not.
const (
	// ReasonEmpty is for a node that has been idle for its pool's delay Duration.
	ReasonEmpty ReasonCode = "Empty"
	// ReasonDrifted is for a node whose version, Subject, is not its pool's. Subject is
	// empty where another controller found the drift.
	ReasonDrifted ReasonCode = "Drifted"
	// ReasonUnhealthy is for a node that has been down, or has failed to join, for Duration.
	ReasonUnhealthy ReasonCode = "Unhealthy"
	// ReasonOptedOut holds a node that is protected, or is never to expire.
	ReasonOptedOut ReasonCode = "OptedOut"
	// ReasonWorkloadUnknown holds a node of which it is not known what runs on it.
	ReasonWorkloadUnknown ReasonCode = "WorkloadUnknown"
	// ReasonDrainBlocked holds a working node whose drain Subject would refuse.
	ReasonDrainBlocked ReasonCode = "DrainBlocked"
	// ReasonTooManyDown holds a node that is down while Have of its pool are, and more
	// than Want look like a partition.
	ReasonTooManyDown ReasonCode = "TooManyDown"
	// ReasonAtMinimum holds an empty node of a pool that has Have nodes and a minimum of Want.
	ReasonAtMinimum ReasonCode = "AtMinimum"
	// ReasonDriftNotAsked holds a node that another controller found drifted, in a pool without a Surge.
	ReasonDriftNotAsked ReasonCode = "DriftNotAsked"
	// ReasonMissingUnknown holds a busy node of a pool whose memory of missing nodes was unreadable.
	ReasonMissingUnknown ReasonCode = "MissingUnknown"
)

// Why a replacement for a node is built, waited for or given up.
const (
	// ReasonReplacement is for building the successor of the node Subject, and for the [Remember] before that.
	ReasonReplacement ReasonCode = "Replacement"
	// ReasonAwaitsReplacement holds a node until its replacement, Subject, is ready.
	ReasonAwaitsReplacement ReasonCode = "AwaitsReplacement"
	// ReasonReplacementDown holds a node whose replacement, Subject, joined and then went down.
	ReasonReplacementDown ReasonCode = "ReplacementDown"
	// ReasonAwaitsWork holds a replacement while the node that it replaces, Subject, is still there.
	ReasonAwaitsWork ReasonCode = "AwaitsWork"
	// ReasonSurgeInUse holds a node whose pool has Have extra nodes, and may have Want.
	ReasonSurgeInUse ReasonCode = "SurgeInUse"
	// ReasonJoinTimedOut is for deleting a replacement that did not join within Duration.
	ReasonJoinTimedOut ReasonCode = "JoinTimedOut"
	// ReasonJoinBackoff holds a node whose pool waits after Have replacements in a row did not join.
	ReasonJoinBackoff ReasonCode = "JoinBackoff"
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
	// ReasonAccepted is for a valid eviction that names the binding Subject, and has not begun to delete it.
	ReasonAccepted ReasonCode = "Accepted"
	// ReasonBindingFound is stored on an eviction just before its binding, Subject, is deleted.
	ReasonBindingFound ReasonCode = "BindingFound"
	// ReasonBindingDeleted is for an eviction whose binding Subject is being deleted.
	ReasonBindingDeleted ReasonCode = "BindingDeleted"
	// ReasonBindingGone is for an eviction that had deleted its binding on the cluster Subject, and not yet said so.
	ReasonBindingGone ReasonCode = "BindingGone"
	// ReasonNotPlaced is for an eviction whose binding Subject has put nothing on its cluster yet.
	ReasonNotPlaced ReasonCode = "NotPlaced"
)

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
	case ReasonDrifted:
		if r.Subject == "" {
			return "it has drifted"
		}
		return fmt.Sprintf("drifted: version %s is not the pool's", r.Subject)
	case ReasonUnhealthy:
		if r.Duration == 0 {
			return "it is unhealthy"
		}
		return fmt.Sprintf("it has not been ready for %s or more", span.Of(r.Duration))
	case ReasonDrainBlocked:
		return fmt.Sprintf("due, but %s would block its drain", r.Subject)
	case ReasonTooManyDown:
		return fmt.Sprintf("%d nodes are down at once, and more than %d is more likely a partition than many deaths", r.Have, r.Want)
	case ReasonAtMinimum:
		return fmt.Sprintf("empty, but the pool keeps a minimum of %d, and has %d", r.Want, r.Have)
	case ReasonDriftNotAsked:
		return "marked as drifted by its own controller; give the pool a surge to have it replaced"
	case ReasonMissingUnknown:
		return "the pool's memory was unreadable, so it is not known how many nodes are missing"
	default:
		return ""
	}
}

func replacementWords(r Reason) string {
	switch r.Code {
	case ReasonReplacement:
		return "to replace " + r.Subject
	case ReasonAwaitsReplacement:
		return fmt.Sprintf("due, but its replacement, %s, is not ready yet", r.Subject)
	case ReasonReplacementDown:
		return fmt.Sprintf("due, but its replacement, %s, has gone down; if it does not recover, delete it or turn on repair", r.Subject)
	case ReasonAwaitsWork:
		return fmt.Sprintf("due, but it is there to take over the work of %s", r.Subject)
	case ReasonSurgeInUse:
		return fmt.Sprintf("a replacement is built first, and the surge of %d is in use", r.Want)
	case ReasonJoinTimedOut:
		return "a replacement that did not join within " + span.Of(r.Duration)
	case ReasonJoinBackoff:
		return fmt.Sprintf("backing off, as replacements fail to join (%d in a row)", r.Have)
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
	case ReasonOtherZone:
		return fmt.Sprintf("a node of another zone is unavailable, and %s allows one zone at a time", r.Subject)
	case ReasonSoaking:
		return fmt.Sprintf("its replacement must have been ready for %s, under %s", span.Of(r.Duration), r.Subject)
	case ReasonDefaultCeiling:
		return fmt.Sprintf("%d unavailable, and the default maxUnavailable of 10%% allows %d; a budget can set another limit", r.Have, r.Want)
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
	case ReasonAccepted, ReasonBindingFound:
		return "it names " + r.Subject
	case ReasonBindingDeleted:
		return r.Subject + " is being deleted"
	case ReasonBindingGone:
		return fmt.Sprintf("the binding that it found on %s has been deleted", r.Subject)
	case ReasonNotPlaced:
		return r.Subject + " has put nothing on its cluster yet"
	default:
		return ""
	}
}
