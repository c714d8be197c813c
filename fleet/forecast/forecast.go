package forecast

import (
	"encoding/json"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/jsontext"
)

// Forecast is what happens to a fleet in a stretch of time. [Run] leaves no list
// nil but History, so that JSON has [] for an empty one.
type Forecast struct {
	_ extensible
	// From and Until are its first and last instant.
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	// Events are the changes that the planner makes, in order. Status writes are left out.
	Events []Event `json:"events"`
	// Owners sums the events up for each pool, node pool and placement, in the order of their names.
	Owners []Owner `json:"owners"`
	// Holds are what is still held back at Until.
	Holds []Hold `json:"holds"`
	// History has the holds on [Config.Object] itself, each at the time when it begins.
	History []Hold `json:"history,omitempty"`
	// Problems are what is wrong with the snapshot that the forecast starts from.
	Problems []fleet.Problem `json:"problems"`
}

// Event is an action, and when it is taken. It cannot be carried out: it has no
// UID, Revision or After.
type Event struct {
	_  extensible
	At time.Time `json:"at"`
	// Owner is the pool, node pool or placement of the action's object, or else that object.
	Owner fleet.Ref `json:"owner"`
	// New says that the object does not exist yet at the start, so its name is made up.
	New bool `json:"new,omitzero"`
	fleet.Action
}

// String describes the event in one line. The words may change.
func (e Event) String() string { return e.At.UTC().Format(time.RFC3339) + " " + e.Action.String() }

// MarshalJSON writes one object, with the event's fields and then the action's.
func (e Event) MarshalJSON() ([]byte, error) {
	own, err := json.Marshal(struct {
		At    time.Time `json:"at"`
		Owner fleet.Ref `json:"owner"`
		New   bool      `json:"new,omitzero"`
	}{e.At, e.Owner, e.New})
	if err != nil {
		return nil, err
	}
	action, err := e.Action.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return jsontext.Join(own, action), nil
}

// Hold is something that the plan of one instant holds back.
type Hold struct {
	_  extensible
	At time.Time `json:"at"`
	// Owner is the pool, node pool or placement of the hold's object, or else that object.
	Owner fleet.Ref `json:"owner"`
	// Never says that it lasts until someone changes an object: time does not lift
	// it, and neither does the work that is under way. It is set only in [Forecast.Holds].
	Never bool `json:"never,omitzero"`
	fleet.Hold
}
