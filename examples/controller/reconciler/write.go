package reconciler

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
	"github.com/fleetplan/fleetplan/fleet"
)

// write sends one action as one conditional request. object is the view's copy,
// which is kept up to date for the plan's later actions on it.
func (r *reconciler) write(ctx context.Context, a fleet.Action, object client.Object, now time.Time) (revision fleet.Revision, err error) {
	switch a.Kind {
	case fleet.Create:
		// The view lacks the new cluster, so its later actions are left to the next plan.
		err = r.client.Create(ctx, newCluster(a))
	case fleet.Delete:
		// The client does not return the revision that a delete leaves.
		err = r.client.Delete(ctx, object, client.Preconditions{
			UID: new(types.UID(a.UID)), ResourceVersion: new(string(a.Revision)),
		})
	default:
		err = r.patch(ctx, a, object, now)
		revision = fleet.Revision(object.GetResourceVersion())
	}
	if isRefusal(err) {
		err = fmt.Errorf("%w: %w", fleet.ErrRefused, err)
	}
	countWrite(a, err)
	if err != nil {
		return "", err
	}
	ctrl.LoggerFrom(ctx).V(1).Info("Wrote", "action", a.String())
	return revision, nil
}

// isRefusal reports whether the server's answer proves that nothing was written.
// After a time-out, a server error or no answer at all, the write may still land.
func isRefusal(err error) bool {
	var answer apierrors.APIStatus
	if !errors.As(err, &answer) {
		return false
	}
	code := answer.Status().Code
	return code >= http.StatusBadRequest && code < http.StatusInternalServerError && code != http.StatusRequestTimeout
}

func newCluster(a fleet.Action) *v1alpha1.Cluster {
	return &v1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.Object.Namespace, Name: a.Object.Name},
		Spec:       v1alpha1.ClusterSpec{Pool: a.Pool.Name, Version: a.Version, Power: v1alpha1.State(a.Power)},
	}
}

// patch is sent even when it changes nothing, for the server to check the revision.
func (r *reconciler) patch(ctx context.Context, a fleet.Action, object client.Object, now time.Time) error {
	patch := conditionalPatch(object)
	switch a.Kind {
	case fleet.Assign:
		object.(*v1alpha1.Claim).Spec.Cluster = a.Cluster.Name
		controllerutil.AddFinalizer(object, v1alpha1.Finalizer)
	case fleet.Unassign:
		object.(*v1alpha1.Claim).Spec.Cluster = ""
	case fleet.Bind:
		spec := &object.(*v1alpha1.Cluster).Spec
		spec.Claim, spec.ClaimedAt = a.Claim.Name, metav1.NewTime(now)
	case fleet.Release:
		object.(*v1alpha1.Cluster).Spec.Released = true
	case fleet.SetPower:
		object.(*v1alpha1.Cluster).Spec.Power = v1alpha1.State(a.Power)
	case fleet.Finalize:
		controllerutil.RemoveFinalizer(object, v1alpha1.Finalizer)
	default:
		if err := editStatus(a, object); err != nil {
			return err
		}
		return r.client.Status().Patch(ctx, object, patch)
	}
	return r.client.Patch(ctx, object, patch)
}

func editStatus(a fleet.Action, object client.Object) error {
	pool, isPool := object.(*v1alpha1.Pool)
	claim, isClaim := object.(*v1alpha1.Claim)
	switch {
	case a.Kind == fleet.Remember && isPool:
		pool.Status.Memory = string(a.Memory)
	case a.Kind == fleet.SetCounts && isPool:
		pool.Status.Size, pool.Status.Standby, pool.Status.Ready = int32(a.Counts.Size), int32(a.Counts.Standby), int32(a.Counts.Ready)
	case a.Kind == fleet.SetCondition && isPool:
		storeCondition(&pool.Status.Conditions, a.Condition)
	case a.Kind == fleet.SetCondition && isClaim:
		storeCondition(&claim.Status.Conditions, a.Condition)
	default:
		return fmt.Errorf("%w: this controller has nowhere to store it", fleet.ErrRefused)
	}
	return nil
}

// storeCondition stores c verbatim. meta.SetStatusCondition would keep the old
// time when the status stays, and planners use that time as a clock.
func storeCondition(conditions *[]metav1.Condition, c fleet.Condition) {
	stored := metav1.Condition{
		Type: string(c.Type), Status: metav1.ConditionStatus(c.Status),
		Reason: c.Reason, Message: c.Message, LastTransitionTime: metav1.NewTime(c.LastTransitionTime),
	}
	if old := meta.FindStatusCondition(*conditions, stored.Type); old != nil {
		*old = stored
	} else {
		*conditions = append(*conditions, stored)
	}
}

// conditionalPatch holds the edits that follow it, and is refused unless the
// object still has its present revision. No other UID can have that revision.
func conditionalPatch(object client.Object) client.Patch {
	return client.MergeFromWithOptions(object.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
}

// lacksPoolFinalizer reports whether the pool, if deleted now, would vanish before it had drained.
func (v *view) lacksPoolFinalizer() bool {
	return v.pool != nil && v.pool.DeletionTimestamp == nil && !controllerutil.ContainsFinalizer(v.pool, v1alpha1.Finalizer)
}

func (r *reconciler) addPoolFinalizer(ctx context.Context, pool *v1alpha1.Pool) error {
	patch := conditionalPatch(pool)
	controllerutil.AddFinalizer(pool, v1alpha1.Finalizer)
	return r.client.Patch(ctx, pool, patch)
}
