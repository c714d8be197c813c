package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
)

// scene is a settled pool of one, with a second cluster that a claim holds. No controller runs.
type scene struct {
	*env
	pool        *v1alpha1.Pool
	stock, held *v1alpha1.Cluster
	claim       *v1alpha1.Claim
}

func newScene(t *testing.T) scene {
	e := newEnv(t)
	s := scene{env: e, pool: e.addPool("p", v1alpha1.PoolSpec{Size: 1, RunningCount: 1, MaxSize: new(int32(4)), MaxConcurrent: new(int32(1))})}
	s.pool.Status = v1alpha1.PoolStatus{Size: 1, Ready: 1}
	e.updateStatus(s.pool)
	s.stock, s.held = s.addInstalled("stock"), s.addInstalled("held")
	s.claim = s.addAssigned("first", "held", v1alpha1.Finalizer)
	e.edit(s.held, func() { s.held.Spec.Claim = "first" })
	s.tellServed(s.claim)
	e.waitUntilSettled()
	return s
}

func (s scene) addCluster(name string) *v1alpha1.Cluster {
	c := &v1alpha1.Cluster{ObjectMeta: s.named(name), Spec: v1alpha1.ClusterSpec{Pool: "p", Power: v1alpha1.Running}}
	s.create(c)
	return c
}

func (s scene) addInstalled(name string) *v1alpha1.Cluster {
	c := s.addCluster(name)
	c.Status = v1alpha1.ClusterStatus{State: v1alpha1.Running, InstalledAt: metav1.Now()}
	s.updateStatus(c)
	return c
}

func (s scene) addAssigned(name, cluster string, finalizers ...string) *v1alpha1.Claim {
	claim := &v1alpha1.Claim{ObjectMeta: s.named(name), Spec: v1alpha1.ClaimSpec{Pool: "p", Cluster: cluster}}
	claim.Finalizers = finalizers
	s.create(claim)
	return claim
}

func (s scene) tellServed(claim *v1alpha1.Claim) {
	claim.Status.Conditions = []metav1.Condition{
		{Type: "Pending", Status: "False", Reason: "Told", LastTransitionTime: metav1.Now()},
		{Type: "ClusterRunning", Status: "True", Reason: "Told", LastTransitionTime: metav1.Now()},
	}
	s.updateStatus(claim)
}

// The other tests are worth no more than their judge, so break each of its rules on the real server.
func TestJudgeSeesEachMisdeed(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		misdeed func(scene)
		want    rule
	}{
		"rebind":       {func(s scene) { s.edit(s.held, func() { s.held.Spec.Claim = "second" }) }, boundTwice},
		"share":        {func(s scene) { s.tellServed(s.addAssigned("second", "held", v1alpha1.Finalizer)) }, boundTwice},
		"serve twice":  {func(s scene) { s.edit(s.stock, func() { s.stock.Spec.Claim = "first" }) }, servedTwice},
		"delete held":  {func(s scene) { s.delete(s.held) }, heldDeleted},
		"release held": {func(s scene) { s.edit(s.held, func() { s.held.Spec.Released = true }) }, heldDeleted},
		"grow":         {func(s scene) { s.addInstalled("a"); s.addInstalled("b"); s.addInstalled("c") }, overMaxSize},
		"rush":         {func(s scene) { s.addCluster("a"); s.addCluster("b") }, overMaxConcurrent},
		"rush a delete": {func(s scene) {
			s.addCluster("a")
			s.edit(s.stock, func() { s.stock.Finalizers = []string{"example.com/keep"} })
			s.delete(s.stock)
		}, overMaxConcurrent},
		"overspend":    {func(s scene) { s.addBudget("p", intstr.FromInt32(1)); s.delete(s.stock) }, overBudget},
		"reuse a name": {func(s scene) { s.delete(s.stock); s.addCluster("stock") }, nameReused},
		"no finalizer": {func(s scene) { s.addAssigned("second", "stock") }, noFinalizer},
		"drop a pool":  {func(s scene) { s.delete(s.pool) }, poolLeftEarly},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			require.Empty(t, s.violations())
			test.misdeed(s)
			found := s.violations()
			require.Len(t, found, 1)
			require.Equal(t, test.want, found[0].Rule)
		})
	}
}

func TestJudgeSeesALeak(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.delete(s.claim)
	s.edit(s.claim, func() { s.claim.Finalizers = nil })
	s.catchUp()
	require.ErrorContains(t, s.history.now().settled(), "held has leaked")
}
