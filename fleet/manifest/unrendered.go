package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/fleetplan/fleetplan/fleet"
)

// This file recognises what a tool must first turn into objects: templates, and the files of Kustomize.

const (
	renderFirst = "render the template first, as with helm template or envsubst, and plan the output"
	buildFirst  = "run kustomize build on the kustomization's directory, and plan the output"
)

// placeholder finds what Helm, Jinja, envsubst or OpenShift would have replaced.
var placeholder = regexp.MustCompile(`\{\{.*\}\}|\$\{.+\}|^\$[A-Z_]+$`)

// newFault returns a fault. If its cause quotes a template's placeholder, the remedy is to render the template.
func newFault(field, cause, remedy string) fleet.Fault {
	if placeholder.MatchString(cause) {
		remedy = renderFirst
	}
	return fleet.Fault{Field: field, Cause: cause, Remedy: remedy}
}

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// addUnrendered reports a mapping that describes how to make objects, and returns whether it is one.
func (c *collector) addUnrendered(mapping value, h header) bool {
	switch group, _ := h.groupVersion(); {
	case group == "kustomize.config.k8s.io" || h.kind == "" && (h.likeKustomization || slices.Contains(kustomizationNames, filepath.Base(mapping.piece.start.input))):
		c.reportOnce(mapping, "is a kustomization, which fleetplan does not apply", buildFirst)
		c.patched = append(c.patched, readKustomization([]byte(mapping.Raw)).targets(mapping.place())...)
	case h.kind == "Template" && (group == "template.openshift.io" || group == ""):
		c.reportOnce(mapping, "is an OpenShift template, whose objects are not read", "run oc process --local -f on it, and plan the output")
	case h.kind == "" && mapping.Get("op").Exists() && mapping.Get("path").Exists():
		c.reportOnce(mapping, "is a Kustomize patch, which fleetplan does not apply", buildFirst)
	default:
		return false
	}
	c.found = true
	return true
}

// reportOnce reports a problem with an input, unless the last problem was the same.
func (c *collector) reportOnce(mapping value, cause, remedy string) {
	at, problems := mapping.place(), c.out.Problems
	if n := len(problems); n == 0 || problems[n-1].Cause != cause || !strings.HasPrefix(problems[n-1].Field, at.input+": ") {
		c.out.Problems = append(problems, fleet.Problem{Fault: fleet.Fault{Field: at.String(), Cause: cause, Remedy: remedy}})
	}
}

// patchFault makes an object invalid that is only a patch, as what it leaves out would read as the defaults.
func (c *collector) patchFault(object value) []fleet.Fault {
	if !c.inPatchFile && !strings.Contains(object.Raw, `"$patch":`) {
		return nil
	}
	return []fleet.Fault{{Field: object.place().String(), Cause: "is a Kustomize patch, and not a whole object", Remedy: buildFirst}}
}

// kustomization has the fields that name patches.
type kustomization struct {
	Patches []kustomizePatch `json:"patches"`
	JSON    []kustomizePatch `json:"patchesJson6902"`
	// StrategicMerge has paths, or the patches themselves.
	StrategicMerge []string `json:"patchesStrategicMerge"`
}

type kustomizePatch struct {
	Path   string      `json:"path"`
	Patch  string      `json:"patch"`
	Target patchTarget `json:"target"`
}

// patchTarget is the objects that a kustomization changes. Name is a regular expression.
type patchTarget struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	by   place
}

// UnmarshalJSON also takes a bare path, as older kustomizations have it.
func (p *kustomizePatch) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return kubeyaml.Unmarshal(data, &p.Path)
	}
	type fields kustomizePatch
	return kubeyaml.Unmarshal(data, (*fields)(p))
}

// readKustomization gives what it can of a flawed file, which Kustomize itself will refuse.
func readKustomization(text []byte) (k kustomization) {
	_ = kubeyaml.Unmarshal(text, &k)
	return k
}

func (k kustomization) patches() []kustomizePatch {
	all := slices.Concat(k.Patches, k.JSON)
	for _, text := range k.StrategicMerge {
		all = append(all, kustomizePatch{Path: text, Patch: text})
	}
	return all
}

// targets returns what the patches say that they change.
func (k kustomization) targets(by place) (targets []patchTarget) {
	for _, p := range k.patches() {
		var inline struct {
			Kind     string      `json:"kind"`
			Metadata patchTarget `json:"metadata"`
		}
		if p.Target.Kind == "" && kubeyaml.Unmarshal([]byte(p.Patch), &inline) == nil {
			p.Target = patchTarget{Kind: inline.Kind, Name: inline.Metadata.Name}
		}
		targets = append(targets, patchTarget{p.Target.Kind, p.Target.Name, by})
	}
	return targets
}

// invalidatePatched keeps objects from being planned as their base has them.
func (c *collector) invalidatePatched() {
	for _, target := range c.patched {
		name, err := regexp.Compile("^(" + target.Name + ")$")
		for k := range kindsOf(c.peers) {
			if k.name != target.Kind {
				continue
			}
			for object := range c.out.Snapshot.Objects() {
				if meta := object.Metadata(); object.Ref().Kind == k.as && len(meta.Invalid) == 0 && (target.Name == "" || err != nil || name.MatchString(meta.Name)) {
					meta.Invalid = []fleet.Fault{{Field: "spec", Cause: fmt.Sprintf("is patched by the kustomization at %s", target.by), Remedy: buildFirst}}
				}
			}
		}
	}
}

// patchFiles has, by directory, the files that its kustomization uses as patches.
type patchFiles map[string][]string

// has looks in all the directories above a file, since a patch lies at or below its kustomization.
func (p patchFiles) has(path string) bool {
	path, err := filepath.Abs(path)
	for dir := path; err == nil && dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); slices.Contains(p.of(dir), path) {
			return true
		}
	}
	return false
}

func (p patchFiles) of(dir string) []string {
	if _, known := p[dir]; known {
		return p[dir]
	}
	p[dir] = nil
	for _, name := range kustomizationNames {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // Most directories have none.
		for _, patch := range readKustomization(text).patches() {
			p[dir] = append(p[dir], filepath.Join(dir, patch.Path))
		}
	}
	return p[dir]
}
