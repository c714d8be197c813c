package reconciler

import (
	"context"
	"fmt"
	"maps"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
	"github.com/fleetplan/fleetplan/fleet"
)

// poolField is both an index of the cache and a selectable field of the CRDs, so
// that one query serves the cache and the API server.
const poolField = "spec.pool"

// view is one pool and all that links to it.
type view struct {
	key      client.ObjectKey
	pool     *v1alpha1.Pool // nil when it is missing
	clusters v1alpha1.ClusterList
	claims   v1alpha1.ClaimList
	budgets  v1alpha1.BudgetList
	// objects has all of the above, by the names that a plan uses.
	objects map[fleet.Ref]client.Object
}

// read returns a view that is no older than any before it, this leader's or
// another's. A new leader has no record of its predecessor's last writes, so it
// reads from the API server until the cache gives the same answer.
func (r *reconciler) read(ctx context.Context, pool client.ObjectKey, state *poolState) (*view, error) {
	cached, err := readView(ctx, r.client, pool)
	if err != nil || state.cacheCaughtUp {
		return cached, err
	}
	current, err := readView(ctx, r.uncached, pool)
	if err != nil {
		return nil, err
	}
	state.cacheCaughtUp = maps.EqualFunc(cached.objects, current.objects, func(a, b client.Object) bool {
		return a.GetResourceVersion() == b.GetResourceVersion()
	})
	return current, nil
}

// readView fails unless every list is complete: a planner takes what is not listed for gone.
func readView(ctx context.Context, from client.Reader, key client.ObjectKey) (*view, error) {
	v := &view{key: key, objects: map[fleet.Ref]client.Object{}}
	var pool v1alpha1.Pool
	if err := from.Get(ctx, key, &pool); err == nil {
		v.pool = &pool
		v.add(fleet.KindPool, v.pool)
	} else if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the pool: %w", err)
	}
	for _, list := range []client.ObjectList{&v.clusters, &v.claims, &v.budgets} {
		err := from.List(ctx, list, client.InNamespace(key.Namespace), client.MatchingFields{poolField: key.Name})
		if err != nil {
			return nil, fmt.Errorf("reading the pool's %T: %w", list, err)
		}
	}
	for i := range v.clusters.Items {
		v.add(fleet.KindCluster, &v.clusters.Items[i])
	}
	for i := range v.claims.Items {
		v.add(fleet.KindClaim, &v.claims.Items[i])
	}
	for i := range v.budgets.Items {
		v.add(fleet.KindBudget, &v.budgets.Items[i])
	}
	return v, nil
}

func (v *view) add(kind fleet.Kind, object client.Object) {
	v.objects[fleet.Ref{Kind: kind, Key: link(object, object.GetName())}] = object
}
