package e2e

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	toolswatch "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

// change is one write that the API server accepted.
type change struct {
	kind   watch.EventType
	object client.Object
}

// revision orders the changes of all kinds, which one etcd numbers in one sequence.
func (c change) revision() int {
	n, _ := strconv.Atoi(c.object.GetResourceVersion())
	return n
}

// history records every change to pools, clusters, claims and budgets.
type history struct {
	mu      sync.Mutex
	changes []change
	latest  world
	changed time.Time
}

// record watches a namespace that is still empty.
func record(t *testing.T, c client.WithWatch, namespace string) *history {
	h := &history{latest: newWorld()}
	// The watches outlive t.Context, as the judge still reads them during cleanup.
	ctx, cancel := context.WithCancel(context.Background())
	var watches sync.WaitGroup
	t.Cleanup(func() { cancel(); watches.Wait() })
	for _, list := range allLists() {
		require.NoError(t, c.List(ctx, list, client.InNamespace(namespace)))
		w, err := toolswatch.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &toolscache.ListWatch{
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				return c.Watch(ctx, list, &client.ListOptions{Namespace: namespace, Raw: &options})
			},
		})
		require.NoError(t, err)
		watches.Go(func() {
			for event := range w.ResultChan() {
				if object, ok := event.Object.(client.Object); ok {
					h.add(change{event.Type, object})
				} else if ctx.Err() == nil {
					t.Errorf("the watch on %T broke: %v", list, event.Object)
				}
			}
		})
	}
	return h
}

func allLists() []client.ObjectList {
	return []client.ObjectList{&v1alpha1.PoolList{}, &v1alpha1.ClusterList{}, &v1alpha1.ClaimList{}, &v1alpha1.BudgetList{}}
}

func (h *history) add(c change) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.changes = append(h.changes, c)
	h.latest.apply(c)
	h.changed = time.Now()
}

// stillFor returns the time since the last change.
func (h *history) stillFor() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.changed)
}

// now returns the objects as the watches last showed them.
func (h *history) now() world {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.latest.clone()
}

// inOrder returns the changes so far, in the order in which they were stored.
func (h *history) inOrder() []change {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(h.changes), func(a, b change) int {
		return cmp.Compare(a.revision(), b.revision())
	})
}
