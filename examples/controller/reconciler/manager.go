package reconciler

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
	"github.com/fleetplan/fleetplan/fleet"
)

// +kubebuilder:rbac:groups=fleet.example.com,resources=pools;clusters;claims;budgets,verbs=get;list;watch
// +kubebuilder:rbac:groups=fleet.example.com,resources=pools;pools/status;claims/status,verbs=patch
// +kubebuilder:rbac:groups=fleet.example.com,resources=clusters,verbs=create;patch;delete
// +kubebuilder:rbac:groups=fleet.example.com,resources=claims,verbs=patch;delete
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="";events.k8s.io,resources=events,verbs=create;patch

// Lease is the name of the lease that replicas compete for.
const Lease = "fleetplan-controller"

// Options configure [NewManager].
type Options struct {
	// Manager goes to controller-runtime. Leader election is always on, as each
	// limit needs one writer, so it must have a LeaderElectionNamespace.
	Manager ctrl.Options
	// PendingFor is how long a write may take to land and show in the cache before
	// it is taken as lost. Zero means [fleet.PendingFor].
	PendingFor time.Duration
}

// NewManager returns a manager that, once started and elected, reconciles pools.
func NewManager(ctx context.Context, config *rest.Config, options Options) (ctrl.Manager, error) {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return noResend{next} })
	options.Manager.LeaderElection, options.Manager.LeaderElectionID = true, Lease
	options.Manager.Scheme = runtime.NewScheme()
	if err := v1alpha1.AddToScheme(options.Manager.Scheme); err != nil {
		return nil, err
	}
	mgr, err := ctrl.NewManager(config, options.Manager)
	if err != nil {
		return nil, err
	}

	builder := ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Pool{}).WithOptions(controller.Options{
		MaxConcurrentReconciles: 4,
		// A reconcile that fails loses its WakeAt, so it must come again soon.
		RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 10*time.Second),
	})
	for _, kind := range []client.Object{&v1alpha1.Cluster{}, &v1alpha1.Claim{}, &v1alpha1.Budget{}} {
		index := func(o client.Object) []string { return []string{poolOf(o)} }
		if err := mgr.GetFieldIndexer().IndexField(ctx, kind, poolField, index); err != nil {
			return nil, fmt.Errorf("indexing %T (are the CRDs installed?): %w", kind, err)
		}
		builder.Watches(kind, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, o client.Object) []ctrl.Request {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: o.GetNamespace(), Name: poolOf(o)}}}
		}))
	}
	return mgr, builder.Complete(&reconciler{
		client:     mgr.GetClient(),
		uncached:   mgr.GetAPIReader(),
		events:     mgr.GetEventRecorder("fleet.example.com/pool"),
		pendingFor: cmp.Or(options.PendingFor, fleet.PendingFor),
		states:     map[client.ObjectKey]*poolState{},
	})
}

func poolOf(object client.Object) string {
	switch o := object.(type) {
	case *v1alpha1.Cluster:
		return o.Spec.Pool
	case *v1alpha1.Claim:
		return o.Spec.Pool
	case *v1alpha1.Budget:
		return o.Spec.Pool
	default:
		return ""
	}
}

// noResend stops client-go from sending a write again after a server error. If
// the first had landed, the second would be a conflict and pass for a refusal.
type noResend struct{ next http.RoundTripper }

func (t noResend) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err == nil && req.Method != http.MethodGet && resp.StatusCode >= http.StatusInternalServerError {
		resp.Header.Del("Retry-After")
	}
	return resp, err
}
