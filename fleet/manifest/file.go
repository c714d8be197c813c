package manifest

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/fleet"
)

// A snapshot file is a [fleet.Snapshot] by its json tags, and its version. New
// fields keep the version; only a change of meaning raises it.
const (
	versionKey    = "formatVersion"
	formatVersion = 1
)

func snapshotFields() []field { return fieldsOf(reflect.TypeFor[fleet.Snapshot]()) }

func isSnapshotKey(key string) bool {
	return slices.ContainsFunc(snapshotFields(), func(f field) bool { return f.name == key })
}

// snapshotFile adds one snapshot file to what was collected before it.
type snapshotFile struct {
	*collector
	src    *source
	origin origin
	now    time.Time
}

func (c *collector) addSnapshotFile(src *source, file, version gjson.Result) error {
	switch n, err := strconv.Atoi(word(version)); {
	case err != nil || n < 1:
		return src.errorAt(version.Index, "%s is %s; use %d", versionKey, describe(version), formatVersion)
	case n > formatVersion:
		return src.errorAt(version.Index, "%s %d is newer than this release, which reads up to %d; upgrade fleetplan", versionKey, n, formatVersion)
	}
	c.found = true
	f := snapshotFile{collector: c, src: src, origin: origin(c.objects + 1)}
	sections, err := f.sections(file)
	if err != nil {
		return err
	}
	// Now is the first field, so it is known before any time that counts from it.
	for _, section := range snapshotFields() {
		if value := sections[section.name]; err == nil && value.Type != gjson.Null {
			err = f.addSection(section, value)
		}
	}
	return err
}

func (f *snapshotFile) sections(file gjson.Result) (map[string]gjson.Result, error) {
	sections := map[string]gjson.Result{}
	for key, value := range file.ForEach {
		switch {
		case key.Str != versionKey && !isSnapshotKey(key.Str):
			return nil, f.src.errorAt(key.Index, "%.60s is not a known field; %s", key.Str, suggest(key.Str, namesOf(snapshotFields())))
		case sections[key.Str].Exists():
			return nil, f.src.errorAt(key.Index, "%s occurs twice; keep one", key.Str)
		}
		sections[key.Str] = value
	}
	return sections, nil
}

func (f *snapshotFile) addSection(section field, value gjson.Result) error {
	target := reflect.ValueOf(&f.out.Snapshot).Elem().FieldByIndex(section.index)
	switch t := target.Addr().Interface().(type) {
	case *time.Time:
		if _, err := f.read(&f.now, section.name, value); err != nil {
			return err
		}
		if !t.IsZero() && !t.Equal(f.now) {
			return f.src.errorAt(value.Index, "now differs from the %s of an earlier snapshot file; keep one", t.Format(time.RFC3339))
		}
		*t = f.now
		return nil
	case **fleet.Sizing:
		var sizing fleet.Sizing
		isNew, err := f.read(&sizing, section.name, value)
		if isNew {
			f.out.setSizing(sizing)
		}
		return err
	}
	return f.addEntries(target, section.name, value)
}

func (f *snapshotFile) addEntries(target reflect.Value, name string, list gjson.Result) error {
	if !list.IsArray() {
		return f.src.errorAt(list.Index, "%s is %s, and not a list; start each entry with a dash", name, describe(list))
	}
	for i, value := range list.ForEach {
		entry := reflect.New(target.Type().Elem())
		isNew, err := f.read(entry.Interface(), fmt.Sprintf("%s[%d]", name, i.Int()), value)
		if err != nil {
			return err
		}
		if isNew {
			target.Set(reflect.Append(target, entry.Elem()))
		}
	}
	return nil
}

// read fills target, and reports whether it is more than a repeat. A bad value
// makes an object invalid. Elsewhere it is an error, since a scope or a pending
// write that is left out would widen the plan.
func (f *snapshotFile) read(target any, path string, value gjson.Result) (isNew bool, err error) {
	if err := f.count(f.src, value); err != nil {
		return false, err
	}
	d := decoder{own: true, now: f.now}
	d.decodeInto(target, value)
	object, isObject := target.(fleet.Object)
	switch {
	case d.stray.Exists():
		return false, f.src.errorAt(d.stray.Index, "%s.%s", path, d.strayCause)
	case value.Type == gjson.Null:
		return false, f.src.errorAt(value.Index, "%s is empty; fill it in or remove it", path)
	case len(d.faults) > 0 && (!isObject || !value.IsObject()):
		return false, f.src.errorAt(value.Index, "%s: %s", path, fleet.Problem{Fault: d.faults[0]})
	case !isObject:
		return true, nil
	}
	meta := object.Metadata()
	meta.Invalid = append(meta.Invalid, d.faults...)
	return !f.seen.isRepeat(identity{versionKey, string(object.Ref().Kind), meta.Key()}, value, f.origin), nil
}
