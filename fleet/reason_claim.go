package fleet

import (
	"fmt"

	"github.com/fleetplan/fleetplan/internal/span"
)

// Why a claim is served, ended or mended.
const (
	// ReasonHandover is for giving a ready cluster to a claim that has waited for Duration.
	ReasonHandover ReasonCode = "Handover"
	// ReasonWakeForClaim is for running a cluster that is, or is about to be, a claim's.
	ReasonWakeForClaim ReasonCode = "WakeForClaim"
	// ReasonLinkMended is for writing the missing end of a link.
	ReasonLinkMended ReasonCode = "LinkMended"
	// ReasonLinkLost is for clearing a claim's link to Subject, which another claim has.
	ReasonLinkLost ReasonCode = "LinkLost"
	// ReasonClusterLost is for clearing the link of a claim that was never served, because the cluster Subject is gone or defective.
	ReasonClusterLost ReasonCode = "ClusterLost"
	// ReasonLifetimeOver is for ending a claim that has had its lifetime, Duration. That is zero if an earlier plan marked it as expired.
	ReasonLifetimeOver ReasonCode = "LifetimeOver"
	// ReasonClaimEnded is for releasing the cluster of the deleted claim Subject, and letting that claim go.
	ReasonClaimEnded ReasonCode = "ClaimEnded"
)

// Why a claim is not served, or a cluster not released.
const (
	// ReasonNoReadyCluster holds a claim until one of its pools has a ready cluster.
	ReasonNoReadyCluster ReasonCode = "NoReadyCluster"
	// ReasonPoolMissing holds what needs the pool Subject, which is not in the snapshot.
	ReasonPoolMissing ReasonCode = "PoolMissing"
	// ReasonPoolDeleting is for what the pool Subject does, or no longer does, as it is being deleted.
	ReasonPoolDeleting ReasonCode = "PoolDeleting"
	// ReasonPatienceOver holds a claim that has waited for its patience, Duration.
	ReasonPatienceOver ReasonCode = "PatienceOver"
	// ReasonClaimStuck holds a claim that names Subject, a cluster that it cannot have.
	ReasonClaimStuck ReasonCode = "ClaimStuck"
	// ReasonClusterOrphaned keeps a cluster whose claim, Subject, is missing or does not name it.
	ReasonClusterOrphaned ReasonCode = "ClusterOrphaned"
)

func claimWords(r Reason) string {
	switch r.Code {
	case ReasonHandover:
		if r.Duration > 0 {
			return "best ready cluster, after a wait of " + span.Of(r.Duration)
		}
		return "best ready cluster"
	case ReasonWakeForClaim:
		return "a claim needs it running"
	case ReasonLinkMended:
		return "the link had only its other end"
	case ReasonLinkLost:
		return r.Subject + " went to another claim"
	case ReasonClusterLost:
		return r.Subject + " is gone or defective, and the claim was never served"
	case ReasonLifetimeOver:
		if r.Duration == 0 {
			return "it was marked as expired"
		}
		return fmt.Sprintf("its lifetime of %s is over", span.Of(r.Duration))
	case ReasonClaimEnded:
		return fmt.Sprintf("%s has ended", r.Subject)
	case ReasonNoReadyCluster:
		return "no cluster is ready"
	case ReasonPoolMissing:
		return fmt.Sprintf("%s is missing", r.Subject)
	case ReasonPoolDeleting:
		return fmt.Sprintf("%s is being deleted", r.Subject)
	case ReasonPatienceOver:
		return fmt.Sprintf("it gave up after its patience of %s; delete it or raise that", span.Of(r.Duration))
	case ReasonClaimStuck:
		return fmt.Sprintf("it names %s, which it cannot have; delete the claim or clear its link", r.Subject)
	case ReasonClusterOrphaned:
		return fmt.Sprintf("it names %s, which is missing or does not name it; mark the cluster for removal if nobody uses it", r.Subject)
	default:
		return ""
	}
}
