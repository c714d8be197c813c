package fleet

import (
	"fmt"

	"github.com/fleetplan/fleetplan/internal/span"
)

// Why a pool creates, deletes or powers a cluster.
const (
	// ReasonBelowSize is for a create, with Have in stock of the Want that size and waiting claims ask for.
	// Subject, if any, is words on why the cluster is to run.
	ReasonBelowSize ReasonCode = "BelowSize"
	// ReasonSurge is for a create beyond that, to replace one of Have stale or aged clusters.
	ReasonSurge ReasonCode = "Surge"
	// ReasonProbe is for the one create that a pool tries after Have failed installs or wakes.
	ReasonProbe ReasonCode = "Probe"
	// ReasonSurplus is for a delete, with Have in stock and Want wanted.
	ReasonSurplus ReasonCode = "Surplus"
	// ReasonReleased is for deleting a cluster that was given back or marked for removal.
	ReasonReleased ReasonCode = "Released"
	// ReasonInstallStopped is for deleting a cluster whose install was given up.
	ReasonInstallStopped ReasonCode = "InstallStopped"
	// ReasonResumeTimedOut is for deleting a cluster that did not wake within Duration.
	ReasonResumeTimedOut ReasonCode = "ResumeTimedOut"
	// ReasonInstallTimedOut is for deleting a cluster that was not installed within Duration.
	ReasonInstallTimedOut ReasonCode = "InstallTimedOut"
	// ReasonMarkedStale is for deleting a cluster that has [Cluster.Stale] set.
	ReasonMarkedStale ReasonCode = "MarkedStale"
	// ReasonStaleVersion is for deleting a cluster whose version, Subject, is empty or not its pool's.
	ReasonStaleVersion ReasonCode = "StaleVersion"
	// ReasonUnlistedSlot is for deleting a cluster whose slot, Subject, has left the inventory.
	ReasonUnlistedSlot ReasonCode = "UnlistedSlot"
	// ReasonGiveWay is for deleting spare stock, so that another pool's claim fits in the quota Subject.
	ReasonGiveWay ReasonCode = "GiveWay"
	// ReasonShareQuota is for deleting spare stock, so that a pool with none gets a cluster in the quota Subject.
	ReasonShareQuota ReasonCode = "ShareQuota"
	// ReasonGiveWayToProbe is for deleting spare stock, so that a pool that backs off can probe in the quota Subject.
	ReasonGiveWayToProbe ReasonCode = "GiveWayToProbe"
	// ReasonWakeReplacement is for running the cluster that takes the place of the last ready one, which is outdated.
	ReasonWakeReplacement ReasonCode = "WakeReplacement"
	// ReasonRunningCount is for the power of the cluster that is number Have in line, of which the first Want run.
	ReasonRunningCount ReasonCode = "RunningCount"
	// ReasonSleepTimer is for hibernating a cluster that has run for Duration.
	ReasonSleepTimer ReasonCode = "SleepTimer"
	// ReasonBeforeCreate is for the [Remember] that notes new names, and makes the creates fail on an old view of the pool.
	ReasonBeforeCreate ReasonCode = "BeforeCreate"
	// ReasonKeepRecord is for a Remember that notes Subject, which later plans could not see.
	ReasonKeepRecord ReasonCode = "KeepRecord"
	// ReasonPoolEmpty is for letting a deleted pool go once it has no cluster.
	ReasonPoolEmpty ReasonCode = "PoolEmpty"
)

