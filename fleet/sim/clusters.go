package sim

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

func (s *Simulator) tendCluster(c *fleet.Cluster) {
	s.ledger.countCluster(s.now, c)
	switch {
	case c.Deleting():
		s.deprovision(c)
	case !c.Installed && c.InstallStopped:
		s.rest(c.Ref())
	case !c.Installed:
		s.install(c)
	case c.Power == fleet.Hibernating:
		s.hibernate(c)
	case c.ObservedPower != fleet.Running:
		s.resume(c)
	default:
		s.rest(c.Ref())
		s.serve(c.Claim)
	}
}

func (s *Simulator) install(c *fleet.Cluster) {
	if !s.entering(c, starting) {
		return
	}
	failure, takes := s.attempt(c.Pool, c.Version, s.config.Install.draw(s.installs))
	if unlucky := s.failures.Float64() < float64(s.config.InstallFailures); unlucky && failure == nil {
		failure, takes = &fleet.Failure{Class: fleet.FailureOther}, max(takes, shortestFailure)
	}
	pool, slot := c.Pool, fleet.Ref{Kind: fleet.KindSlot, Key: fleet.Key{Namespace: c.Pool.Namespace, Name: c.Slot}}
	s.begin(c, starting, takes, func(ref fleet.Ref) {
		outcome := fleet.SlotSucceeded
		if failure == nil {
			edit(s, ref, s.finishInstall)
			delete(s.futile, pool)
		} else {
			outcome, failure.At = fleet.SlotFailed, s.clock()
			edit(s, ref, func(c *fleet.Cluster) { c.InstallStopped, c.Failure = true, failure })
			s.ledger.countFailure(s.now, pool)
			s.checkFutility(pool)
		}
		edit(s, slot, func(slot *fleet.Slot) { slot.Outcome, slot.UsedAt = outcome, s.clock() })
	})
}

func (s *Simulator) finishInstall(c *fleet.Cluster) {
	c.Installed, c.InstalledAt, c.Failure = true, s.clock(), nil
	c.ObservedPower, c.RunningSince = fleet.Running, s.clock()
}

func (s *Simulator) hibernate(c *fleet.Cluster) {
	s.rest(c.Ref())
	if c.ObservedPower != fleet.Hibernating {
		edit(s, c.Ref(), func(c *fleet.Cluster) {
			c.ObservedPower, c.RunningSince, c.ResumingSince = fleet.Hibernating, time.Time{}, time.Time{}
		})
	}
}

func (s *Simulator) resume(c *fleet.Cluster) {
	if !s.entering(c, waking) {
		return
	}
	s.begin(c, waking, s.config.Resume.draw(s.resumes), func(ref fleet.Ref) {
		edit(s, ref, func(c *fleet.Cluster) { c.ObservedPower, c.RunningSince = fleet.Running, s.clock() })
	})
	if c.ObservedPower == fleet.Hibernating {
		edit(s, c.Ref(), func(c *fleet.Cluster) { c.ObservedPower, c.ResumingSince = "", s.clock() })
	}
}

func (s *Simulator) deprovision(c *fleet.Cluster) {
	if !s.entering(c, leaving) {
		return
	}
	pool := poolRef(c.Pool)
	s.begin(c, leaving, s.config.Deprovision.draw(s.deprovisions), func(ref fleet.Ref) {
		s.remove(ref)
		s.touched = append(s.touched, pool)
	})
}

func (s *Simulator) tendPool(p *fleet.Pool) {
	key := p.Key()
	s.ledger.account(key)
	if p.Deleting() && !slices.ContainsFunc(s.store.Peek().Clusters, func(c fleet.Cluster) bool { return c.Pool == key }) {
		s.remove(p.Ref())
	}
}
