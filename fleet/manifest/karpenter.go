package manifest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/ptr"
	"github.com/fleetplan/fleetplan/internal/window"
)

const (
	karpenterGroup = "karpenter.sh"
	// karpenterOldGroup is that of the first, namespaced Provisioner.
	karpenterOldGroup = "provisioning.karpenter.sh"

	karpenterLifetime = 720 * time.Hour
	karpenterBudgets  = "spec.disruption.budgets"
)

// karpenter gathers the objects that together describe a node: its claim, its Node and its pods.
type karpenter struct {
	out *Result
	// idleDelays has that of each pool that has one.
	idleDelays map[fleet.Key]time.Duration
	claims     []karpenterClaim
	nodes      []coreNode
	pods       podCensus
}

func karpenterPeer(out *Result) peer {
	k := &karpenter{out: out, idleDelays: map[fleet.Key]time.Duration{}}
	versions := []string{"v1", "v1beta1"}
	return peer{join: k.join, kinds: []kind{
		{karpenterGroup, "NodePool", versions, fleet.KindNodePool, clusterScoped(k.readNodePool)},
		{karpenterGroup, "NodeClaim", versions, fleet.KindNode, clusterScoped(k.readClaim)},
		{karpenterGroup, "Provisioner", []string{"v1alpha5"}, fleet.KindNodePool, clusterScoped(k.readProvisioner)},
		{karpenterOldGroup, "Provisioner", []string{"v1alpha2"}, fleet.KindNodePool, k.readProvisioner},
		{"", "Node", []string{"v1"}, fleet.KindNode, clusterScoped(k.readNode)},
		{"", "Pod", []string{"v1"}, fleet.KindNode, k.pods.read},
	}}
}

type karpenterBudget struct {
	Nodes    *fleet.Amount      `json:"nodes"`
	Reasons  []fleet.Disruption `json:"reasons"`
	Schedule string             `json:"schedule"`
	Duration *time.Duration     `json:"duration"`
}

type karpenterNodePool struct {
	Spec *struct {
		Replicas   *count `json:"replicas"`
		Disruption struct {
			ConsolidateAfter *string           `json:"consolidateAfter"`
			ExpireAfter      *string           `json:"expireAfter"`
			Budgets          []karpenterBudget `json:"budgets"`
		} `json:"disruption"`
	} `json:"spec"`
}

func (k *karpenter) readNodePool(o *object) {
	var in karpenterNodePool
	o.decode(&in)
	if in.Spec == nil {
		// With the defaults, a file that is cut off here would delete every idle node.
		o.fail("spec", "is missing", "give the pool a spec")
		k.addPool(o, fleet.NodePool{})
		return
	}
	disruption := in.Spec.Disruption
	pool := fleet.NodePool{IdleDelay: o.durationOrNever("spec.disruption.consolidateAfter", disruption.ConsolidateAfter, 0)}
	if o.version == "v1beta1" {
		pool.Expiry.MaxAge = o.durationOrNever("spec.disruption.expireAfter", disruption.ExpireAfter, karpenterLifetime)
	}
	if in.Spec.Replicas != nil {
		pool.Replicas, pool.IdleDelay = int(*in.Spec.Replicas), nil
	}
	if disruption.Budgets == nil {
		k.addDefaultBudget(o)
	}
	for i, b := range disruption.Budgets {
		k.addBudget(o, fmt.Sprintf("budgets[%d]", i), b.read(o, fmt.Sprintf("%s[%d]", karpenterBudgets, i)))
	}
	k.addPool(o, pool)
}

func (k *karpenter) readProvisioner(o *object) {
	var in struct {
		Spec struct {
			UntilExpired *count `json:"ttlSecondsUntilExpired"`
			AfterEmpty   *count `json:"ttlSecondsAfterEmpty"`
		} `json:"spec"`
	}
	o.decode(&in)
	o.meta.Namespace = provisionerSpace(o.meta.Namespace)
	k.addDefaultBudget(o)
	k.addPool(o, fleet.NodePool{Expiry: fleet.Expiry{MaxAge: in.Spec.UntilExpired.seconds()}, IdleDelay: in.Spec.AfterEmpty.seconds()})
}

// provisionerSpace keeps a Provisioner apart from a NodePool of its name, as both
// exist during a migration. No real namespace has a capital letter.
func provisionerSpace(namespace string) string {
	return strings.TrimSuffix("Provisioner."+namespace, ".")
}

