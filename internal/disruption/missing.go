package disruption

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/window"
)

const (
	// missingFor is how long a deleted node counts as missing before it may lapse.
	missingFor = 24 * time.Hour
	// unknownFor is the longest that a pool waits after its record of missing nodes was unreadable.
	unknownFor = time.Hour
)

// missing is the nodes in use that were deleted from a pool without replicas, and that
// no new node has made up for. Nothing else would show that such a pool is shrinking.
//
// It is remembered before the deletes, which may fail, and has no room for names. So the
// memory also has how many nodes were to be left. Each node beyond that number is either
// one whose delete failed or a new one, and cancels a loss in both cases.
//
// A loss that nothing makes up for lapses, since the pool may need fewer nodes. But a pool
// that cannot get nodes looks the same, and would lose them all in time. So once a loss has
// lapsed, later ones do not, until the pool shows that it can get nodes or needs none.
type missing struct {
	pool  *nodePool
	owner *Owner
	losses
	// recalled is how many of them earlier plans have left.
	recalled int
	// unknownUntil, unless zero, says that an unreadable memory may have had more.
	unknownUntil time.Time
	// lapsedAt, unless zero, is when the first loss lapsed.
	lapsedAt time.Time
}

// recallMissing reads the losses, and drops those that are made up for or too old.
func recallMissing(pool *nodePool, owner *Owner) *missing {
	m := &missing{pool: pool, owner: owner}
	if pool.hasReplicas() {
		return m
	}
	stored, err := readLosses(owner.memory.record.Missing)
	if owner.reportMemory(err); err != nil || owner.memory.err != nil {
		stored.unknownUntil = pool.now.Add(min(cmp.Or(widestRate(owner.rules).Per, unknownFor), unknownFor))
	}
	if pool.now.Before(stored.unknownUntil) {
		m.unknownUntil = stored.unknownUntil
	}
	if remembered := stored.count(); remembered > 0 || !stored.lapsedAt.IsZero() {
		m.makeUp(stored)
		m.lapse()
		if pool.NoWorkWaits {
			m.lapsedAt = time.Time{}
			m.keepDraining(remembered)
		}
	}
	m.recalled = m.count()
	m.reportShrinking()
	return m
}

// makeUp takes the stored losses that no node has cancelled. New nodes that cancel all of them show that the pool can get nodes.
func (m *missing) makeUp(stored storedLosses) {
	nodes, newer := m.established(stored.written)
	m.losses = stored.without(max(nodes-stored.left, newer))
	if newer == 0 || len(m.losses) > 0 {
		m.lapsedAt = stored.lapsedAt
	}
}

// lapse drops the losses whose time is up.
func (m *missing) lapse() {
	if first := m.nextExpiry(); m.lapsedAt.IsZero() && window.Reached(first, m.pool.now) {
		m.lapsedAt = first
	}
	m.losses = slices.DeleteFunc(m.losses, func(l loss) bool { return window.Reached(m.expiry(l), m.pool.now) })
}

// expiry returns when a loss lapses, or zero if it does not.
func (m *missing) expiry(l loss) time.Time {
	if window.Reached(m.lapsedAt, l.at) {
		return time.Time{}
	}
	return l.at.Add(missingFor)
}

// reportShrinking tells of losses that will not lapse, since only a person may be able to end them.
func (m *missing) reportShrinking() {
	v := m.owner.gate.view
	if len(m.losses) > 0 && m.nextExpiry().IsZero() && v.InScope(m.owner.ref) {
		v.Report(m.owner.ref, fleet.Fault{
			Field:  "replicas",
			Cause:  "is not set, and a deleted node went unreplaced for a day, so those deleted since count as missing until new ones are ready",
			Remedy: "find out why no node joins; if none is needed, set noWorkWaits or replicas",
		})
	}
}

// keepDraining keeps only the nodes that are still draining, whose work has yet to look for a place.
func (m *missing) keepDraining(remembered int) {
	draining := 0
	for _, n := range m.pool.Nodes {
		if n.Deleting() {
			draining++
		}
	}
	if m.losses = m.without(m.count() - draining); remembered > draining {
		m.owner.noteWhenFree("that no work waits for the nodes that were deleted")
	}
}

// established counts the nodes that have joined and are not being deleted, and those of
// them that were made after an instant and work. A replacement stands for its predecessor.
func (m *missing) established(after time.Time) (nodes, newer int) {
	for _, n := range m.pool.Nodes {
		if !n.Readable || !n.Joined || n.BeingDeleted || n.Predecessor != nil && !n.Predecessor.BeingDeleted {
			continue
		}
		nodes++
		if n.Ready && n.Replaces.Name == "" && n.Created.After(after) && !n.Created.After(m.pool.now) {
			newer++
		}
	}
	return nodes, newer
}

// add remembers a node in use that is about to be deleted.
func (m *missing) add() {
	if !m.pool.hasReplicas() {
		m.losses = m.with(m.pool.now.Truncate(time.Second))
		m.owner.note("the busy nodes that are deleted, until new ones are ready")
	}
}

func (m *missing) numbers() []int64 {
	if len(m.losses) == 0 && m.unknownUntil.IsZero() && m.lapsedAt.IsZero() {
		return nil
	}
	left, _ := m.established(m.pool.now)
	return storedLosses{losses: m.losses, written: m.pool.now, left: left, unknownUntil: m.unknownUntil, lapsedAt: m.lapsedAt}.numbers()
}

// unknown holds a node in use where no record can be kept, and for a while after one was unreadable.
func (m *missing) unknown() (hold fleet.Hold, held bool) {
	if v := m.owner.gate.view; v.Store.NoMemory && !m.pool.hasReplicas() {
		v.Report(m.owner.ref, fleet.Fault{
			Field: "replicas", Cause: "is not set, and the store has no memory in which to count deleted nodes, so no busy node goes",
			Remedy: "set replicas, or store a memory",
		})
		return because(fleet.ReasonInvalid, m.owner.ref), true
	}
	return fleet.Hold{Reason: fleet.Reason{Code: fleet.ReasonMissingUnknown}, Until: m.unknownUntil}, !m.unknownUntil.IsZero()
}

// nextExpiry returns when the oldest loss stops counting, or zero if none will.
func (m *missing) nextExpiry() time.Time {
	if len(m.losses) == 0 {
		return time.Time{}
	}
	return m.expiry(m.losses[0])
}
