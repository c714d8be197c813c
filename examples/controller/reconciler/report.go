package reconciler

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/fleetplan/fleetplan/fleet"
)

var (
	holdsGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "fleetplan_holds", Help: "Actions that the pool's latest plan held back.",
	}, []string{"namespace", "pool", "action", "reason"})
	problemsGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "fleetplan_problems", Help: "Faults that the pool's latest plan found in its input.",
	}, []string{"namespace", "pool"})
	writesCounter = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "fleetplan_writes_total", Help: "Actions sent, by whether they were done, refused, or left unknown.",
	}, []string{"action", "outcome"})
)

// notice identifies a hold or a problem from one plan to the next, whatever its figures.
type notice struct {
	object                      fleet.Ref
	kind, reason, action, field string
}

// report turns holds and problems into metrics, and the new ones into events. An
// event is a write, so one that lasts is not repeated.
func (r *reconciler) report(plan fleet.Plan, seen *view, state *poolState) {
	current := map[notice]bool{}
	announce := func(n notice, text string) {
		if object := seen.objects[n.object]; object != nil && !state.announced[n] {
			r.events.Eventf(object, nil, n.kind, n.reason, n.action, "%.1000s", text)
		}
		current[n] = true
	}

	pool := seen.key
	holdsGauge.DeletePartialMatch(labelsOf(pool))
	for _, h := range plan.Holds {
		action, reason := string(h.Wanted), string(h.Reason.Code)
		holdsGauge.WithLabelValues(pool.Namespace, pool.Name, action, reason).Add(float64(max(h.Count, 1)))
		if h.Reason.Code != fleet.ReasonWritePending { // routine, and over in a moment
			announce(notice{object: h.Object, kind: corev1.EventTypeNormal, reason: reason, action: action}, "Held back: "+h.String())
		}
	}
	problemsGauge.With(labelsOf(pool)).Set(float64(len(plan.Problems)))
	for _, p := range plan.Problems {
		announce(notice{object: p.Object, kind: corev1.EventTypeWarning, reason: "Problem", action: "Plan", field: p.Field}, p.String())
	}
	state.announced = current
}

func countWrite(a fleet.Action, err error) {
	outcome := "unknown"
	switch {
	case err == nil:
		outcome = "done"
	case errors.Is(err, fleet.ErrRefused):
		outcome = "refused"
	}
	writesCounter.WithLabelValues(string(a.Kind), outcome).Inc()
}

func forgetMetrics(pool client.ObjectKey) {
	holdsGauge.DeletePartialMatch(labelsOf(pool))
	problemsGauge.Delete(labelsOf(pool))
}

func labelsOf(pool client.ObjectKey) prometheus.Labels {
	return prometheus.Labels{"namespace": pool.Namespace, "pool": pool.Name}
}
