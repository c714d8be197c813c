package fleettest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fleetplan/fleetplan/fleet"
)

const (
	// allSubsetsUpTo is the most subsets of one plan that are all tried.
	allSubsetsUpTo = 256
	// sampledSubsets is how many random ones are tried of a plan that has more.
	sampledSubsets = 32
)

// actionOrder lists, for each action of a plan, the earlier ones that it needs.
type actionOrder [][]int

// subset marks the actions of a plan that were carried out.
type subset []bool

func orderOf(actions []fleet.Action) (actionOrder, error) {
	order := make(actionOrder, len(actions))
	latest := make(map[fleet.Ref]int)
	for i, a := range actions {
		if slices.ContainsFunc(a.After, func(j int) bool { return j < 0 || j >= i }) {
			return nil, fmt.Errorf("action %d (%s) comes after %v, which are not all earlier", i, a, a.After)
		}
		order[i] = slices.Clone(a.After)
		if j, ok := latest[a.Object]; ok {
			order[i] = append(order[i], j)
		}
		latest[a.Object] = i
	}
	return order, nil
}

// subsets returns non-empty subsets that respect the order: all, or a sample if there are many.
func (o actionOrder) subsets() []subset {
	all := []subset{make(subset, len(o))}
	for i := range o {
		for _, done := range all {
			if o.allows(done, i) {
				with := slices.Clone(done)
				with[i] = true
				all = append(all, with)
			}
		}
		if len(all) > allSubsetsUpTo {
			return o.sample()
		}
	}
	return all[1:]
}

func (o actionOrder) sample() []subset {
	var sample []subset
	for i := range o {
		sample = append(sample,
			o.needed(i),
			o.carriedOut(func(j int) bool { return j <= i }),
			o.carriedOut(func(j int) bool { return j != i }),
		)
	}
	random := rand.New(rand.NewPCG(0, 0))
	for range sampledSubsets {
		sample = append(sample, o.carriedOut(func(int) bool { return random.IntN(3) > 0 }))
	}
	return sample
}

func (o actionOrder) allows(done subset, action int) bool {
	return !slices.ContainsFunc(o[action], func(j int) bool { return !done[j] })
}

// carriedOut returns what a caller gets done if only some writes succeed.
func (o actionOrder) carriedOut(succeeds func(action int) bool) subset {
	done := make(subset, len(o))
	for i := range o {
		done[i] = o.allows(done, i) && succeeds(i)
	}
	return done
}

// needed returns the least subset that has an action.
func (o actionOrder) needed(action int) subset {
	done := make(subset, len(o))
	done[action] = true
	for i := action; i >= 0; i-- {
		for _, j := range o[i] {
			done[j] = done[j] || done[i]
		}
	}
	return done
}

// of appends the marked actions to list.
func (s subset) of(actions, list []fleet.Action) []fleet.Action {
	for i, done := range s {
		if done {
			list = append(list, actions[i])
		}
	}
	return list
}
