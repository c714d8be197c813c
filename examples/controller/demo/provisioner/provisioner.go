// Package provisioner pretends to build clusters. It only moves Cluster objects
// through install, sleep, wake, failure and teardown, and stands in for whatever
// builds yours.
package provisioner

import (
	"context"
	"math/rand/v2"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

const finalizer = "fleet.example.com/demo-teardown"

// Demo is a pretend provisioner. With zero settings it works at once and never fails.
type Demo struct {
	// Install, Power and Teardown are how long it takes to build a cluster, to
	// stop or wake it, and to remove it.
	Install, Power, Teardown time.Duration
	// FailureRate is the share of installs that fail, from 0 to 1.
	FailureRate float64

	client client.Client
}

// SetupWithManager makes mgr run the provisioner.
func (d Demo) SetupWithManager(mgr ctrl.Manager) error {
	d.client = mgr.GetClient()
	return ctrl.NewControllerManagedBy(mgr).Named("demo-provisioner").For(&v1alpha1.Cluster{}).
		WithOptions(controller.Options{MaxConcurrentReconciles: 4}).Complete(d)
}

// Reconcile takes a cluster one step further, once that step's time is up.
func (d Demo) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var c v1alpha1.Cluster
	if err := d.client.Get(ctx, req.NamespacedName, &c); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if wait := time.Until(d.busyUntil(&c)); wait > 0 {
		return ctrl.Result{RequeueAfter: wait}, nil
	}
	err := d.step(ctx, &c)
	if apierrors.IsConflict(err) {
		return ctrl.Result{}, nil // The change that won brings another reconcile.
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

func (d Demo) busyUntil(c *v1alpha1.Cluster) time.Time {
	switch state := c.Status.State; {
	case c.DeletionTimestamp != nil:
		return c.DeletionTimestamp.Add(d.Teardown)
	case state == v1alpha1.Installing:
		return c.Status.Since.Add(d.Install)
	case state == v1alpha1.Stopping || state == v1alpha1.Resuming:
		return c.Status.Since.Add(d.Power)
	default:
		return time.Time{}
	}
}

func (d Demo) step(ctx context.Context, c *v1alpha1.Cluster) error {
	if c.DeletionTimestamp != nil {
		controllerutil.RemoveFinalizer(c, finalizer)
		return d.client.Update(ctx, c)
	}
	if controllerutil.AddFinalizer(c, finalizer) {
		return d.client.Update(ctx, c)
	}
	next := d.nextState(c)
	if next == c.Status.State {
		return nil
	}
	if next == v1alpha1.Failed {
		c.Status.Message = "InsufficientInstanceCapacity: the pretend cloud is full"
	} else if c.Status.State == v1alpha1.Installing {
		c.Status.InstalledAt = metav1.Now()
	}
	c.Status.State, c.Status.Since = next, metav1.Now()
	return d.client.Status().Update(ctx, c)
}

func (d Demo) nextState(c *v1alpha1.Cluster) v1alpha1.State {
	switch state := c.Status.State; {
	case state == "":
		return v1alpha1.Installing
	case state == v1alpha1.Installing && rand.Float64() < d.FailureRate:
		return v1alpha1.Failed
	case state == v1alpha1.Installing:
		return c.Spec.Power
	case state == v1alpha1.Running && c.Spec.Power == v1alpha1.Hibernating:
		return v1alpha1.Stopping
	case state == v1alpha1.Stopping:
		return v1alpha1.Hibernating
	case state == v1alpha1.Hibernating && c.Spec.Power == v1alpha1.Running:
		return v1alpha1.Resuming
	case state == v1alpha1.Resuming:
		return v1alpha1.Running
	default:
		return state
	}
}
