package manifest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// object is a peer's object, with what all of them have already read.
type object struct {
	// meta gains a fault for each bad value, so copy it last. Of the conditions it
	// has only those that planners write.
	meta fleet.Meta
	// version is one of the kind's versions.
	version             string
	generation          int64
	labels, annotations map[string]string
	finalizers          []string
	// conditions is all of status.conditions.
	conditions conditionList

	value value
	kind  *kind
	out   *Result
	// flaws and unquoted are the faults that leave it valid.
	flaws, unquoted []fleet.Fault
}

func readObject(v value, m match, out *Result) *object {
	var common struct {
		Metadata struct {
			Name        string            `json:"name"`
			Namespace   string            `json:"namespace"`
			UID         fleet.UID         `json:"uid"`
			Revision    fleet.Revision    `json:"resourceVersion"`
			Generation  int64             `json:"generation"`
			Created     time.Time         `json:"creationTimestamp"`
			Deleted     time.Time         `json:"deletionTimestamp"`
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
			Finalizers  []string          `json:"finalizers"`
		} `json:"metadata"`
		Status struct {
			Conditions conditionList `json:"conditions"`
		} `json:"status"`
	}
	o := &object{version: m.version, value: v, kind: m.kind, out: out}
	o.meta.Invalid = slices.Clone(m.faults)
	o.decode(&common)

	md := common.Metadata
	o.generation, o.labels, o.annotations, o.finalizers = md.Generation, md.Labels, md.Annotations, md.Finalizers
	o.conditions = common.Status.Conditions
	o.meta = fleet.Meta{
		Name: md.Name, Namespace: md.Namespace, UID: md.UID, Revision: md.Revision,
		Created: md.Created, Deleted: md.Deleted, Conditions: o.conditions.ours(), Invalid: o.meta.Invalid,
	}
	if m.kind.scope == clusterScoped {
		// An API server drops the namespace too. Tools that stamp one on every object would otherwise part an owner from its budget.
		o.meta.Namespace = ""
	}
	if key := o.meta.Key().String(); strings.ContainsAny(key, "{$") {
		o.fail("metadata.name", fmt.Sprintf("%.60q has a template's placeholder", key), renderFirst)
	}
	if md.Name == "" {
		o.fail("metadata.name", fmt.Sprintf("the %s at %s has no name", m.kind.name, v.place()), "give it one")
	}
	return o
}

// decode fills the struct that target points to from the whole object, by its json
// tags and as [decoder] describes. Each bad value becomes a fault of the object.
func (o *object) decode(target any) { o.decodeWith(decoder{}, target) }

// decodeWarily also takes a near miss of a field of the spec for a fault. It suits
// a kind that has no real field within two letters of one that is read.
func (o *object) decodeWarily(target any) { o.decodeWith(decoder{wary: true}, target) }

func (o *object) decodeWith(d decoder, target any) {
	d.decodeInto(target, o.value)
	for _, fault := range d.faults {
		o.fail(fault.Field, fault.Cause, fault.Remedy)
	}
	o.unquoted = append(o.unquoted, d.unquoted...)
}

func (o *object) ref() fleet.Ref { return fleet.Ref{Kind: o.kind.as, Key: o.meta.Key()} }

// fail makes the object invalid.
func (o *object) fail(field, cause, remedy string) {
	o.meta.Invalid = withFault(o.meta.Invalid, newFault(field, cause, remedy))
}

// require makes the object invalid if a field's text is empty.
func (o *object) require(field, text, remedy string) {
	if text == "" && !o.unreadable(field) {
		o.fail(field, "is missing", remedy)
	}
}

// oneOf makes the object invalid unless a field's text is one of the allowed words.
func (o *object) oneOf(field, text string, allowed ...string) {
	if !slices.Contains(allowed, text) && !o.unreadable(field) && len(o.meta.Invalid) < maxFaults {
		o.fail(field, fmt.Sprintf("%.60q is not a value that the API allows", text), suggest(text, allowed))
	}
}

// unreadable reports whether a field, or one that it lies in, has a fault.
func (o *object) unreadable(field string) bool {
	return slices.ContainsFunc(o.meta.Invalid, func(f fleet.Fault) bool {
		return strings.HasPrefix(field+".", f.Field+".") || strings.HasPrefix(field, f.Field+"[")
	})
}

// report records a problem that leaves the object valid.
func (o *object) report(field, cause, remedy string) {
	o.flaws = append(o.flaws, fleet.Fault{Field: field, Cause: cause, Remedy: remedy})
}

// problems returns the flaws of the fields that have no worse fault.
func (o *object) problems() (problems []fleet.Problem) {
	for _, f := range o.unquoted {
		if !slices.ContainsFunc(o.flaws, func(flaw fleet.Fault) bool { return flaw.Field == f.Field }) {
			o.flaws = append(o.flaws, f)
		}
	}
	for _, flaw := range o.flaws {
		if !o.unreadable(flaw.Field) {
			problems = append(problems, o.problem(flaw))
		}
	}
	return problems
}

// faultsAsProblems is for an object that leaves nothing in the snapshot to bear its faults.
func (o *object) faultsAsProblems() (problems []fleet.Problem) {
	for _, fault := range o.meta.Invalid {
		problems = append(problems, o.problem(fault))
	}
	return problems
}

func (o *object) problem(f fleet.Fault) fleet.Problem {
	if o.kind.as == "" {
		return fleet.Problem{Fault: faultsWithin(o.title(), []fleet.Fault{f})[0]}
	}
	return fleet.Problem{Object: o.ref(), Fault: f}
}

// title returns text such as "Pod shop/web-1".
func (o *object) title() string { return o.kind.name + " " + o.meta.Key().String() }

// faultsWithin returns the faults of an object that describes another, for that other to bear.
func faultsWithin(object string, faults []fleet.Fault) []fleet.Fault {
	var within []fleet.Fault
	for _, f := range faults {
		f.Field = object + ": " + f.Field
		within = append(within, f)
	}
	return within
}

// takeFaults removes the object's faults under path, and returns them.
func (o *object) takeFaults(path string) (taken []fleet.Fault) {
	o.meta.Invalid = slices.DeleteFunc(o.meta.Invalid, func(f fleet.Fault) bool {
		under := strings.HasPrefix(f.Field, path)
		if under {
			taken = append(taken, f)
		}
		return under
	})
	return taken
}

// withFault adds a fault to a list that does not have it yet.
func withFault(faults []fleet.Fault, f fleet.Fault) []fleet.Fault {
	if slices.ContainsFunc(faults, func(old fleet.Fault) bool { return old.Field == f.Field && old.Cause == f.Cause }) {
		return faults
	}
	return append(faults, f)
}

// annotationField returns the path of an annotation, for a fault.
func annotationField(name string) string { return "metadata.annotations[" + name + "]" }

// link returns the key of an object, which is zero without a name.
func link(namespace, name string) fleet.Key {
	if name == "" {
		return fleet.Key{}
	}
	return fleet.Key{Namespace: namespace, Name: name}
}

// setSizing gives the snapshot its one sizing policy. With a second, neither holds.
func (r *Result) setSizing(sizing fleet.Sizing) {
	if first := r.Snapshot.Sizing; first != nil {
		key := slices.MinFunc([]fleet.Key{first.Key(), sizing.Key()}, fleet.Key.Compare)
		sizing = fleet.Sizing{Meta: fleet.Meta{Namespace: key.Namespace, Name: key.Name, Invalid: []fleet.Fault{
			{Field: "name", Cause: "there are several different sizing policies", Remedy: "keep one of them"},
		}}}
	}
	r.Snapshot.Sizing = &sizing
}
