package fleet

import (
	"cmp"
	"slices"
	"time"
)

// PendingFor is how long a write whose outcome is unknown may take to land and to
// show in the lists. It is twice the time for which a Kubernetes API server works
// on one request.
const PendingFor = 2 * time.Minute

// Pending is a write that succeeded or may have. Until the snapshot shows it,
// planners count it against every limit, write nothing more to its object, and
// base no deletion or final verdict on it.
type Pending struct {
	_ extensible
	// Action is the write as it was sent.
	Action Action `json:"action"`
	// Earlier lists the revisions that the object had in the same plan before
	// Action.Revision. A snapshot with one of them is too old to show the write.
	Earlier []Revision `json:"earlier,omitempty"`
	// Acknowledged says that the store accepted the write.
	Acknowledged bool `json:"acknowledged,omitzero"`
	// Expires is the instant from which the write is taken as lost, if it
	// [Pending.CanExpire]. Zero is already over.
	Expires time.Time `json:"expires"`
}

// CanExpire reports whether the write stops counting at Expires. An acknowledged
// patch or delete that was conditional on a revision does not: the lists are bound
// to move past that revision, however long they stand still. Any other write might
// never show, because it was lost or has been undone since.
func (p Pending) CanExpire() bool {
	return !p.Acknowledged || p.Action.Revision == "" || p.Action.Kind == Create
}

// Outstanding returns the pending writes that have not expired and that the lists
// do not show yet: the ones to keep for the next snapshot. They are sorted by
// object, and for one object as they were sent.
//
// A conditional write is settled once its object has moved on to another
// revision, because it has then either landed or never will. Without revisions, it
// is settled once it would change nothing.
func (s Snapshot) Outstanding() []Pending {
	if len(s.Pending) == 0 {
		return nil
	}
	var outstanding []Pending
	e := newEditor(s, len(s.Pending), func(i int) Ref { return s.Pending[i].Action.Object })
	for _, p := range s.Pending {
		if expired := p.CanExpire() && !s.Now.Before(p.Expires); !expired && !p.isSettled(e) {
			outstanding = append(outstanding, p)
		}
	}
	slices.SortFunc(outstanding, comparePending)
	return outstanding
}

func (p *Pending) isSettled(e *editor) bool {
	a, position := &p.Action, e.position(p.Action.Object)
	if a.Kind == Create {
		return position != notListed
	}
	if position < 0 {
		return position == notListed
	}
	switch object := e.snapshot.List(a.Object.Kind).At(position); {
	case !a.isFor(object):
		return true
	case a.Revision == "" || a.Revision == object.Metadata().Revision:
		return !a.writeTo(a.Object.Kind.field().clone(object), e.snapshot.Now)
	default:
		return !slices.Contains(p.Earlier, object.Metadata().Revision)
	}
}

func comparePending(p, q Pending) int {
	order := cmp.Or(
		p.Action.Object.Compare(q.Action.Object),
		p.Expires.Compare(q.Expires),
		cmp.Compare(len(p.Earlier), len(q.Earlier)),
	)
	if order != 0 {
		return order
	}
	return cmp.Compare(p.Action.String(), q.Action.String())
}
