package e2e

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

// No length of silence proves that a controller has nothing to write, as it may
// only be slow. So the tests make it plan, and wait until it has.

// spy is a replica's client. It notes each reconcile, by the Get of a pool with which one begins.
type spy struct {
	client.Client
	mu    sync.Mutex
	pools []*v1alpha1.Pool
}

func (s *spy) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	err := s.Client.Get(ctx, key, object, options...)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pools = append(s.pools, object.(*v1alpha1.Pool).DeepCopy())
	return err
}

// reconciles returns, for each one begun so far, the pool that it found in the cache.
func (s *spy) reconciles() []*v1alpha1.Pool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pools)
}

// nudge is an annotation that means nothing, and changes to bring a reconcile.
const nudge = "e2e.example.com/nudge"

// replan returns once the leader has planned every pool on an up-to-date cache,
// and sent those plans: a pool's second reconcile begins only after its first has ended.
func (e *env) replan(r *replica) {
	e.t.Helper()
	w := e.waitFor("the leader's cache to catch up", func(w world) error {
		return unless(r.leads() && w.equals(e.list(r.manager.GetCache())) && w.equals(e.list(api.Client)))
	})
	for range 2 {
		mark := rand.Text()
		for _, pool := range w.pools {
			pool = pool.DeepCopy()
			e.edit(pool, func() { pool.Annotations = map[string]string{nudge: mark} })
		}
		e.waitFor("a reconcile of each pool", func(world) error {
			begun := map[string]bool{}
			for _, pool := range r.reconciles() {
				if pool.Annotations[nudge] == mark {
					begun[pool.Name] = true
				}
			}
			return unless(len(begun) == len(w.pools))
		})
	}
}

// waitUntilIdle returns once the leader has planned every pool and written nothing.
func (e *env) waitUntilIdle(r *replica) {
	e.t.Helper()
	e.waitFor("the controller to stop writing", func(world) error {
		before := len(r.planned())
		e.replan(r)
		return unless(len(r.planned()) == before)
	})
}

// requireNoWritesAtRest has a settled fleet planned again, by its leader and then
// by a new one, and expects the watch to show nothing but the nudges.
func (e *env) requireNoWritesAtRest(leader *replica) {
	e.t.Helper()
	e.waitUntilIdle(leader)
	pools := len(e.waitUntilSettled().pools)
	changes, writes := len(e.history.inOrder()), len(leader.planned())

	e.replan(leader)
	e.retire(leader)
	successor := e.startController()
	e.replan(successor)
	successor.stop()

	e.catchUp()
	require.Len(e.t, e.history.inOrder()[changes:], 2*2*pools)
	// A watch does not show the writes that are refused or change nothing.
	require.Empty(e.t, leader.planned()[writes:])
	require.Empty(e.t, successor.sent())
}
