package fleettest

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/sim"
)

const (
	// statusGrace is how long a status may be out of date, as lists lag and writes get lost.
	statusGrace = 20 * time.Minute
	// stallGrace is how long a group may fail to build anything and still be said to progress.
	stallGrace = 4 * time.Hour
)

// Truthful is the [Harm] test that counts and conditions agree with what the
// simulator knows. A status may be 20 minutes out of date, and a stall may take
// four hours to show, but counts never include a cluster that was not built. A
// status that was never written is not judged.
func Truthful(world sim.Config) func(sim.Event) error {
	unserved := make(unservedClaims)
	return inTurn(unserved.note, countsOnlyWhatWasBuilt(), lasting(func(e sim.Event) []complaint {
		audit := statusAudit{world: world, s: e.After, unserved: unserved}
		for p := range each(e.After.Pools) {
			audit.counts(p)
			audit.poolConditions(p)
		}
		for claim := range each(e.After.Claims) {
			audit.claimConditions(claim)
		}
		for p := range each(e.After.NodePools) {
			audit.nodePoolConditions(p)
		}
		return audit.complaints
	}))
}

// countsOnlyWhatWasBuilt compares each new count with the clusters that were lately in stock.
func countsOnlyWhatWasBuilt() func(sim.Event) error {
	lastSpare := make(map[fleet.Key]map[fleet.Key]time.Time)
	return func(e sim.Event) error {
		for c := range each(e.Before.Clusters) {
			if lastSpare[c.Pool] == nil {
				lastSpare[c.Pool] = make(map[fleet.Key]time.Time)
			}
			if unclaimed(c) {
				lastSpare[c.Pool][c.Key()] = e.After.Now
			}
		}
		was, p := find(e.Before.Pools, e.Object.Key), find(e.After.Pools, e.Object.Key)
		if e.Kind != sim.Wrote || was == nil || p == nil || p.Counts == was.Counts {
			return nil
		}
		built := 0
		for _, at := range lastSpare[p.Key()] {
			if e.After.Now.Sub(at) <= statusGrace {
				built++
			}
		}
		if p.Counts.Size > built {
			return fmt.Errorf("%s counts %d clusters in stock, and has lately had only %d", p.Ref(), p.Counts.Size, built)
		}
		return nil
	}
}

// statusAudit collects what is untrue in one state of a fleet.
type statusAudit struct {
	world      sim.Config
	s          fleet.Snapshot
	unserved   unservedClaims
	complaints []complaint
}

// untrue complains if an object says something, though it is not so.
func (a *statusAudit) untrue(wrong bool, object fleet.Object, says, though string) {
	if wrong {
		a.complaints = append(a.complaints, complaint{text: fmt.Sprintf("%s says %s, though %s", object.Ref(), says, though), grace: statusGrace})
	}
}

func (a *statusAudit) counts(p *fleet.Pool) {
	if p.Counts == (fleet.Counts{}) || p.Deleting() {
		return
	}
	all := inStock(a.s, p, anyCluster)
	free := inStock(a.s, p, func(c *fleet.Cluster) bool {
		return count(a.s.Claims, func(claim *fleet.Claim) bool { return claim.Cluster == c.Key() }) == 0
	})
	installed := inStock(a.s, p, func(c *fleet.Cluster) bool { return c.Installed })
	ready := inStock(a.s, p, func(c *fleet.Cluster) bool {
		return c.Installed && (c.ObservedPower == fleet.Running || p.Handover == fleet.WhenInstalled)
	})
	if counts := p.Counts; counts.Size > all || counts.Size < free || counts.Ready > ready || counts.Ready+counts.Standby > installed {
		a.untrue(true, p, fmt.Sprintf("size=%d standby=%d ready=%d", counts.Size, counts.Standby, counts.Ready),
			fmt.Sprintf("it has %d in stock, of which %d are installed and %d ready", all, installed, ready))
	}
}

