package e2e

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

// rule is something that must not happen at any instant.
type rule string

const (
	boundTwice        rule = "a cluster was given to a second claim"
	servedTwice       rule = "a claim was given a second cluster"
	heldDeleted       rule = "a cluster was deleted or released while a claim held it"
	overMaxSize       rule = "a pool passed its maxSize"
	overMaxConcurrent rule = "a pool passed its maxConcurrent"
	overBudget        rule = "a pool was taken below its budget's minAvailable"
	nameReused        rule = "a cluster's name came back"
	noFinalizer       rule = "a claim was assigned a cluster without a finalizer"
	poolLeftEarly     rule = "a cluster outlived its pool"
)

type violation struct {
	Rule  rule
	Where string
}

// judge replays changes one by one, and returns each rule that each one breaks.
func judge(changes []change) (found []violation) {
	w := newWorld()
	named := map[string]bool{}
	for _, c := range changes {
		var broken verdict
		name := c.object.GetName()
		switch o := c.object.(type) {
		case *v1alpha1.Cluster:
			before := w.clusters[name]
			w.apply(c)
			switch {
			case before == nil:
				broken.add(nameReused, named[name])
				named[name] = true
				w.judgeCreate(o, &broken)
			case before.DeletionTimestamp == nil && (c.kind == watch.Deleted || o.DeletionTimestamp != nil):
				w.judgeDelete(before, &broken)
			default:
				w.judgeUpdate(before, o, &broken)
			}
		case *v1alpha1.Claim:
			w.apply(c)
			if c.kind != watch.Deleted {
				w.judgeClaim(o, &broken)
			}
		case *v1alpha1.Pool:
			w.apply(c)
			broken.add(poolLeftEarly, c.kind == watch.Deleted && w.count(name, exists) > 0)
		default:
			w.apply(c)
		}
		for _, r := range broken {
			found = append(found, violation{r, fmt.Sprintf("%s %T %s at revision %d", c.kind, c.object, name, c.revision())})
		}
	}
	return found
}

type verdict []rule

func (v *verdict) add(r rule, broken bool) {
	if broken {
		*v = append(*v, r)
	}
}

func (w world) judgeCreate(c *v1alpha1.Cluster, broken *verdict) {
	pool := w.pools[c.Spec.Pool]
	broken.add(poolLeftEarly, pool == nil)
	if pool != nil {
		broken.add(overMaxSize, exceeds(w.count(pool.Name, exists), pool.Spec.MaxSize))
		broken.add(overMaxConcurrent, exceeds(w.count(pool.Name, busy), pool.Spec.MaxConcurrent))
	}
}

// judgeDelete is given the cluster as it was before. It cannot see why that was
// deleted, and need not: trimming a surplus leaves more than any test's minAvailable.
func (w world) judgeDelete(c *v1alpha1.Cluster, broken *verdict) {
	broken.add(heldDeleted, w.holder(c) != nil)
	pool := w.pools[c.Spec.Pool]
	if pool == nil {
		return
	}
	broken.add(overMaxConcurrent, exceeds(w.count(pool.Name, busy), pool.Spec.MaxConcurrent))
	for _, b := range w.budgets {
		if b.Spec.Pool == pool.Name && b.Spec.MinAvailable != nil && available(c) && pool.DeletionTimestamp == nil {
			broken.add(overBudget, w.count(pool.Name, available) < b.Spec.MinAvailable.IntVal)
		}
	}
}

func (w world) judgeUpdate(before, c *v1alpha1.Cluster, broken *verdict) {
	broken.add(heldDeleted, c.Spec.Released && !before.Spec.Released && w.holder(before) != nil)
	if c.Spec.Claim != before.Spec.Claim {
		sameClaim := func(other *v1alpha1.Cluster) bool { return other.Spec.Claim == c.Spec.Claim }
		broken.add(boundTwice, before.Spec.Claim != "")
		broken.add(servedTwice, c.Spec.Claim != "" && w.count(c.Spec.Pool, sameClaim) > 1)
	}
}

// judgeClaim lets two claims name one cluster, as they may when a Bind is lost,
// but only the one that the cluster names may be told that it is served.
func (w world) judgeClaim(claim *v1alpha1.Claim, broken *verdict) {
	if claim.Spec.Cluster == "" {
		return
	}
	broken.add(noFinalizer, !slices.Contains(claim.Finalizers, v1alpha1.Finalizer))
	cluster := w.clusters[claim.Spec.Cluster]
	broken.add(boundTwice, served(claim) && cluster != nil && cluster.Spec.Claim != claim.Name)
}

func exceeds(n int32, limit *int32) bool { return limit != nil && n > *limit }