// Why a pool holds a create or a delete back.
const (
	// ReasonMaxSize is for a pool with Have clusters and a MaxSize of Want.
	ReasonMaxSize ReasonCode = "MaxSize"
	// ReasonMaxConcurrent is for a pool with Have clusters installing or being deleted and a MaxConcurrent of Want.
	ReasonMaxConcurrent ReasonCode = "MaxConcurrent"
	// ReasonNoFreeSlot is for a pool whose inventory has Want slots, none of them free. Have of them are missing from the snapshot.
	ReasonNoFreeSlot ReasonCode = "NoFreeSlot"
	// ReasonBackoff is for a pool that waits after Have failed installs or wakes, the last of the class Subject.
	ReasonBackoff ReasonCode = "Backoff"
	// ReasonFailedRecently keeps a failed cluster for a while, which stands in for back-off in a store with [Store.NoMemory].
	ReasonFailedRecently ReasonCode = "FailedRecently"
	// ReasonClustersStuck is for a pool that builds one cluster at a time, because Have are defective or stalled and none has come up since.
	ReasonClustersStuck ReasonCode = "ClustersStuck"
	// ReasonCreatesRefused is for a pool that waits because the clusters that it asked for, three times, did not appear.
	ReasonCreatesRefused ReasonCode = "CreatesRefused"
	// ReasonQuota is for the quota Subject, with Have of Want used, and the rest too little or kept for others.
	ReasonQuota ReasonCode = "Quota"
	// ReasonPlanLimit is for a plan that has its Want creates. The next plan goes on.
	ReasonPlanLimit ReasonCode = "PlanLimit"
	// ReasonNamesUsedUp is for a pool whose clusters' names have reached the highest number.
	ReasonNamesUsedUp ReasonCode = "NamesUsedUp"
	// ReasonPoolNotFull keeps a stale or aged cluster while only Have of Want in stock are installed.
	ReasonPoolNotFull ReasonCode = "PoolNotFull"
	// ReasonPoolNotReady keeps a stale or aged cluster that is ready, while only Have are and it takes Want.
	ReasonPoolNotReady ReasonCode = "PoolNotReady"
	// ReasonAwaited keeps a stale or aged cluster that a claim is waiting for.
	ReasonAwaited ReasonCode = "Awaited"
	// ReasonCannotBuild keeps a stale or aged cluster while the pool's own controller reports the error Subject.
	ReasonCannotBuild ReasonCode = "CannotBuild"
	// ReasonDeleteProtected keeps a cluster that has [Cluster.Protected] set.
	ReasonDeleteProtected ReasonCode = "DeleteProtected"
	// ReasonClustersRemain keeps a deleted pool that still has Have clusters.
	ReasonClustersRemain ReasonCode = "ClustersRemain"
)

// Why a cluster stays in stock although no claim can get it.
const (
	// ReasonInstallOverdue is for a cluster that has been installing for Duration or more.
	ReasonInstallOverdue ReasonCode = "InstallOverdue"
	// ReasonWakeOverdue is for a cluster that has been waking for Duration or more.
	ReasonWakeOverdue ReasonCode = "WakeOverdue"
	// ReasonWakeStalled is for a cluster that is set to run and has not come up, although a claim has waited for Duration or more.
	ReasonWakeStalled ReasonCode = "WakeStalled"
	// ReasonInstalledWithFailure is for a cluster that is installed and still has a [Cluster.Failure].
	ReasonInstalledWithFailure ReasonCode = "InstalledWithFailure"
	// ReasonPastDeadline is for a cluster that is past its hard deadline, and cannot be deleted yet.
	ReasonPastDeadline ReasonCode = "PastDeadline"
)

func poolWords(r Reason) string {
	switch r.Code {
	case ReasonBelowSize, ReasonSurplus:
		if r.Subject != "" {
			return fmt.Sprintf("%d in stock, %d wanted; %s", r.Have, r.Want, r.Subject)
		}
		return fmt.Sprintf("%d in stock, %d wanted", r.Have, r.Want)
	case ReasonSurge:
		return fmt.Sprintf("surge, with %d to replace", r.Have)
	case ReasonProbe:
		return fmt.Sprintf("a probe, after %d failed clusters", r.Have)
	case ReasonReleased:
		return "it was released"
	case ReasonInstallStopped:
		return "its install was given up"
	case ReasonResumeTimedOut:
		return "it did not wake within " + span.Of(r.Duration)
	case ReasonInstallTimedOut:
		return "it was not installed within " + span.Of(r.Duration)
	case ReasonMarkedStale:
		return "stale: the pool would not build it like this today"
	case ReasonStaleVersion:
		if r.Subject == "" {
			return "stale: its version is unknown"
		}
		return fmt.Sprintf("stale: version %s is not the pool's", r.Subject)
	case ReasonUnlistedSlot:
		return fmt.Sprintf("stale: slot %s is not in the inventory", r.Subject)
	case ReasonGiveWay:
		return fmt.Sprintf("spare stock gives way to a waiting claim under %s", r.Subject)
	case ReasonShareQuota:
		return fmt.Sprintf("spare stock gives way to a pool that has none under %s", r.Subject)
	case ReasonGiveWayToProbe:
		return fmt.Sprintf("spare stock gives way to the probe of a pool that backs off under %s", r.Subject)
	case ReasonWakeReplacement:
		return "it takes over from the last ready cluster, which is due for replacement"
	case ReasonRunningCount:
		return fmt.Sprintf("number %d in line, and %d should run", r.Have, r.Want)
	case ReasonSleepTimer:
		return fmt.Sprintf("its sleep timer of %s ran out", span.Of(r.Duration))
	case ReasonBeforeCreate:
		return "to note the names of the new clusters"
	case ReasonKeepRecord:
		return "to note " + r.Subject
	case ReasonPoolEmpty:
		return "its last cluster is gone"
	default:
		return poolHoldWords(r)
	}
}

