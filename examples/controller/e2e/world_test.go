package e2e

import (
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

// world is what one namespace holds at one instant, by name.
type world struct {
	pools    map[string]*v1alpha1.Pool
	clusters map[string]*v1alpha1.Cluster
	claims   map[string]*v1alpha1.Claim
	budgets  map[string]*v1alpha1.Budget
}

func newWorld() world {
	return world{
		map[string]*v1alpha1.Pool{}, map[string]*v1alpha1.Cluster{},
		map[string]*v1alpha1.Claim{}, map[string]*v1alpha1.Budget{},
	}
}

func (w world) clone() world {
	return world{maps.Clone(w.pools), maps.Clone(w.clusters), maps.Clone(w.claims), maps.Clone(w.budgets)}
}

// equals reports whether both have the same objects, at the same revisions.
func (w world) equals(other world) bool {
	return sameRevisions(w.pools, other.pools) && sameRevisions(w.clusters, other.clusters) &&
		sameRevisions(w.claims, other.claims) && sameRevisions(w.budgets, other.budgets)
}

func sameRevisions[T client.Object](a, b map[string]T) bool {
	return maps.EqualFunc(a, b, func(x, y T) bool { return x.GetResourceVersion() == y.GetResourceVersion() })
}

func (w world) apply(c change) {
	switch o := c.object.(type) {
	case *v1alpha1.Pool:
		store(w.pools, o, c.kind)
	case *v1alpha1.Cluster:
		store(w.clusters, o, c.kind)
	case *v1alpha1.Claim:
		store(w.claims, o, c.kind)
	case *v1alpha1.Budget:
		store(w.budgets, o, c.kind)
	}
}

func store[T client.Object](objects map[string]T, object T, kind watch.EventType) {
	if kind == watch.Deleted {
		delete(objects, object.GetName())
	} else {
		objects[object.GetName()] = object
	}
}

// count counts the clusters of a pool that pass a test.
func (w world) count(pool string, test func(*v1alpha1.Cluster) bool) (n int32) {
	for _, c := range w.clusters {
		if c.Spec.Pool == pool && test(c) {
			n++
		}
	}
	return n
}

func exists(*v1alpha1.Cluster) bool { return true }

func inStock(c *v1alpha1.Cluster) bool {
	return c.DeletionTimestamp == nil && c.Spec.Claim == "" && !c.Spec.Released
}

func available(c *v1alpha1.Cluster) bool { return inStock(c) && !c.Status.InstalledAt.IsZero() }

func busy(c *v1alpha1.Cluster) bool {
	return c.DeletionTimestamp != nil || inStock(c) && c.Status.InstalledAt.IsZero() && c.Status.State != v1alpha1.Failed
}

// holder returns the claim that is not being deleted and that c is linked to at both ends, or nil.
func (w world) holder(c *v1alpha1.Cluster) *v1alpha1.Claim {
	claim := w.claims[c.Spec.Claim]
	if claim == nil || claim.DeletionTimestamp != nil || claim.Spec.Cluster != c.Name {
		return nil
	}
	return claim
}

func served(claim *v1alpha1.Claim) bool {
	return meta.IsStatusConditionFalse(claim.Status.Conditions, "Pending")
}

// settled says what is left to do, or nil when every pool has just its stock,
// every claim a running cluster, and no other cluster exists.
func (w world) settled() error {
	var left []error
	for _, pool := range w.pools {
		left = append(left, w.poolSettled(pool))
	}
	for name, claim := range w.claims {
		cluster := w.clusters[claim.Spec.Cluster]
		if cluster == nil || w.holder(cluster) != claim || !served(claim) || !meta.IsStatusConditionTrue(claim.Status.Conditions, "ClusterRunning") {
			left = append(left, fmt.Errorf("claim %s has no running cluster: %+v %+v", name, claim.Spec, claim.Status))
		}
	}
	for name, c := range w.clusters {
		pool := w.pools[c.Spec.Pool]
		switch {
		case c.DeletionTimestamp != nil || c.Status.State != c.Spec.Power:
			left = append(left, fmt.Errorf("cluster %s is not at rest: %+v %+v", name, c.Spec, c.Status))
		case w.holder(c) == nil && (pool == nil || !inStock(c)):
			left = append(left, fmt.Errorf("cluster %s has leaked: %+v", name, c.Spec))
		case w.holder(c) == nil && c.Spec.Version != pool.Spec.Version:
			left = append(left, fmt.Errorf("cluster %s is stale", name))
		}
	}
	return errors.Join(left...)
}

func (w world) poolSettled(pool *v1alpha1.Pool) error {
	type counts struct{ stock, running int32 }
	want := counts{pool.Spec.Size, pool.Spec.RunningCount}
	found := counts{
		w.count(pool.Name, inStock),
		w.count(pool.Name, func(c *v1alpha1.Cluster) bool { return inStock(c) && c.Status.State == v1alpha1.Running }),
	}
	reported := counts{pool.Status.Size, pool.Status.Ready}
	if pool.DeletionTimestamp != nil || found != want || reported != want || pool.Status.Standby != want.stock-want.running {
		return fmt.Errorf("pool %s (deleted: %v) wants %+v, has %+v and reports %+v", pool.Name, pool.DeletionTimestamp, want, found, reported)
	}
	return nil
}
