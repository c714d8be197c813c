package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/jsontext"
)

// writeJSON writes one action at a time, as a dump's actions can take more room than the dump.
func (a *planAnswer) writeJSON(w io.Writer) error {
	plan := a.Plan
	plan.Actions = nil
	var rest bytes.Buffer
	data, err := a.marshal(plan)
	if err == nil {
		err = json.Indent(&rest, data, "", indent)
	}
	if err != nil {
		return err
	}
	// Only the time comes before the actions, so the first bracket is theirs.
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.Write(rest.Next(bytes.IndexByte(rest.Bytes(), '[') + 1))
	if err := writeActions(out, a.Plan.Actions); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(out, "%s\n", &rest)
	return out.Flush()
}

// writeActions fills a list at the top of an object.
func writeActions(out io.Writer, actions []fleet.Action) error {
	var entry bytes.Buffer
	for i := range actions {
		data, err := actions[i].MarshalJSON()
		if err != nil {
			return err
		}
		entry.WriteString("\n" + indent + indent)
		if err := json.Indent(&entry, data, indent+indent, indent); err != nil {
			return err
		}
		if i < len(actions)-1 {
			entry.WriteString(",")
		} else {
			entry.WriteString("\n" + indent)
		}
		if _, err := entry.WriteTo(out); err != nil {
			return err
		}
	}
	return nil
}

func (a *planAnswer) writeYAML(w io.Writer) error {
	data, err := a.marshal(a.Plan)
	if err != nil {
		return err
	}
	return jsontext.WriteAsYAML(w, data)
}

// marshal returns a plan as JSON, followed by the rest of the answer.
func (a *planAnswer) marshal(plan fleet.Plan) ([]byte, error) {
	data, err := plan.MarshalJSON()
	if err != nil {
		return nil, err
	}
	more, err := json.Marshal(struct {
		Due    time.Time        `json:"due,omitzero"`
		DueFor fleet.ReasonCode `json:"dueFor,omitzero"`
		Gained *fleet.Plan      `json:"gained,omitzero"`
		Lost   *fleet.Plan      `json:"lost,omitzero"`
		basis
	}{a.Due, a.DueFor, a.gained, a.lost, newBasis(a.question)})
	if err != nil {
		return nil, err
	}
	return jsontext.Join(data, more), nil
}