func poolHoldWords(r Reason) string {
	switch r.Code {
	case ReasonMaxSize:
		return fmt.Sprintf("maxSize is %d, and the pool has %d", r.Want, r.Have)
	case ReasonMaxConcurrent:
		return fmt.Sprintf("%d installing or being deleted, and maxConcurrent is %d", r.Have, r.Want)
	case ReasonNoFreeSlot:
		if r.Want == 0 {
			return "each cluster needs a slot, and the inventory is empty"
		}
		if r.Have > 0 {
			return fmt.Sprintf("no slot is free, and the snapshot lacks %d of the %d in the inventory", r.Have, r.Want)
		}
		return fmt.Sprintf("none of the %d slots in the inventory is free", r.Want)
	case ReasonBackoff:
		return fmt.Sprintf("backing off after %d failed clusters (cause: %s)", r.Have, r.Subject)
	case ReasonQuota:
		return fmt.Sprintf("%s has no room for this pool: its limit is %d, and %d is in use", r.Subject, r.Want, r.Have)
	case ReasonFailedRecently:
		return "a cluster that has failed is replaced only after a wait, in case the next would fail too"
	case ReasonClustersStuck:
		return fmt.Sprintf("building one at a time, because %d clusters are stuck and none has come up since", r.Have)
	case ReasonCreatesRefused:
		return "slowing down, because the clusters that it asked for did not appear; see why the creates are refused"
	case ReasonPlanLimit:
		return fmt.Sprintf("one plan creates at most %d clusters; plan again", r.Want)
	case ReasonNamesUsedUp:
		return "a cluster or a claim's link has the highest possible number in its name; recreate the pool"
	case ReasonPoolNotFull:
		return fmt.Sprintf("replacing waits until %d in stock are installed, and %d are", r.Want, r.Have)
	case ReasonPoolNotReady:
		return fmt.Sprintf("replacing a ready cluster waits until %d are ready, and %d are", r.Want, r.Have)
	case ReasonAwaited:
		return "due for replacement, but a claim is waiting for it"
	case ReasonCannotBuild:
		return "no replacement can be built while the pool's controller reports " + r.Subject
	case ReasonDeleteProtected:
		return "it is protected from deletion"
	case ReasonClustersRemain:
		return fmt.Sprintf("%d of its clusters remain; a claimed one stays until its claim ends", r.Have)
	default:
		return defectWords(r)
	}
}

func defectWords(r Reason) string {
	switch r.Code {
	case ReasonInstallOverdue:
		return fmt.Sprintf("it has been installing for %s or more, so no claim waits for it; release it, or set installTimeout", span.Of(r.Duration))
	case ReasonWakeOverdue:
		return fmt.Sprintf("it has been waking for %s or more, so no claim waits for it; release it, or set resumeTimeout", span.Of(r.Duration))
	case ReasonWakeStalled:
		return fmt.Sprintf("it is set to run, and has not come up in the %s or more that a claim has waited; mend it, or release it", span.Of(r.Duration))
	case ReasonInstalledWithFailure:
		return "it was installed with a failure, so no claim gets it; release it, or clear the failure"
	case ReasonPastDeadline:
		return "it is past its hard deadline, so no claim gets it"
	default:
		return ""
	}
}