func (a *statusAudit) poolConditions(p *fleet.Pool) {
	if p.Deleting() {
		return
	}
	complete := p.Conditions.Find(fleet.ConditionProgressing).Reason == "AsExpected"
	for claim := range each(a.s.Claims) {
		starves := claim.Pool == p.Key() && len(claim.Fallbacks) == 0 && a.unserved.has(a.s, claim) &&
			a.s.Now.Sub(claim.Created) > time.Hour
		a.untrue(complete && starves, p, "AsExpected", claim.Ref().String()+" waits")
	}
	if least := leastWanted(p); least > 0 {
		a.untrue(complete && inStock(a.s, p, func(c *fleet.Cluster) bool { return c.Installed }) < least,
			p, "AsExpected", fmt.Sprintf("it has fewer than %d installed clusters", least))
	}
	stuck := inStock(a.s, p, func(c *fleet.Cluster) bool {
		return c.Power == fleet.Running && c.ObservedPower == "" && !c.ResumingSince.IsZero() && a.s.Now.Sub(c.ResumingSince) > time.Hour
	})
	a.untrue(complete && stuck > 0, p, "AsExpected", "a cluster does not wake")
	outdated := inStock(a.s, p, func(c *fleet.Cluster) bool { return c.Version != "" && c.Version != p.Version })
	a.untrue(isTrue(p, fleet.ConditionAllClustersCurrent) && outdated > 0, p, "AllClustersCurrent", "some have another version")
	if p.MaxConcurrent == nil && canGrow(a.s, p) {
		a.upgrade(p, p.Version)
	}
	a.messages(p)
}

// leastWanted returns the stock that a pool wants at all times, or zero if a limit or a schedule has a say.
func leastWanted(p *fleet.Pool) int {
	switch {
	case p.MaxSize != nil || usesSlots(p) || len(p.Schedules) > 0:
		return 0
	case p.MinSize != nil:
		return *p.MinSize
	}
	return p.Size
}

func (a *statusAudit) claimConditions(claim *fleet.Claim) {
	if claim.Deleting() {
		return
	}
	c := find(a.s.Clusters, claim.Cluster)
	a.untrue(served(claim) && a.unserved.has(a.s, claim), claim, "that it has a cluster", "it never had one")
	a.untrue(isTrue(claim, fleet.ConditionClusterRunning) && (c == nil || c.ObservedPower != fleet.Running),
		claim, "ClusterRunning", "it has no cluster that runs")
}

func (a *statusAudit) nodePoolConditions(p *fleet.NodePool) {
	if p.Deleting() || p.Progress.Off {
		return
	}
	members := count(a.s.Nodes, func(n *fleet.Node) bool { return n.NodePool == p.Key() && !n.Deleting() })
	ready := count(a.s.Nodes, func(n *fleet.Node) bool { return n.NodePool == p.Key() && !n.Deleting() && n.Joined && n.Ready })
	if members == 0 {
		return
	}
	complete := p.Conditions.Find(fleet.ConditionProgressing).Reason == "AsExpected"
	a.untrue(complete && ready < minimumOf(p), p, "AsExpected", fmt.Sprintf("only %d nodes are ready", ready))
	a.untrue(isTrue(p, fleet.ConditionAllMachinesReady) && ready < members, p, "AllMachinesReady", "some are not")
	if len(a.s.Budgets) == 0 && p.Surge != nil && *p.Surge > 0 {
		a.upgrade(p, p.Version)
	}
	a.messages(p)
}

// upgrade complains of a group that is said to be upgrading to a version that cannot be built.
func (a *statusAudit) upgrade(group fleet.Object, version string) {
	says := group.Metadata().Conditions.Find(fleet.ConditionProgressing)
	if says.Status == fleet.True && says.Reason == "Upgrading" && inOutage(a.world, a.s.Now, group.Ref().Key, version) {
		text := fmt.Sprintf("%s says that its upgrade progresses, though nothing of version %q can be built", group.Ref(), version)
		a.complaints = append(a.complaints, complaint{text: text, grace: stallGrace})
	}
}

var partOfWhole = regexp.MustCompile(`(\d+) of (\d+)`)

// messages complains at once of one that reads like "3 of 2".
func (a *statusAudit) messages(object fleet.Object) {
	for _, c := range object.Metadata().Conditions {
		for _, numbers := range partOfWhole.FindAllStringSubmatch(c.Message, -1) {
			part, _ := strconv.Atoi(numbers[1])
			if whole, _ := strconv.Atoi(numbers[2]); part > whole {
				a.complaints = append(a.complaints, complaint{text: fmt.Sprintf("%s says %q", object.Ref(), c.Message)})
			}
		}
	}
}

func isTrue(object fleet.Object, t fleet.ConditionType) bool {
	return object.Metadata().Conditions.Find(t).Status == fleet.True
}
