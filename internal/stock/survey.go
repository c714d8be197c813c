// Package stock is what the claim, pool and conditions planners must agree on:
// which pools are valid, the class of each cluster, and where each claim stands.
package stock

import (
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/draft"
	"github.com/fleetplan/fleetplan/internal/lifetime"
	"github.com/fleetplan/fleetplan/internal/roster"
)

// Survey is the pools, clusters and claims of a snapshot, linked and classified.
// Each list is in the order of the snapshot's, which no result may depend on.
type Survey struct {
	Pools    []Pool
	Clusters []Cluster
	Claims   []Claim
	// Timed has the clusters with a sleep timer.
	Timed []*Cluster
	// Unlinked has the live claims that have no whole link, oldest first.
	Unlinked []*Claim
	// Waiting has those of them that wait for a cluster, in the order of service.
	Waiting []*Claim

	pools  roster.Roster[fleet.Pool, *fleet.Pool]
	claims roster.Roster[fleet.Claim, *fleet.Claim]
}

type clusterRoster = roster.Roster[fleet.Cluster, *fleet.Cluster]

// Pool is a pool and what belongs to it.
type Pool struct {
	*fleet.Pool
	// Valid is false for a pool that is set aside. Repeated means that another
	// has its name, so that it is not even known which has the Members.
	Valid, Repeated bool
	// Members are all its clusters, of every class.
	Members []*Cluster
	// Resuming has those of them that have a [ResumeDeadline].
	Resuming []*Cluster
	// Waiting has the claims that count as its demand, in the order of service.
	Waiting []*Claim
	// UnreadableClaims is how many invalid claims may be waiting for it.
	UnreadableClaims int
	// InFlightUntil is when the outstanding writes to its clusters and claims
	// expire, or zero if there are none.
	InFlightUntil time.Time

	counts [classes]int32
}

// Serves reports whether the pool hands clusters over and mends links. A missing pool does not.
func (p *Pool) Serves() bool { return p != nil && p.Valid && !p.Deleting() }

// Frozen reports whether the pool may neither create nor delete until its settings change.
func (p *Pool) Frozen() bool { return p.MaxConcurrent != nil && *p.MaxConcurrent == 0 }

// Count returns how many members a class has.
func (p *Pool) Count(class Class) int { return int(p.counts[class]) }

// Stock returns how many members are in stock.
func (p *Pool) Stock() int { return p.Count(Broken) + p.Count(Installing) + p.Installed() }

// Installed returns how many of them a claim could get without an install.
func (p *Pool) Installed() int { return p.Count(Ready) + p.Count(Standby) }

// OldestFirst returns the members of a class.
func (p *Pool) OldestFirst(class Class) []*Cluster {
	if p.counts[class] == 0 {
		return nil
	}
	members := make([]*Cluster, 0, p.counts[class])
	for _, c := range p.Members {
		if c.Class == class {
			members = append(members, c)
		}
	}
	slices.SortFunc(members, ByAge)
	return members
}

// Add makes a cluster that the plan creates a member.
func (p *Pool) Add(c *fleet.Cluster) *Cluster {
	member := &Cluster{Cluster: c, Owner: p, Class: Installing, New: true}
	p.Members = append(p.Members, member)
	p.counts[Installing]++
	return member
}

// Cluster is a cluster and its place.
type Cluster struct {
	*fleet.Cluster
	// Owner is nil when it has no pool, or the pool is missing.
	Owner *Pool
	// Holder is the claim that it is linked with, or will be once the link is mended.
	Holder *Claim
	Class  Class
	// New is set for a cluster that this plan creates.
	New bool
}

// MoveTo changes the cluster's class.
func (c *Cluster) MoveTo(class Class) {
	if c.Owner != nil {
		c.Owner.counts[c.Class]--
		c.Owner.counts[class]++
	}
	c.Class = class
}

// ByAge orders clusters oldest first.
func ByAge(a, b *Cluster) int { return a.CompareAge(&b.Meta) }

// Tenure says how long a claim with a whole link holds its cluster.
type Tenure uint8

const (
	// UntilDeleted is for a planner that does not delete the claim, and so cannot
	// know that it was not extended.
	UntilDeleted Tenure = iota
	// UntilExpired is for the one that does.
	UntilExpired
)

