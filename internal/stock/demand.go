package stock

import (
	"cmp"
	"math"
)

// placeDemand makes each waiting claim count in exactly one pool, and keeps what
// an invalid claim may need from being deleted as surplus.
func (s *Survey) placeDemand() {
	s.allowForInvalidClaims()
	for _, c := range s.Waiting {
		pool := cmp.Or(s.firstServing(c, (*Pool).hasOneToWake), s.firstServing(c, (*Pool).hasHeadroom), s.firstServing(c, (*Pool).Serves))
		pool.Waiting = append(pool.Waiting, c)
	}
}

// allowForInvalidClaims takes one that names no pool as asking any in its namespace.
func (s *Survey) allowForInvalidClaims() {
	var aimless map[string]int
	for i := range s.Claims {
		switch c := &s.Claims[i]; {
		case c.Standing != Invalid || c.Deleting():
		case c.Target != nil && c.Target.Class.Installed():
			c.Target.MoveTo(Promised)
		case c.Cluster.Name != "":
		case c.Pool.Name == "":
			if aimless == nil {
				aimless = make(map[string]int)
			}
			aimless[c.Namespace]++
		case s.FindPool(c.Pool) != nil:
			s.FindPool(c.Pool).UnreadableClaims++
		}
	}
	for i := range s.Pools {
		s.Pools[i].UnreadableClaims += aimless[s.Pools[i].Namespace]
	}
}

func (s *Survey) firstServing(c *Claim, suits func(*Pool) bool) *Pool {
	for pool := range s.PoolsOf(c) {
		if pool.Serves() && suits(pool) {
			return pool
		}
	}
	return nil
}

// hasOneToWake stays true through a plan, which deletes no cluster that a claim awaits.
func (p *Pool) hasOneToWake() bool { return p.counts[Ready]+p.counts[Standby] > len(p.Waiting) }

// hasHeadroom counts only what claims take. Stock and deletions change within a
// plan, and demand must not move from pool to pool with them.
func (p *Pool) hasHeadroom() bool {
	limit := math.MaxInt
	if p.MaxSize != nil {
		limit = *p.MaxSize
	}
	if len(p.Inventory) > 0 {
		limit = min(limit, len(p.Inventory))
	}
	return !p.Frozen() && limit > p.counts[Claimed]+p.counts[Promised]+len(p.Waiting)
}
