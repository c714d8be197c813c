package eviction

import (
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// judgeAll decides the evictions, oldest first. It writes nothing yet, because
// what they spend of a rate is remembered before the first delete.
func judgeAll(d *draft.Draft, line []request) []decision {
	slices.SortFunc(line, func(a, b request) int { return a.eviction.CompareAge(&b.eviction.Meta) })
	// One that is in doubt spends no room. It goes last, since a later one's delete may end its doubt.
	inDoubt := slices.DeleteFunc(slices.Clone(line), func(r request) bool { return !r.inDoubt() })
	line = append(slices.DeleteFunc(line, request.inDoubt), inDoubt...)
	decisions := make([]decision, len(line))
	for i, r := range line {
		bindings := r.of.byCluster[r.eviction.Cluster]
		outcome, why := r.of.judge(d, r.eviction, bindings)
		decisions[i] = decision{request: r, outcome: outcome, why: why}
		if len(bindings) == 1 {
			decisions[i].binding = bindings[0]
		}
	}
	return decisions
}

// judge is the table in the package's documentation, for an eviction whose cluster has these bindings.
func (p *placementEvictions) judge(d *draft.Draft, e *fleet.Eviction, bindings []*view.Binding) (outcome, fleet.Reason) {
	switch placement := p.placement; {
	case !p.invalid.IsZero():
		return deferForInvalid(d, e, p.invalid)
	case d.InFlight(e.Ref()):
		return deferForWrite(d, e, e.Ref())
	case hasDeleted(e, bindings) && len(bindings) == 0 && !p.invalidBinding.IsZero():
		return deferForInvalid(d, e, p.invalidBinding)
	case hasDeleted(e, bindings):
		return executed, fleet.Reason{Code: fleet.ReasonBindingGone, Subject: e.Cluster.String()}
	case placement.Missing:
		return rejected, about(fleet.ReasonPlacementMissing, placement.Ref())
	case placement.Deleting():
		return rejected, about(fleet.ReasonPlacementDeleting, placement.Ref())
	case placement.Policy == fleet.PickFixed:
		return rejected, about(fleet.ReasonPlacementFixed, placement.Ref())
	case len(bindings) == 1:
		return p.judgeBinding(d, e, bindings[0])
	case !p.invalidBinding.IsZero():
		return deferForInvalid(d, e, p.invalidBinding)
	default:
		return rejected, fleet.Reason{Code: fleet.ReasonNoSingleBinding, Have: len(bindings), Subject: e.Cluster.String()}
	}
}

// hasDeleted reports whether an eviction has had its one delete: it was about to send that,
// and each binding on its cluster is going or was made since. Another delete would hit a successor.
func hasDeleted(e *fleet.Eviction, bindings []*view.Binding) bool {
	valid := e.Conditions.Find(fleet.ConditionValid)
	if valid.Reason != string(fleet.ReasonBindingFound) || len(bindings) == 1 && bindings[0].Deleting() {
		return false
	}
	return !slices.ContainsFunc(bindings, func(b *view.Binding) bool {
		madeSince := !valid.LastTransitionTime.IsZero() && !b.Created.Before(valid.LastTransitionTime)
		return !madeSince && !b.Deleting()
	})
}

// mayHaveDeleted is for where a time that [hasDeleted] needs is unknown. The delete is then
// tried again only if the eviction says that it found this very binding.
func mayHaveDeleted(e *fleet.Eviction, b *view.Binding) bool {
	valid := e.Conditions.Find(fleet.ConditionValid)
	undated := b.Created.IsZero() || valid.LastTransitionTime.IsZero()
	return valid.Reason == string(fleet.ReasonBindingFound) && undated && valid.Message != found(b).String()
}

// inDoubt reports whether an eviction cannot tell the binding on its cluster from one that it has deleted.
func (r request) inDoubt() bool {
	bindings := r.of.byCluster[r.eviction.Cluster]
	return len(bindings) == 1 && mayHaveDeleted(r.eviction, bindings[0])
}

func (p *placementEvictions) judgeBinding(d *draft.Draft, e *fleet.Eviction, b *view.Binding) (outcome, fleet.Reason) {
	switch {
	case !b.Valid:
		return deferForInvalid(d, e, b.Ref())
	case d.InFlight(b.Ref()):
		return deferForWrite(d, e, b.Ref())
	case b.Leaving:
		return underway, about(fleet.ReasonBindingDeleted, b.Ref())
	case mayHaveDeleted(e, b):
		d.Report(b.Ref(), fleet.Fault{
			Field: "created", Cause: "cannot be compared with the time at which " + e.Ref().String() + " found another binding here",
			Remedy: "give both times, or make a new eviction",
		})
		return deferForInvalid(d, e, b.Ref())
	case !b.Placed:
		return notPlaced, about(fleet.ReasonNotPlaced, b.Ref())
	}
	req := disruption.Request{Member: b, Why: fleet.DisruptionEvicted}
	if !b.Available && (b.Failed || b.ReportOnly) {
		req.Exemption = disruption.Costless
	}
	if hold, ok := p.gate.Admit(req); !ok {
		return p.lackRoom(d, e, hold)
	}
	return granted, about(fleet.ReasonBindingDeleted, b.Ref())
}

// lackRoom refuses for good only if the eviction may not wait, and the lack is certain.
// Deleting an eviction ends its wait, so that it cannot take room that appears later.
func (p *placementEvictions) lackRoom(d *draft.Draft, e *fleet.Eviction, hold fleet.Hold) (outcome, fleet.Reason) {
	hold.Object, hold.Wanted = e.Ref(), fleet.SetCondition
	switch code := hold.Reason.Code; {
	case d.Now.Before(e.WaitUntil) && !e.Deleting():
		hold.Until = window.Earlier(hold.Until, e.WaitUntil)
		d.Hold(hold)
		return waiting, hold.Reason
	case code == fleet.ReasonInvalid || code == fleet.ReasonOwnerUnknown:
		d.Hold(hold)
		return deferred, fleet.Reason{}
	case !p.invalidBinding.IsZero():
		d.Wake(hold.Until)
		return deferForInvalid(d, e, p.invalidBinding)
	case !p.unsettled.IsZero():
		d.Wake(hold.Until)
		return deferForWrite(d, e, p.unsettled)
	case code == fleet.ReasonRate && d.InFlight(p.placement.Ref()):
		d.Wake(hold.Until)
		return deferForWrite(d, e, p.placement.Ref())
	default:
		return refused, hold.Reason
	}
}

func deferForInvalid(d *draft.Draft, e *fleet.Eviction, invalid fleet.Ref) (outcome, fleet.Reason) {
	d.Hold(fleet.Hold{Object: e.Ref(), Wanted: fleet.SetCondition, Reason: about(fleet.ReasonInvalid, invalid)})
	return deferred, fleet.Reason{}
}

func deferForWrite(d *draft.Draft, e *fleet.Eviction, written fleet.Ref) (outcome, fleet.Reason) {
	d.HoldForWrite(fleet.SetCondition, e.Ref(), written)
	return deferred, fleet.Reason{}
}
