package manifest

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/fleet"
)

const (
	// maxFaults is the most faults that one object is worth reporting.
	maxFaults = 20
	// maxEntries is the most entries that are read from the lists of one object.
	maxEntries = 200_000
)

// decoder fills Go values from JSON by their json tags. Unlike encoding/json it
// goes on after a bad value, and records a fault with the value's path.
//
// It takes structs, pointers, slices, maps with text keys, and what
// [decoder.scalar] lists. Null is the same as absent. Fields that the struct lacks
// are passed over, so an empty struct behind a pointer tells whether a block is there.
type decoder struct {
	// own is set for a snapshot file, whose fields are all known and whose ranges the planners check.
	own bool
	// wary makes a fault of a near miss of a field below a peer's spec.
	wary bool
	// now is what a snapshot file's relative times count from. Zero forbids them.
	now time.Time

	path    []string
	entries int
	faults  []fleet.Fault
	// stray is the first key of a snapshot file that is unknown or repeated, and strayCause what to say of it.
	stray      gjson.Result
	strayCause string
}

func (d *decoder) decodeInto(target any, value gjson.Result) {
	d.decode(reflect.ValueOf(target).Elem(), value)
}

func (d *decoder) fail(cause, remedy string) {
	if len(d.faults) < maxFaults {
		d.faults = append(d.faults, fleet.Fault{Field: d.field(), Cause: cause, Remedy: remedy})
	}
}

func (d *decoder) field() string {
	return strings.Clone(strings.ReplaceAll(strings.Join(d.path, "."), ".[", "["))
}

// within runs do one step further down the path.
func (d *decoder) within(step string, do func()) {
	d.path = append(d.path, step)
	do()
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) decode(target reflect.Value, value gjson.Result) {
	if value.Type == gjson.Null || d.scalar(target, value) {
		return
	}
	switch kind := target.Kind(); {
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(target.Elem(), value)
	case kind == reflect.Slice && value.IsArray():
		d.list(target, value)
	case kind == reflect.Slice:
		d.fail(describe(value)+" is not a list", "write a list, such as [a, b]")
	case !value.IsObject():
		d.fail(describe(value)+" is not a mapping", "write its fields, indented below it")
	case kind == reflect.Map:
		d.mapping(target, value)
	default:
		d.structure(target, value)
	}
}

// list leaves an empty list empty and not nil, as the two can differ in meaning.
func (d *decoder) list(target reflect.Value, list gjson.Result) {
	target.Set(reflect.MakeSlice(target.Type(), 0, 0))
	for _, entry := range list.ForEach {
		if d.entries++; d.entries > maxEntries {
			d.fail(fmt.Sprintf("takes the object over the limit of %d list entries", maxEntries), "shorten it")
			return
		}
		i := target.Len()
		target.Grow(1)
		target.SetLen(i + 1)
		d.within("["+strconv.Itoa(i)+"]", func() { d.decode(target.Index(i), entry) })
	}
}

func (d *decoder) mapping(target reflect.Value, mapping gjson.Result) {
	target.Set(reflect.MakeMap(target.Type()))
	for name, value := range mapping.ForEach {
		key := reflect.ValueOf(strings.Clone(name.Str)).Convert(target.Type().Key())
		entry := reflect.New(target.Type().Elem()).Elem()
		d.within("["+name.Str+"]", func() {
			d.decode(entry, value)
			// Templates often repeat a label, which does no harm while they agree.
			if earlier := target.MapIndex(key); earlier.IsValid() && !reflect.DeepEqual(earlier.Interface(), entry.Interface()) {
				d.repeated(name)
			}
		})
		target.SetMapIndex(key, entry)
	}
}

func (d *decoder) structure(target reflect.Value, mapping gjson.Result) {
	fields := fieldsOf(target.Type())
	seen := make([]bool, len(fields))
	for key, value := range mapping.ForEach {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == key.Str })
		d.within(key.Str, func() {
			switch {
			case i < 0:
				d.unknown(key, fields)
			case seen[i]:
				d.repeated(key)
			default:
				seen[i] = true
				d.decode(target.FieldByIndex(fields[i].index), value)
			}
		})
	}
}

func (d *decoder) repeated(key gjson.Result) {
	d.fail("occurs twice", "keep one")
	d.refuse(key, "occurs twice; keep one")
}

// unknown passes over a peer's field, unless only a slip keeps it from being read.
func (d *decoder) unknown(key gjson.Result, fields []field) {
	for _, f := range fields {
		if !d.own && strings.EqualFold(key.Str, f.name) {
			d.fail("is spelt in the wrong case", "use "+f.name)
		} else if d.wary && d.path[0] == "spec" {
			if _, near := slips(key.Str, f.name); near {
				d.fail("is not a known field", "did you mean "+f.name+"?")
			}
		}
	}
	if d.own && !d.stray.Exists() {
		d.refuse(key, "is not a known field; "+suggest(key.Str, namesOf(fields)))
	}
}

func (d *decoder) refuse(key gjson.Result, cause string) {
	if !d.stray.Exists() {
		d.stray, d.strayCause = key, fmt.Sprintf("%.200s %s", d.field(), cause)
	}
}

// scalar fills target if its type is written as one word, and reports whether it is.
func (d *decoder) scalar(target reflect.Value, value gjson.Result) bool {
	if target.Type() == reflect.TypeFor[string]() {
		target.SetString(d.text(value)) // by far the commonest, and Addr is slow
		return true
	}
	switch t := target.Addr().Interface().(type) {
	case *time.Time:
		*t = d.instant(value)
	case *time.Duration:
		*t = d.duration(value)
	case **time.Location:
		*t = d.zone(value)
	case *count:
		*t = d.count(value)
	case *fleet.ConditionStatus:
		*t = d.status(value)
	case *fleet.Power:
		*t = d.power(value)
	case *fleet.Disruption:
		*t = d.disruption(value)
	case *bool:
		*t = d.boolean(value)
	case encoding.TextUnmarshaler:
		d.parse(t, value)
	default:
		switch {
		case target.Kind() == reflect.String:
			target.SetString(d.text(value))
		case target.CanInt():
			target.SetInt(d.integer(value, target.Type().Bits()))
		case target.CanFloat():
			target.SetFloat(d.number(value))
		default:
			return false
		}
	}
	return true
}
