package manifest

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/fleet"
)

const (
	// maxObjects bounds memory, as an object takes far more than the three bytes of "{},".
	maxObjects = 2_000_000
	// maxListDepth bounds time, as each level is scanned once more.
	maxListDepth = 8
	// noKind is what a mapping that is no Kubernetes object, such as Helm's values, is skipped as.
	noKind = "(no kind)"
)

// collector sorts the documents of all inputs into lists, objects and snapshot files.
type collector struct {
	out     Result
	peers   []peer
	matches map[typeMeta]match
	seen    repeats
	objects int
	// found says that there was an object of any kind, or a snapshot file.
	found bool
}

func newCollector() *collector {
	c := &collector{matches: map[typeMeta]match{}, seen: repeats{}}
	for _, newPeer := range peers {
		c.peers = append(c.peers, newPeer(&c.out))
	}
	return c
}

func (c *collector) finish() Result {
	for _, p := range c.peers {
		if p.join != nil {
			p.join()
		}
	}
	return c.out
}

func (c *collector) addSource(src *source) error {
	for _, document := range src.documents {
		if err := c.add(src, document, typeMeta{}, 0); err != nil {
			return err
		}
	}
	return nil
}

// typeMeta is the type that an object claims to have.
type typeMeta struct{ apiVersion, kind string }

// header is the keys that tell what a mapping is.
type header struct {
	typeMeta
	items, version gjson.Result
	// repeated is one of them that occurs twice.
	repeated gjson.Result
	// likeObject and likeSnapshot say that it has some other key of those.
	likeObject, likeSnapshot bool
}

func readHeader(mapping gjson.Result) header {
	var h header
	var apiVersion, kind gjson.Result
	for key, value := range mapping.ForEach {
		var field *gjson.Result
		switch key.Str {
		case "apiVersion":
			field = &apiVersion
		case "kind":
			field = &kind
		case "items":
			field = &h.items
		case versionKey:
			field = &h.version
		default:
			h.likeObject = h.likeObject || strings.EqualFold(key.Str, "metadata") || strings.EqualFold(key.Str, "spec")
			h.likeSnapshot = h.likeSnapshot || value.IsArray() && isSnapshotKey(key.Str)
			continue
		}
		if field.Exists() && !h.repeated.Exists() {
			h.repeated = key
		}
		*field = value
	}
	h.typeMeta = typeMeta{apiVersion.String(), kind.String()}
	return h
}

// add takes a document, or an entry of a list whose entries have the implied type unless they say otherwise.
func (c *collector) add(src *source, value gjson.Result, implied typeMeta, depth int) error {
	switch {
	case value.Type == gjson.Null:
		return nil
	case value.IsArray():
		return c.addList(src, value, implied, depth)
	case !value.IsObject():
		return src.errorAt(value.Index, "found %s where an object should be", describe(value))
	}
	h := readHeader(value)
	switch entryKind, isList := strings.CutSuffix(h.kind, "List"); {
	case h.repeated.Exists():
		return src.errorAt(h.repeated.Index, "%s occurs twice in one object; put a line of --- between two objects", h.repeated.Str)
	case h.version.Exists():
		return c.addSnapshotFile(src, value, h.version)
	case h.items.Exists() && h.kind == "" && h.apiVersion != "":
		// kubectl prints the kind after the items, and what is left of cut YAML is often valid.
		return src.errorAt(value.Index+len(value.Raw), "the list has no kind, so it seems cut off; a whole one has kind: List")
	case isList && entryKind != "" && h.items.Exists():
		return c.addList(src, h.items, typeMeta{h.apiVersion, entryKind}, depth)
	case h.kind == "List" || h.items.IsArray() && (h.kind == "" || h.items.Get("0.kind").Exists()):
		return c.addList(src, h.items, typeMeta{}, depth)
	}
	if err := c.count(src, value); err != nil {
		return err
	}
	h.typeMeta = typeMeta{cmp.Or(h.apiVersion, implied.apiVersion), cmp.Or(h.kind, implied.kind)}
	c.addObject(src, value, h)
	return nil
}

func (c *collector) addList(src *source, list gjson.Result, implied typeMeta, depth int) error {
	switch {
	case list.Type == gjson.Null:
		return nil
	case !list.IsArray():
		return src.errorAt(list.Index, "items is %s, and not a list", describe(list))
	case depth == maxListDepth:
		return src.errorAt(list.Index, "lists of objects are nested deeper than the limit of %d", maxListDepth)
	}
	for _, entry := range list.ForEach {
		if err := c.add(src, entry, implied, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) count(src *source, object gjson.Result) error {
	if c.objects++; c.objects > maxObjects {
		return src.errorAt(object.Index, "over the limit of %d objects", maxObjects)
	}
	return nil
}

func (c *collector) addObject(src *source, value gjson.Result, h header) {
	if h.kind == "" {
		c.addWithoutKind(src, value, h)
		return
	}
	c.found = true
	m, known := c.matches[h.typeMeta]
	if !known {
		m = matchKind(c.peers, h.typeMeta)
		c.matches[h.typeMeta] = m
	}
	if m.kind == nil {
		c.out.skip(h.qualifiedKind(), 1)
		return
	}
	o := readObject(src, value, m, &c.out)
	if !c.seen.isRepeat(identity{m.kind.group, m.kind.name, o.meta.Key()}, value, origin(c.objects)) {
		m.kind.read(o)
	}
}

func (c *collector) addWithoutKind(src *source, value gjson.Result, h header) {
	fault := fleet.Fault{Field: src.place(value.Index)}
	switch {
	case h.likeObject:
		fault.Cause, fault.Remedy = "the object has no kind, so it is not read", "give it apiVersion and kind"
	case h.likeSnapshot:
		fault.Cause, fault.Remedy = "looks like a snapshot file without a version, so it is not read", "add "+versionKey+": 1"
	default:
		c.out.skip(noKind, 1)
		return
	}
	c.out.Problems = append(c.out.Problems, fleet.Problem{Fault: fault})
}

func (r *Result) skip(kind string, n int) {
	if n == 0 {
		return
	}
	if r.Skipped == nil {
		r.Skipped = map[string]int{}
	}
	r.Skipped[strings.Clone(kind)] += n
}