// seconds returns nil for a count that is absent.
func (c *count) seconds() *time.Duration {
	if c == nil {
		return nil
	}
	return ptr.To(time.Duration(*c) * time.Second)
}

// durationOrNever returns nil for Never, and for text that is unreadable.
func (o *object) durationOrNever(field string, text *string, fallback time.Duration) *time.Duration {
	if text == nil {
		return &fallback
	}
	duration, err := time.ParseDuration(*text)
	if err == nil && duration >= 0 {
		return &duration
	}
	if *text != "Never" && !o.unreadable(field) {
		o.fail(field, fmt.Sprintf("%.60q is not a duration of 0s or more", *text), "use one such as 30s or 720h, or Never")
	}
	return nil
}

func (k *karpenter) addPool(o *object, pool fleet.NodePool) {
	o.reportUnreadAnnotations(annotationMemory)
	// The pool has no wanted size to make progress towards.
	pool.Meta, pool.Progress.Off, pool.Memory = o.meta, true, o.memory()
	if pool.IdleDelay != nil {
		k.idleDelays[pool.Key()] = max(k.idleDelays[pool.Key()], *pool.IdleDelay)
	}
	k.out.Snapshot.NodePools = append(k.out.Snapshot.NodePools, pool)
}

func karpenterDefaultNodes() *fleet.Amount { return &fleet.Amount{Value: 10, Percent: true} }

func (k *karpenter) addDefaultBudget(pool *object) {
	k.addBudget(pool, "default-budget", fleet.Budget{MaxUnavailable: karpenterDefaultNodes()})
}

// addBudget makes an object of a budget that is written inside its pool, with a name such as "general.budgets[0]".
func (k *karpenter) addBudget(pool *object, suffix string, b fleet.Budget) {
	if pool.meta.Name == "" {
		return
	}
	b.Namespace, b.Name = pool.meta.Namespace, pool.meta.Name+"."+suffix
	b.Guards = []fleet.Ref{{Kind: fleet.KindNodePool, Key: pool.meta.Key()}}
	k.out.Snapshot.Budgets = append(k.out.Snapshot.Budgets, b)
}

// read takes the faults under path away from the pool, as they are the budget's.
func (in karpenterBudget) read(pool *object, path string) fleet.Budget {
	b := fleet.Budget{MaxUnavailable: in.Nodes, Reasons: in.Reasons}
	if in.Nodes == nil {
		b.MaxUnavailable = karpenterDefaultNodes()
	}
	pool.checkAmount(path+".nodes", in.Nodes)
	// A misspelt reason would switch the budget off.
	known := []fleet.Disruption{fleet.DisruptionEmpty, fleet.DisruptionExpired, "Drifted", "Underutilized"}
	if i := slices.IndexFunc(in.Reasons, func(why fleet.Disruption) bool { return !slices.Contains(known, why) }); i >= 0 {
		pool.fail(path+".reasons", fmt.Sprintf("%.60q is not a reason", in.Reasons[i]), "use Empty, Expired, Drifted or Underutilized")
	}
	if in.Schedule != "" || in.Duration != nil {
		b.During = []fleet.Window{in.window(pool, path)}
	}
	b.Invalid = pool.takeFaults(path)
	return b
}

// takeFaults removes the object's faults under path, and returns them.
func (o *object) takeFaults(path string) (taken []fleet.Fault) {
	o.meta.Invalid = slices.DeleteFunc(o.meta.Invalid, func(f fleet.Fault) bool {
		under := strings.HasPrefix(f.Field, path)
		if under {
			taken = append(taken, f)
		}
		return under
	})
	return taken
}

func (in karpenterBudget) window(pool *object, path string) fleet.Window {
	w := fleet.Window{Cron: in.Schedule, Duration: ptr.Or(in.Duration, 0)}
	pool.require(path+".schedule", in.Schedule, "give a schedule and a duration, or neither")
	if in.Duration == nil {
		pool.require(path+".duration", "", "give a schedule and a duration, or neither")
	}
	_, faults := window.Parse(w)
	for _, f := range faults {
		if field := path + "." + strings.Replace(f.Field, "cron", "schedule", 1); !pool.unreadable(field) {
			pool.fail(field, f.Cause, f.Remedy)
		}
	}
	return w
}
