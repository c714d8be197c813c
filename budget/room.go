package budget

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/disruption"
	"github.com/fleetplan/fleetplan/internal/view"
)

// Unlimited is the [Answer.Room] when no budget applies.
const Unlimited = disruption.Unlimited

// Members counts what the budgets guard.
type Members struct {
	_ [0]func()
	// Total is all that exist, and Available those of them that serve and are not being deleted.
	Total, Available int
	// Desired is the wanted number: percentages are of it, and members that are
	// missing count as unavailable. With nil, MaxUnavailable is measured against
	// Total, and a MinAvailable that is a percentage leaves no room.
	Desired *int
	// Memory is that of their owner, from which a [fleet.Rate] counts. Empty means that nothing
	// was spent, and one that is unreadable that all was.
	Memory fleet.Memory
}

// Answer is how much room there is. The zero Answer has none.
type Answer struct {
	_ [0]func()
	// Room is how many available members may be disrupted now. It is never negative, and may be [Unlimited].
	Room int
	// Budget is the one that leaves the least room, and Reason has its figures.
	// Both are zero when the room is unlimited.
	Budget fleet.Key
	Reason fleet.Reason
	// Until is when Room next changes if the members do not. Zero means never:
	// not in eight years or, if no window names a date or a month, in 400 days. Where
	// windows abut some ten thousand times in a row it may be early: ask again then.
	Until time.Time
	// Problems is what is wrong with the arguments.
	Problems []fleet.Problem
}

// Room says how many members may be disrupted for a reason at the instant now.
// Every budget given applies, whatever it guards, and the strictest wins. An
// invalid budget, or counts that are impossible, leave no room.
//
// Room only asks, and [Spend] takes the room. Both know only counts, so the rules that
// need the nodes themselves, such as the default ceiling and zones, are left to [Guard].
func Room(budgets []fleet.Budget, why fleet.Disruption, members Members, now time.Time) Answer {
	answer, _ := measure(budgets, why, members, now)
	return answer
}

// Spend is [Room] for a caller that is about to disrupt one member. If the answer has
// room, the disruption is counted against each [fleet.Rate] that covers it. Store the
// returned memory before you disrupt, and pass it back as [Members.Memory]. Store it also
// when there is no room: it replaces a memory that was unreadable.
func Spend(budgets []fleet.Budget, why fleet.Disruption, members Members, now time.Time) (Answer, fleet.Memory) {
	answer, counts := measure(budgets, why, members, now)
	if counts == nil {
		return answer, members.Memory
	}
	if answer.Room > 0 {
		counts.Spend(why)
	}
	return answer, counts.Memory()
}

// measure returns no counts for arguments that are impossible.
func measure(budgets []fleet.Budget, why fleet.Disruption, members Members, now time.Time) (Answer, *disruption.Counts) {
	if faults := members.check(now); faults != nil {
		return Answer{Reason: fleet.Reason{Code: fleet.ReasonInvalid, Subject: faults[0].Field}, Problems: view.ProblemsOf(fleet.Ref{}, faults...)}, nil
	}
	counts := disruption.ForCounts(budgets, members.Total, members.Available, members.Desired, members.Memory, now)
	v := counts.Verdict(why)
	return Answer{Room: v.Room, Budget: v.Budget, Reason: v.Reason, Until: v.Until, Problems: counts.Problems}, counts
}

func (m Members) check(now time.Time) (c view.Check) {
	if now.IsZero() {
		c.Fail("now", "is the zero time", "pass the current time")
	}
	c.Count("available", m.Available)
	if m.Total < m.Available {
		c.Fail("total", "is less than available", "count the available members in the total too")
	}
	if m.Desired != nil {
		c.Count("desired", *m.Desired)
	}
	return c
}
