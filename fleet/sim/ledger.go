package sim

import (
	"maps"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

// ledger measures a simulation. It is told of each change, so its work does not
// grow with the fleet.
type ledger struct {
	// from and until are the measured time, both included.
	from, until time.Time
	sampleEvery time.Duration

	accounts map[fleet.Key]*account
	clusters map[fleet.Key]entry

	plans    int
	problems []fleet.Problem
	reported map[problemPlace]bool
}

// account is one pool's part of the ledger.
type account struct {
	// totals is complete up to booked, and its timeline in hours. present is the numbers since.
	totals  Totals
	booked  time.Time
	present States
}

// entry is where one cluster is counted: a field of an account's present.
type entry struct {
	account *account
	state   *float64
}

type problemPlace struct {
	object fleet.Ref
	field  string
}

func newLedger(start time.Time, c *Config) ledger {
	l := ledger{
		from: start.Add(c.WarmUp), until: c.End, sampleEvery: c.SampleEvery,
		accounts: make(map[fleet.Key]*account), clusters: make(map[fleet.Key]entry), reported: make(map[problemPlace]bool),
	}
	if l.until.IsZero() {
		l.until = l.from.Add(MaxSpan)
	}
	return l
}

func (l *ledger) measures(at time.Time) bool { return !at.Before(l.from) && !at.After(l.until) }

// clamp returns the measured instant that is nearest to at.
func (l *ledger) clamp(at time.Time) time.Time {
	switch {
	case at.Before(l.from):
		return l.from
	case at.After(l.until):
		return l.until
	}
	return at
}

func (l *ledger) account(pool fleet.Key) *account {
	a := l.accounts[pool]
	if a == nil {
		a = &account{booked: l.from}
		l.accounts[pool] = a
	}
	return a
}

// book adds the hours up to now. It comes before any change to the account's present.
func (l *ledger) book(now time.Time, a *account) {
	if now = l.clamp(now); now.Equal(a.booked) {
		return
	}
	a.totals.Hours.add(&a.present, now.Sub(a.booked).Hours())
	if l.sampleEvery > 0 {
		for at, end := a.booked.Sub(l.from), now.Sub(l.from); at < end && at/l.sampleEvery < maxSamples; {
			i := at / l.sampleEvery
			next := min(end, (i+1)*l.sampleEvery)
			a.totals.sample(int(i)).add(&a.present, (next - at).Hours())
			at = next
		}
	}
	a.booked = now
}

// countCluster moves a cluster to the state that it is in now.
func (l *ledger) countCluster(now time.Time, c *fleet.Cluster) {
	if c.Pool.Name == "" {
		l.dropCluster(now, c.Key())
		return
	}
	a := l.account(c.Pool)
	if was, is := l.clusters[c.Key()], (entry{a, a.present.of(c)}); is != was {
		l.shift(now, was, -1)
		l.shift(now, is, 1)
		l.clusters[c.Key()] = is
	}
}

func (l *ledger) dropCluster(now time.Time, key fleet.Key) {
	l.shift(now, l.clusters[key], -1)
	delete(l.clusters, key)
}

// shift changes the number that an entry stands for. The zero entry is counted nowhere.
func (l *ledger) shift(now time.Time, e entry, by float64) {
	if e.account != nil {
		l.book(now, e.account)
		*e.state += by
	}
}

// of returns the number that a cluster counts towards.
func (s *States) of(c *fleet.Cluster) *float64 {
	switch {
	case c.Deleting() || c.Released || c.InstallStopped:
		return &s.Leaving
	case c.Claim.Name != "":
		return &s.Claimed
	case !c.Installed:
		return &s.Installing
	case c.Power == fleet.Hibernating:
		return &s.Sleeping
	}
	return &s.IdleRunning
}

func (l *ledger) startWait(who *claimant) {
	a := l.account(who.pool)
	l.book(who.arrived, a)
	a.present.Waiting++
}

func (l *ledger) endWait(now time.Time, who *claimant, served bool) {
	a := l.account(who.pool)
	l.book(now, a)
	a.present.Waiting--
	if !l.measures(who.arrived) {
		return
	}
	wait := now.Sub(who.arrived)
	a.totals.waits = append(a.totals.waits, wait)
	if served {
		a.totals.served = append(a.totals.served, wait)
	} else {
		a.totals.GaveUp++
	}
}

func (l *ledger) countWrite(now time.Time, pool fleet.Key, kind fleet.ActionKind) {
	switch {
	case pool.Name == "" || !l.measures(now):
	case kind == fleet.Create:
		l.account(pool).totals.Creates++
	case kind == fleet.SetPower:
		l.account(pool).totals.PowerChanges++
	}
}

func (l *ledger) countFailure(now time.Time, pool fleet.Key) {
	if pool.Name != "" && l.measures(now) {
		l.account(pool).totals.FailedInstalls++
	}
}

func (l *ledger) countPlan(plan *fleet.Plan) {
	l.plans++
	for _, p := range plan.Problems {
		if place := (problemPlace{p.Object, p.Field}); !l.reported[place] {
			l.reported[place] = true
			l.problems = append(l.problems, p)
		}
	}
}

// result closes copies of the accounts, so that asking changes no later figure.
func (l *ledger) result(now time.Time, waiting map[fleet.Key]*claimant) Result {
	r := Result{
		From: l.from, Until: l.clamp(now), Pools: make(map[fleet.Key]Totals, len(l.accounts)),
		Plans: l.plans, Problems: slices.Clone(l.problems),
	}
	unserved := make(map[fleet.Key][]time.Duration)
	for _, who := range waiting {
		if l.measures(who.arrived) {
			unserved[who.pool] = append(unserved[who.pool], now.Sub(who.arrived))
		}
	}
	for _, pool := range slices.SortedFunc(maps.Keys(l.accounts), fleet.Key.Compare) {
		totals := l.close(r.Until, l.accounts[pool], unserved[pool])
		r.Pools[pool] = totals
		r.add(&totals)
	}
	r.summarise()
	return r
}

func (l *ledger) close(until time.Time, open *account, unserved []time.Duration) Totals {
	a := account{totals: Totals{waits: unserved, StillWaiting: len(unserved)}, booked: open.booked, present: open.present}
	a.totals.add(&open.totals)
	l.book(until, &a)
	for i, hours := range a.totals.Timeline {
		length := min(l.sampleEvery, until.Sub(l.from)-time.Duration(i)*l.sampleEvery)
		a.totals.Timeline[i] = States{}
		a.totals.Timeline[i].add(&hours, 1/length.Hours())
	}
	a.totals.summarise()
	return a.totals
}
