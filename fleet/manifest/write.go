package manifest

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/jsontext"
	"github.com/fleetplan/fleetplan/internal/span"
)

// WriteYAML writes a snapshot file, from which [Parse] gives the snapshot back,
// with its times in UTC and its empty lists nil, except the scope. As in Kubernetes, no name that is
// linked to may have a slash. It fails, and writes nothing, for a time zone that
// has no name to load it by, such as [time.Local].
func WriteYAML(w io.Writer, s fleet.Snapshot) error {
	file, err := encodeFile(s)
	if err != nil {
		return err
	}
	return jsontext.WriteAsYAML(w, file)
}

// WriteJSON is like [WriteYAML], in JSON.
func WriteJSON(w io.Writer, s fleet.Snapshot) error {
	file, err := encodeFile(s)
	if err != nil {
		return err
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(json.RawMessage(file))
}

func encodeFile(s fleet.Snapshot) ([]byte, error) {
	var e encoder
	e.encode(reflect.ValueOf(struct {
		Version int `json:"formatVersion"`
		fleet.Snapshot
	}{formatVersion, s}))
	return e.out, e.err
}

// encoder writes JSON as [decoder] reads it. encoding/json has no way to write
// durations and zones as words.
type encoder struct {
	out []byte
	err error
}

func (e *encoder) encode(v reflect.Value) {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		e.marshal(nil)
		return
	}
	switch value := v.Interface().(type) {
	case time.Time:
		e.marshal(value.UTC())
	case time.Duration:
		e.marshal(span.Of(value))
	case *time.Location:
		if _, err := loadZone(value.String()); err != nil {
			e.err = fmt.Errorf("cannot write a time zone by name: %w", err)
		}
		e.marshal(value.String())
	case fleet.Amount:
		if value.Percent {
			e.marshal(value)
		} else {
			e.marshal(value.Value)
		}
	default:
		e.compound(v)
	}
}

func (e *encoder) compound(v reflect.Value) {
	switch _, isText := v.Interface().(encoding.TextMarshaler); {
	case v.Kind() == reflect.Pointer:
		e.encode(v.Elem())
	case v.Kind() == reflect.Slice:
		e.out = append(e.out, '[')
		for i := range v.Len() {
			e.encode(v.Index(i))
			e.out = append(e.out, ',')
		}
		e.close(']')
	case v.Kind() == reflect.Struct && !isText:
		e.structure(v)
	default:
		e.marshal(v.Interface())
	}
}

func (e *encoder) structure(v reflect.Value) {
	e.out = append(e.out, '{')
	for _, f := range fieldsOf(v.Type()) {
		if value := v.FieldByIndex(f.index); !f.omits(value) {
			e.marshal(f.name)
			e.out = append(e.out, ':')
			e.encode(value)
			e.out = append(e.out, ',')
		}
	}
	e.close('}')
}

func (f field) omits(v reflect.Value) bool {
	return f.omitZero && v.IsZero() || f.omitEmpty && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

func (e *encoder) close(bracket byte) {
	e.out = append(bytes.TrimSuffix(e.out, []byte(",")), bracket)
}

func (e *encoder) marshal(value any) {
	text, err := json.Marshal(value)
	if err != nil {
		e.err = err
	}
	e.out = append(e.out, text...)
}
