package view

import (
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// Stock is the pools, clusters and claims of a snapshot, linked and classified. It
// has all that are in scope, and all that bear on those. Each list is in the order of
// the snapshot's, which no result may depend on.
type Stock struct {
	Pools    []Pool
	Clusters []Cluster
	Claims   []Claim
	// Timed has the clusters with a sleep timer.
	Timed []*Cluster
	// Unlinked has the live claims that have no whole link, oldest first.
	Unlinked []*Claim
	// Waiting has those of them that wait for a cluster, in the order of service.
	Waiting []*Claim
	// WaitingChanges is when time alone may next change which claims wait, or on which pool. Zero is never.
	WaitingChanges time.Time

	pools  Index[fleet.Pool, *fleet.Pool]
	claims Index[fleet.Claim, *fleet.Claim]
}

// Tenure says how long a claim with a whole link holds its cluster.
type Tenure uint8

const (
	// UntilDeleted is for a planner that does not delete the claim, and so cannot
	// know that it was not extended.
	UntilDeleted Tenure = iota
	// UntilExpired is for the one that does.
	UntilExpired
)

// Stock links and classifies the pools, clusters and claims, and reports the invalid objects that are in scope.
func (v *View) Stock(tenure Tenure) Stock {
	lists := v.stockLists()
	s := Stock{pools: lists.pools, claims: lists.claims}
	s.readPools(v)
	s.readClusters(v, &lists.clusters)
	leaving := s.readClaims(v, &lists.clusters, tenure)
	s.releaseWith(leaving, tenure, v.Now)
	s.resolveLinks(v.Now)
	if tenure == UntilExpired && s.releaseOverdue(v.Now) {
		s.releaseWith(leaving, tenure, v.Now)
	}
	s.placeWaitingClaims(v)
	s.findDivertedClaims()
	return s
}

// StockProblems returns the faults for which pools, clusters and claims are set aside.
func StockProblems(s fleet.Snapshot) []fleet.Problem {
	v := Of(s)
	v.Stock(UntilDeleted)
	return v.Problems
}

// FindPool returns the pool that a link names, or nil.
func (s *Stock) FindPool(key fleet.Key) *Pool {
	if i, found := s.pools.Find(key); found {
		return &s.Pools[i]
	}
	return nil
}

// FindClaim returns the claim that a link names, or nil.
func (s *Stock) FindClaim(key fleet.Key) *Claim {
	if i, found := s.claims.Find(key); found {
		return &s.Claims[i]
	}
	return nil
}

func (s *Stock) readPools(v *View) {
	s.Pools = make([]Pool, len(s.pools.items))
	for i := range s.Pools {
		pool := &s.pools.items[i]
		faults := s.pools.Faults(i)
		if faults == nil {
			faults = PoolFaults(pool)
		}
		v.reportFor(pool.Ref(), pool, faults)
		s.Pools[i] = Pool{Pool: pool, Valid: faults == nil, Repeated: s.pools.Repeated(i)}
	}
}

func (s *Stock) readClusters(v *View, listed *clusterIndex) {
	s.findOwners(listed.items)
	var unowned strays
	for i := range s.Clusters {
		c := &s.Clusters[i]
		if clusterIsValid(v, c.Cluster, listed.Faults(i)) {
			c.Class, c.Defect = classify(c.Cluster, c.Settings(), v.Now)
		}
		if c.SleepAfter != nil {
			s.Timed = append(s.Timed, c)
		}
		if c.Owner != nil {
			c.Owner.addListed(v, c)
		} else if isStray(c.Cluster) {
			unowned = unowned.with(c)
		}
	}
	shareOutStrays(s.Pools, unowned)
}

// findOwners gives each cluster its pool, and each pool room for its members.
func (s *Stock) findOwners(listed []fleet.Cluster) {
	s.Clusters = make([]Cluster, len(listed))
	sizes := make([]int, len(s.Pools))
	for i := range listed {
		s.Clusters[i].Cluster = &listed[i]
		if pool, found := s.pools.Find(listed[i].Pool); found {
			s.Clusters[i].Owner = &s.Pools[pool]
			sizes[pool]++
		}
	}
	for i, size := range sizes {
		// The most common change is to add one.
		s.Pools[i].Members = make([]*Cluster, 0, size+1)
	}
}

// noSettings stands for a pool that is missing or invalid. It is only read.
var noSettings fleet.Pool

// Settings returns the cluster's pool, or the zero Pool if that is missing or invalid.
func (c *Cluster) Settings() *fleet.Pool {
	if c.Owner == nil || !c.Owner.Valid {
		return &noSettings
	}
	return c.Owner.Pool
}

func (p *Pool) addListed(v *View, c *Cluster) {
	p.Members = append(p.Members, c)
	p.count(c, 1)
	if c.Class.InStock() && !startingSince(c.Cluster).IsZero() {
		p.Starting = append(p.Starting, c)
	}
	if v.AnyInFlight() {
		p.noteWrite(v.InFlightUntil(c.Ref()))
	}
}

func clusterIsValid(v *View, c *fleet.Cluster, faults []fleet.Fault) bool {
	if faults == nil {
		faults = clusterFaults(c)
	}
	if faults != nil && v.ClusterInScope(c) {
		v.Report(c.Ref(), faults...)
	}
	return faults == nil
}
