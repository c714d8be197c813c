package sim

import (
	"cmp"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
)

// claimant is whoever made a claim.
type claimant struct {
	uid     fleet.UID
	pool    fleet.Key
	arrived time.Time
	hold    time.Duration
	// leave deletes the claim: when patience runs out or, once served, the hold.
	leave *timer
}

// awaitArrivals sets a timer for the first of the arrivals, which sets the next.
func (s *Simulator) awaitArrivals(arrivals []Arrival) {
	if len(arrivals) == 0 || !s.config.End.IsZero() && arrivals[0].At.After(s.config.End) {
		return
	}
	s.agenda.add(arrivals[0].At, func() {
		s.arrive(&arrivals[0])
		s.awaitArrivals(arrivals[1:])
	})
}

func (s *Simulator) arrive(a *Arrival) {
	pool := a.Pool
	if pools := s.store.Peek().Pools; pool.IsZero() && len(pools) > 0 {
		pool = pools[0].Key()
	}
	claim := &fleet.Claim{
		Meta: fleet.Meta{Namespace: pool.Namespace, Name: s.newName("claim")},
		Pool: pool, Finalizer: true,
		Priority: a.Priority, Patience: cmp.Or(a.Patience, s.drawPatience()), Fallbacks: a.Fallbacks,
	}
	s.Put(claim)
	s.admit(get[*fleet.Claim](s, fleet.KindClaim, claim.Key()), a.Hold)
}

// drawPatience returns zero only for a claim that waits for ever.
func (s *Simulator) drawPatience() time.Duration {
	if s.config.Patience == (Durations{}) {
		return 0
	}
	return max(s.config.Patience.draw(s.patiences), time.Millisecond)
}

// admit starts a claim's wait. Its hold is drawn now, so that it is the same
// however soon, and in whatever order, claims are served.
func (s *Simulator) admit(c *fleet.Claim, hold *time.Duration) {
	ref := c.Ref()
	s.dismiss(ref.Key)
	who := &claimant{uid: c.UID, pool: c.Pool, arrived: s.now, hold: ptr.Or(hold, s.config.Hold.draw(s.holds))}
	if patience := cmp.Or(c.Patience, s.drawPatience()); patience > 0 {
		who.leave = s.after(patience, func() { s.Delete(ref) })
	}
	s.claimants[ref.Key], s.waiting[ref.Key] = who, who
	s.ledger.startWait(who)
	if len(s.waiting) > s.config.MaxWaiting {
		s.fail(ErrOverloaded, "more than %d claims are waiting, the latest for pool %q", s.config.MaxWaiting, c.Pool)
	}
}

func (s *Simulator) tendClaim(c *fleet.Claim) {
	key := c.Key()
	if c.Deleting() {
		s.dismiss(key)
		if !c.Finalizer {
			s.remove(c.Ref())
		}
		return
	}
	if who := s.claimants[key]; who == nil || who.uid != c.UID {
		s.admit(c, nil)
	}
	s.serve(key)
}

// serve ends a claim's wait if it has a cluster that can be used.
func (s *Simulator) serve(key fleet.Key) {
	who := s.waiting[key]
	if who == nil {
		return
	}
	claim := get[*fleet.Claim](s, fleet.KindClaim, key)
	if claim == nil || claim.UID != who.uid || claim.Deleting() || claim.Cluster.Name == "" {
		return
	}
	c := get[*fleet.Cluster](s, fleet.KindCluster, claim.Cluster)
	if c == nil || c.Claim != key || c.Deleting() || c.Released || c.ObservedPower != fleet.Running {
		return
	}
	delete(s.waiting, key)
	s.ledger.endWait(s.now, who, true)
	who.leave.stop()
	ref := claim.Ref()
	who.leave = s.after(who.hold, func() { s.Delete(ref) })
}

// dismiss forgets a claim's owner, who has given up if still waiting.
func (s *Simulator) dismiss(key fleet.Key) {
	who := s.claimants[key]
	if who == nil {
		return
	}
	if s.waiting[key] != nil {
		s.ledger.endWait(s.now, who, false)
	}
	who.leave.stop()
	delete(s.claimants, key)
	delete(s.waiting, key)
}
