package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetplan/fleetplan/examples/controller/api/v1alpha1"
	"github.com/fleetplan/fleetplan/examples/controller/demo/provisioner"
)

// Chaos meets a race only by luck. Each test here stages the one that a duty is there for.

func TestNewLeaderDoesNotPlanOnItsOldCache(t *testing.T) {
	e, leader := running(t)
	pool := e.addPool("p", v1alpha1.PoolSpec{Size: 1, RunningCount: 1})
	e.waitUntilSettled()
	standby := e.startController()
	require.True(t, standby.manager.GetCache().WaitForCacheSync(t.Context()))
	e.list(standby.manager.GetCache()) // Left alone, a standby would not fill its cache of pools.
	standby.frozen.Store(true)
	defer standby.frozen.Store(false)

	e.addClaims(1, v1alpha1.ClaimSpec{Pool: "p"})
	e.waitUntilSettled()
	leader.stop()
	e.edit(pool, func() { pool.Spec.Size = 2 })
	e.retire(leader)

	// Its cache shows a settled pool of one, so only the server can tell it to create.
	e.waitFor("one more cluster", func(w world) error { return unless(len(w.clusters) == 3) })
	standby.frozen.Store(false)
	e.waitUntilSettled()
	require.Equal(t, 1, countOf(standby.sent(), write.creates))
}

func TestOnlyARefusedCreateIsSentAgainAtOnce(t *testing.T) {
	t.Parallel()
	for f, creates := range map[fault]int{conflict: 2, lost: 1, unanswered: 1, retryAfter: 1, late: 1} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			e := newEnv(t).judged()
			controller := e.startReplica(spoilFirstCreate(f), time.Hour)
			e.addPool("p", v1alpha1.PoolSpec{Size: 1})
			e.waitFor("the creates", func(world) error { return unless(countOf(controller.sent(), write.creates) >= creates) })
			e.waitUntilIdle(controller)
			require.Equal(t, creates, countOf(controller.sent(), write.creates))
		})
	}
}

func TestLostCreateIsSentAgainOnceItExpires(t *testing.T) {
	t.Parallel()
	e := newEnv(t).judged()
	e.startReplica(spoilFirstCreate(lost), 3*time.Second)
	e.addPool("p", v1alpha1.PoolSpec{Size: 1})
	e.waitFor("the cluster", func(w world) error { return unless(len(w.clusters) == 1) })
}

func spoilFirstCreate(f fault) *network {
	return &network{choose: func(w write, earlier []write) fault {
		if w.creates() && !slices.ContainsFunc(earlier, write.creates) {
			return f
		}
		return none
	}}
}

// before returns a network that calls interfere just before the first write that matches.
func before(matches func(write) bool, interfere func()) *network {
	var once sync.Once
	return &network{choose: func(w write, _ []write) fault {
		if matches(w) {
			once.Do(interfere)
		}
		return none
	}}
}

func TestClaimExtendedAtTheLastMomentKeepsItsCluster(t *testing.T) {
	t.Parallel()
	e := newEnv(t).judged()
	e.startProvisioner(provisioner.Demo{})
	e.addPool("p", v1alpha1.PoolSpec{})
	claim := e.addClaims(1, v1alpha1.ClaimSpec{Pool: "p", Lifetime: lasting(time.Second)})[0]
	deletes := func(w write) bool { return w.method == http.MethodDelete && strings.Contains(w.path, "/claims/") }
	controller := e.startReplica(before(deletes, func() { e.edit(claim, func() { claim.Spec.Lifetime = lasting(time.Hour) }) }), 0)

	e.waitFor("the claim's expiry", func(world) error { return unless(slices.ContainsFunc(controller.sent(), deletes)) })
	e.waitUntilIdle(controller)
	require.Len(t, e.waitUntilSettled().claims, 1)
}

func TestPoolShrunkAtTheLastMomentGetsNoClusters(t *testing.T) {
	t.Parallel()
	e := newEnv(t).judged()
	pool := e.addPool("p", v1alpha1.PoolSpec{Size: 3})
	// The first write to the status is the Remember that comes before creates. It changes nothing.
	remembers := func(w write) bool { return strings.HasSuffix(w.path, "/pools/p/status") }
	controller := e.startReplica(before(remembers, func() { e.edit(pool, func() { pool.Spec.Size = 0 }) }), 0)

	e.waitFor("a plan", func(world) error { return unless(slices.ContainsFunc(controller.sent(), remembers)) })
	e.waitUntilIdle(controller)
	require.Zero(t, countOf(controller.sent(), write.creates))
}
