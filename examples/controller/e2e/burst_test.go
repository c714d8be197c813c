package e2e

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
	"github.com/fleetplan/fleetplan/examples/controller/demo/provisioner"
)

// The burst tests give the figures in docs/embedding.md.

// stocked returns a settled pool of 10 with 5 running, and the provisioner that filled it.
func stocked(t *testing.T) (e *env, stopProvisioner func()) {
	t.Parallel()
	e = newEnv(t).judged()
	stopProvisioner = e.startProvisioner(provisioner.Demo{Install: 2 * time.Second, Power: time.Second})
	controller := e.startController()
	e.addPool("p", v1alpha1.PoolSpec{Size: 10, RunningCount: 5})
	e.waitUntilSettled()
	e.waitUntilIdle(controller)
	e.retire(controller)
	return e, stopProvisioner
}

func TestBurstSeenAtOnceIsOnePlan(t *testing.T) {
	e, stopProvisioner := stocked(t)
	stopProvisioner()
	e.addClaims(20, v1alpha1.ClaimSpec{Pool: "p"})

	controller := e.startController()
	e.waitFor("the first reconcile to end", func(world) error { return unless(len(controller.reconciles()) > 1) })
	e.waitUntilIdle(controller)
	writes := controller.planned()
	first := slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return w.reconcile != writes[0].reconcile })
	require.Equal(t, 5, countOf(first, write.binds))
	require.Equal(t, 20, countOf(first, write.creates))
	require.Len(t, e.list(api.Client).clusters, 30)
	t.Logf("the first reconcile sent %d writes, and later ones %d: %v", len(first), len(writes)-len(first), tally(controller.sent()))
}

func TestBurstArrivingOneByOne(t *testing.T) {
	e, _ := stocked(t)
	controller := e.startController()
	e.waitUntilIdle(controller)
	before := len(controller.reconciles())
	e.addClaims(20, v1alpha1.ClaimSpec{Pool: "p"})
	e.waitUntilSettled()

	writes, writers := controller.planned(), map[types.UID]bool{}
	for _, w := range writes {
		writers[w.reconcile] = true
	}
	require.Equal(t, 20, countOf(writes, write.creates))
	t.Logf("%d of %d reconciles sent %d writes: %v", len(writers), len(controller.reconciles())-before, len(writes), tally(controller.sent()))
}

func countOf(writes []write, test func(write) bool) (n int) {
	for _, w := range writes {
		if test(w) {
			n++
		}
	}
	return n
}

// tally counts writes by method and resource, as in "PATCH claims/status".
func tally(writes []write) map[string]int {
	counts := map[string]int{}
	for _, w := range writes {
		_, rest, _ := strings.Cut(w.path, "/namespaces/")
		resource := strings.Split(rest, "/")[1]
		if path.Base(rest) == "status" {
			resource += "/status"
		}
		counts[w.method+" "+resource]++
	}
	return counts
}
