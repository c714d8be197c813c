package stock

import "math"

// placeDemand makes each waiting claim count in exactly one pool, and keeps what
// an invalid claim may need from being deleted as surplus.
func (s *Survey) placeDemand() {
	for i := range s.Claims {
		if c := &s.Claims[i]; c.Standing == Invalid && !c.Deleting() {
			s.allowFor(c)
		}
	}
	for _, c := range s.Waiting {
		pool := s.firstWithHeadroom(c)
		pool.Waiting = append(pool.Waiting, c)
	}
}

func (s *Survey) allowFor(invalid *Claim) {
	switch pool := s.FindPool(invalid.Pool); {
	case invalid.Target != nil && invalid.Target.Class.Installed():
		invalid.Target.MoveTo(Promised)
	case invalid.Cluster.Name == "" && pool != nil:
		pool.UnreadableClaims++
	}
}

// firstWithHeadroom picks the first of a claim's pools that could hold a cluster
// for it or, if all are full, the first that serves.
func (s *Survey) firstWithHeadroom(c *Claim) *Pool {
	var first *Pool
	for pool := range s.PoolsOf(c) {
		if !pool.Serves() {
			continue
		}
		if pool.headroom() > 0 {
			return pool
		}
		if first == nil {
			first = pool
		}
	}
	return first
}

// headroom counts only what claims take. Stock and deletions change within a
// plan, and demand must not move from pool to pool with them.
func (p *Pool) headroom() int {
	limit := math.MaxInt
	if p.MaxSize != nil {
		limit = *p.MaxSize
	}
	if len(p.Inventory) > 0 {
		limit = min(limit, len(p.Inventory))
	}
	return limit - p.counts[Claimed] - p.counts[Promised] - len(p.Waiting)
}