// Take surveys a draft's snapshot, and reports the invalid objects that are in scope.
func Take(d *draft.Draft, tenure Tenure) Survey {
	s, clusters := Survey{pools: roster.Of(d.Pools), claims: roster.Of(d.Claims)}, roster.Of(d.Clusters)
	s.surveyPools(d)
	s.surveyClusters(d, &clusters)
	s.surveyClaims(d, &clusters, tenure)
	s.resolveLinks(d.Now)
	s.placeDemand()
	return s
}

// Problems returns the faults for which a survey sets objects aside.
func Problems(s fleet.Snapshot) []fleet.Problem {
	var d draft.Draft
	return d.Run(&s, func() { Take(&d, UntilDeleted) }).Problems
}

// FindPool returns the pool that a link names, or nil.
func (s *Survey) FindPool(key fleet.Key) *Pool {
	if i, found := s.pools.Find(key); found {
		return &s.Pools[i]
	}
	return nil
}

// FindClaim returns the claim that a link names, or nil.
func (s *Survey) FindClaim(key fleet.Key) *Claim {
	if i, found := s.claims.Find(key); found {
		return &s.Claims[i]
	}
	return nil
}

// PoolRef turns a link to a pool into a reference.
func PoolRef(key fleet.Key) fleet.Ref { return fleet.Ref{Kind: fleet.KindPool, Key: key} }

func (s *Survey) surveyPools(d *draft.Draft) {
	s.Pools = make([]Pool, len(d.Pools))
	for i := range s.Pools {
		pool := &d.Pools[i]
		faults := s.pools.Faults(i)
		if faults == nil {
			faults = Faults(pool)
		}
		if d.InScope(pool.Ref()) {
			d.Report(pool.Ref(), faults...)
		}
		s.Pools[i] = Pool{Pool: pool, Valid: faults == nil, Repeated: s.pools.Repeated(i)}
	}
}

func (s *Survey) surveyClusters(d *draft.Draft, listed *clusterRoster) {
	s.Clusters = make([]Cluster, len(d.Clusters))
	for i, owner := range s.pools.Follow(len(d.Clusters), func(i int) *fleet.Key { return &d.Clusters[i].Pool }) {
		c := &s.Clusters[i]
		c.Cluster = &d.Clusters[i]
		if owner >= 0 {
			c.Owner = &s.Pools[owner]
		}
		s.surveyCluster(d, c, listed.Faults(i))
	}
	s.gatherMembers()
}

// noRules stands for a pool that is missing or invalid. It is only read.
var noRules fleet.Pool

func (s *Survey) surveyCluster(d *draft.Draft, c *Cluster, faults []fleet.Fault) {
	rules := &noRules
	if c.Owner != nil && c.Owner.Valid {
		rules = c.Owner.Pool
	}
	deadline := ResumeDeadline(c.Cluster, rules)
	if clusterIsValid(d, c.Cluster, faults) {
		c.Class = classify(c.Cluster, rules, lifetime.Reached(deadline, d.Now))
	}
	if c.SleepAfter != nil {
		s.Timed = append(s.Timed, c)
	}
	if !deadline.IsZero() {
		c.Owner.Resuming = append(c.Owner.Resuming, c)
	}
	if c.Owner != nil {
		c.Owner.counts[c.Class]++
	}
	if c.Owner != nil && d.AnyInFlight() {
		c.Owner.noteWrite(d.InFlightUntil(c.Ref()))
	}
}

func clusterIsValid(d *draft.Draft, c *fleet.Cluster, faults []fleet.Fault) bool {
	if faults == nil {
		faults = clusterFaults(c)
	}
	if faults != nil && d.ClusterInScope(c) {
		d.Report(c.Ref(), faults...)
	}
	return faults == nil
}

// gatherMembers cuts every pool's list from one array.
func (s *Survey) gatherMembers() {
	spare := make([]*Cluster, len(s.Clusters))
	for i := range s.Pools {
		pool, n := &s.Pools[i], 0
		for _, count := range pool.counts {
			n += int(count)
		}
		pool.Members, spare = spare[:0:n], spare[n:]
	}
	for i := range s.Clusters {
		if c := &s.Clusters[i]; c.Owner != nil {
			c.Owner.Members = append(c.Owner.Members, c)
		}
	}
}

func (p *Pool) noteWrite(until time.Time) {
	if until.After(p.InFlightUntil) {
		p.InFlightUntil = until
	}
}
