package fleet

import (
	"fmt"
	"time"

	"github.com/fleetplan/fleetplan/internal/span"
)

// Why a pool with a [Pool.ServeAtOnce] goal runs as many clusters as it does. Each
// of the first four is for a [SetPower]: Want clusters should run, besides any that
// waiting claims wake, for the goal Subject. Duration is the expected time between
// claims, or zero if none is expected.
const (
	// ReasonDemandLearning is for a pool that knows too little yet, and errs toward serving.
	ReasonDemandLearning ReasonCode = "DemandLearning"
	// ReasonDemandUsual is for the number that this time of the week calls for.
	ReasonDemandUsual ReasonCode = "DemandUsual"
	// ReasonDemandRecent is for a higher number, after the last hour's claims.
	ReasonDemandRecent ReasonCode = "DemandRecent"
	// ReasonDemandBehind is for a higher number, after more misses than the goal allows.
	ReasonDemandBehind ReasonCode = "DemandBehind"
	// ReasonDemandSeen is for a [Remember] that counts Have new claims, after which Want clusters should run.
	ReasonDemandSeen ReasonCode = "DemandSeen"
)

func demandWords(r Reason) string {
	var cause string
	switch r.Code {
	case ReasonDemandLearning:
		cause = "the pool is still learning when claims come"
	case ReasonDemandUsual:
		cause = expectedClaims(r.Duration) + " at this time of the week"
	case ReasonDemandRecent:
		cause = expectedClaims(r.Duration) + " after the recent ones"
	case ReasonDemandBehind:
		cause = expectedClaims(r.Duration) + ", and too many have had to wait"
	case ReasonDemandSeen:
		if r.Have == 1 {
			return fmt.Sprintf("to learn from a new claim; %d should now run", r.Want)
		}
		return fmt.Sprintf("to learn from %d new claims; %d should now run", r.Have, r.Want)
	default:
		return ""
	}
	return fmt.Sprintf("%d should run to serve %s of claims at once: %s", r.Want, r.Subject, cause)
}

// expectedClaims words a forecast no more exactly than it deserves.
func expectedClaims(gap time.Duration) string {
	switch {
	case gap <= 0:
		return "no claim is expected"
	case gap >= 3*time.Hour:
		gap = gap.Round(time.Hour)
	case gap >= 3*time.Minute:
		gap = gap.Round(time.Minute)
	}
	return "a claim is expected every " + span.Of(gap)
}
