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
	// unquoted has the values that are clear, but that an API server would refuse as they are not text.
	unquoted []fleet.Fault
	// stray is the first key of a snapshot file that is unknown or repeated, and strayCause what to say of it.
	stray      value
	strayCause string
}

// closed is embedded in a peer's struct that lists all its fields, so that any other is a fault.
type closed struct{}

func (closed) isClosed() {}

type closedStruct interface{ isClosed() }

func (d *decoder) decodeInto(target any, v value) {
	d.decode(reflect.ValueOf(target).Elem(), v)
}

func (d *decoder) fail(cause, remedy string) {
	if len(d.faults) < maxFaults {
		d.faults = append(d.faults, newFault(d.field(), cause, remedy))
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

func (d *decoder) decode(target reflect.Value, v value) {
	switch kind := target.Kind(); {
	case v.Type == gjson.Null:
		target.SetZero()
	case d.scalar(target, v):
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(target.Elem(), v)
	case kind == reflect.Slice && v.IsArray():
		d.list(target, v)
	case kind == reflect.Slice:
		d.fail(v.describe()+" is not a list", "write a list, such as [a, b]")
	case !v.IsObject():
		d.fail(v.describe()+" is not a mapping", "write its fields, indented below it")
	case kind == reflect.Map:
		d.mapping(target, v)
	default:
		d.structure(target, v)
	}
}

// list leaves an empty list empty and not nil, as the two can differ in meaning.
func (d *decoder) list(target reflect.Value, list value) {
	target.Set(reflect.MakeSlice(target.Type(), 0, 0))
	for entry := range list.elements {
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

func (d *decoder) mapping(target reflect.Value, mapping value) {
	target.Set(reflect.MakeMap(target.Type()))
	spellings := map[string]string{}
	for name, v := range mapping.members {
		key := reflect.ValueOf(strings.Clone(name.Str)).Convert(target.Type().Key())
		entry := reflect.New(target.Type().Elem()).Elem()
		d.within("["+name.Str+"]", func() {
			d.decode(entry, v)
			// Templates often repeat a label, which does no harm while they agree.
			if earlier, found := spellings[name.Str]; found && earlier != v.spelling() {
				d.repeated(name)
			}
			spellings[name.Str] = v.spelling()
		})
		target.SetMapIndex(key, entry)
	}
}

func (d *decoder) structure(target reflect.Value, mapping value) {
	fields := fieldsOf(target.Type())
	seen := make([]bool, len(fields))
	for key, v := range mapping.members {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == key.Str })
		d.within(key.Str, func() {
			switch {
			case i < 0 && target.Addr().Type().Implements(reflect.TypeFor[closedStruct]()):
				d.fail("is not a known field", suggest(key.Str, namesOf(fields)))
			case i < 0:
				d.unknown(key, fields)
			case seen[i]:
				d.repeated(key)
			default:
				seen[i] = true
				d.decode(target.FieldByIndex(fields[i].index), v)
			}
		})
	}
}

func (d *decoder) repeated(key value) {
	d.fail("occurs twice", "keep one")
	d.refuse(key, "occurs twice; keep one")
}

// unknown passes over a peer's field, unless only a slip keeps it from being read.
func (d *decoder) unknown(key value, fields []field) {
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

func (d *decoder) refuse(key value, cause string) {
	if !d.stray.Exists() {
		d.stray, d.strayCause = key, fmt.Sprintf("%.200s %s", d.field(), cause)
	}
}

// scalar fills target if its type is written as one word, and reports whether it is.
func (d *decoder) scalar(target reflect.Value, v value) bool {
	if target.Type() == reflect.TypeFor[string]() {
		target.SetString(d.text(v)) // by far the commonest, and Addr is slow
		return true
	}
	switch t := target.Addr().Interface().(type) {
	case *time.Time:
		*t = d.instant(v)
	case *time.Duration:
		*t = d.duration(v)
	case **time.Location:
		*t = d.zone(v)
	case *count:
		*t = d.count(v)
	case *fleet.ConditionStatus:
		*t = d.status(v)
	case *fleet.Power:
		*t = d.power(v)
	case *bool:
		*t = d.boolean(v)
	case encoding.TextUnmarshaler:
		d.parse(t, v)
	default:
		switch {
		case target.Kind() == reflect.String:
			target.SetString(d.text(v))
		case target.CanInt():
			target.SetInt(d.integer(v, target.Type().Bits()))
		case target.CanFloat():
			target.SetFloat(d.number(v))
		default:
			return false
		}
	}
	return true
}
