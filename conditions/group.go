package conditions

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
	"github.com/fleetplan/fleetplan/internal/window"
)

// kind is all that differs between a node pool and a pool once the members are counted.
type kind struct {
	// members is what messages call them.
	members string
	// unexplained is the default threshold for no visible cause.
	unexplained    time.Duration
	countsMachines bool
}

// group is a pool or node pool with its members counted.
type group struct {
	owner fleet.Object
	kind  kind
	now   time.Time

	// wanted is how many members there should be. The group is short while at most shortAt are ready.
	wanted, shortAt int
	// waiting counts the claims that wait for a cluster of a pool.
	waiting int

	progress        fleet.Progress
	upgrading       bool
	controllerError string

	ready int
	// down is the members that are not ready.
	down []member
	// failedAndLeaving are failed installs and replacement nodes on their way out. They
	// are deleted in the plan that gives up on them, so without them the cause would never show.
	failedAndLeaving []member
	// remembered is the last failure of a group that backs off, which may have no failed member left.
	remembered *fleet.Failure
	// joinTimedOut says that it was a replacement node that did not join in time.
	joinTimedOut bool
	// replacementDown says that a replacement node joined and then went down, before it could take over.
	replacementDown bool
	// leaving counts the machines and unclaimed clusters that are being deleted or are marked for it.
	leaving int

	// lastProgress is when the last member became ready, and newestReady when the
	// newest ready one was created. Each is zero when there is none.
	lastProgress, newestReady time.Time
	// pastProgress and nextProgress are the nearest to now of the times at which
	// members became ready: up to now, and in the future.
	pastProgress, nextProgress time.Time
	// recheck is when a time that counts as now stops doing so, if that changes a condition.
	recheck time.Time
	// claimedProgress is when the last of a pool's claimed clusters became ready,
	// and handedOver says that one went to its claim at this instant.
	claimedProgress time.Time
	handedOver      bool

	// invalid counts the members that could not be read. They are also among down.
	invalid      int
	firstInvalid fleet.Ref
}

// member is a machine or cluster that is not ready. A zero time is unknown.
type member struct {
	created, downAt time.Time
	wasUp           bool
	// isNew says that it is of the version that the group is moving to.
	isNew bool
	// failure is nil for one that is merely pending.
	failure *fleet.Failure
}

// failedAt returns when a member that has a failure got it, as nearly as is known.
func (m member) failedAt() time.Time { return cmp.Or(m.failure.At, m.downAt) }

func (g *group) members() int { return g.ready + len(g.down) }

func (g *group) short() bool { return g.ready <= g.shortAt }

// shortOnlyIfInvalidAreDown reports whether the group is short only if its invalid members are not ready.
func (g *group) shortOnlyIfInvalidAreDown() bool { return g.short() && g.ready+g.invalid > g.shortAt }

func (g *group) complete() bool {
	return g.ready == g.wanted && len(g.down) == 0 && g.leaving == 0 && g.waiting == 0
}

func (g *group) previous(t fleet.ConditionType) fleet.Condition {
	return g.owner.Metadata().Conditions.Find(t)
}

// noteSuccess records that something built at created came up at readyAt, or at created if that is unknown.
func (g *group) noteSuccess(created, readyAt time.Time) {
	// Equal instants may come in different zones, in the order of the lists.
	readyAt = cmp.Or(readyAt, created).UTC()
	if readyAt.After(g.now) {
		g.nextProgress = window.Earlier(g.nextProgress, readyAt)
	} else {
		g.pastProgress = window.MostRecent(g.pastProgress, readyAt)
	}
	g.lastProgress = window.MostRecent(g.lastProgress, readyAt)
	g.newestReady = window.MostRecent(g.newestReady, created)
}

func (g *group) addInvalid(ref fleet.Ref) {
	g.firstInvalid = view.First(g.firstInvalid, ref)
	g.invalid++
	g.down = append(g.down, member{})
}
