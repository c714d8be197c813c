package disruption

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// question is all that the budgets need to know of a request.
type question struct {
	why fleet.Disruption
	// retry names an earlier attempt on the member, which the rates have counted already.
	retry chargeKey
	// unavailableBinding lets each budget's [fleet.UnhealthyPolicy] apply.
	unavailableBinding bool

	// node says that the member is a node, which all the other fields are about.
	node bool
	// inUse says that the node is busy, or is idle and needed for its pool's minimum.
	inUse bool
	// down says that the node is not working, and longDown that it is known to have been so for long enough.
	down, longDown bool
	// underway says that the node is being disrupted in place, and so has its room already.
	underway bool
	// longDownAt is when longDown turns true, or zero.
	longDownAt time.Time
	zone       string
	// soak is the longest that a budget in force asks for.
	soak time.Duration
	// soakEnds is when the node's replacement will have soaked, or zero if it has.
	soakEnds time.Time
	// beforeBuilding asks whether the node could go once it has a replacement, after
	// the nodes whose replacements are on their way.
	beforeBuilding bool
}

// tally is the members of an owner, as they count for one question.
type tally struct {
	available, unavailable int
	// ceilingBase and floorBase are what a percentage of each kind is of.
	ceilingBase, floorBase int
	// noCeilingBase and noFloorBase say that the owner has no such number.
	noCeilingBase, noFloorBase bool
	// otherZone says that a node outside the question's zone is disrupted or unavailable.
	otherZone bool
}

// tallyOf counts an owner that has a wanted number. Members that are missing from it are unavailable.
func tallyOf(wanted, total, available int) tally {
	return tally{available: available, unavailable: max(total, wanted) - available, ceilingBase: wanted, floorBase: wanted}
}

// without gives a node that is out of service already its own room back.
func (t tally) without(q question) tally {
	if q.underway {
		t.available, t.unavailable = t.available+1, max(t.unavailable-1, 0)
	}
	return t
}

// plus counts two owners as one.
func (t tally) plus(u tally) tally {
	return tally{
		available: t.available + u.available, unavailable: view.Sum(t.unavailable, u.unavailable),
		ceilingBase: view.Sum(t.ceilingBase, u.ceilingBase), floorBase: view.Sum(t.floorBase, u.floorBase),
		noCeilingBase: t.noCeilingBase || u.noCeilingBase, noFloorBase: t.noFloorBase || u.noFloorBase,
		otherZone: t.otherZone || u.otherZone,
	}
}

// recount is when time alone next changes a tally. Zero is never.
type recount struct {
	// members is when a member comes to count differently, and wanted when the number that they are held against does.
	members, wanted time.Time
}
