package verify_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fleetplan/fleetplan"
	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/fleet/fleettest"
)

// arbitrary fleets start sound, so that the planners get far, and then have any of their values replaced.
var arbitrary = fleettest.Snapshots(fleettest.Everything, fleettest.Sometimes(fleettest.Scope, fleettest.Pending), scramble)

// whateverTheInput is what must hold of a snapshot that may make no sense.
var whateverTheInput = []fleettest.Property{fleettest.Deterministic, fleettest.Complete, fleettest.Punctual, wellFormed}

func TestArbitrarySnapshots(t *testing.T) {
	fleettest.Check(t, fleetplan.Plan, arbitrary, whateverTheInput...)
}

// FuzzPlan lets the fuzzer make the generator's choices.
func FuzzPlan(f *testing.F) {
	for seed := range byte(8) {
		choices := make([]byte, 24<<10)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(choices)
		f.Add(choices)
	}
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) {
		s := arbitrary.Draw(t, "snapshot")
		for _, property := range whateverTheInput {
			if err := property(fleetplan.Plan, s); err != nil {
				t.Fatal(err)
			}
		}
	}))
}

// wellFormed requires a plan that a caller can carry out and store, and that says why.
func wellFormed(planner fleet.Planner, s fleet.Snapshot) error {
	plan := planner(s)
	for _, a := range plan.Actions {
		if len(a.Memory) > fleet.MaxMemory || a.Object.Name == "" {
			return fmt.Errorf("%s cannot be stored", a)
		}
	}
	if _, err := fleet.Execute(plan, func(fleet.Action) (fleet.Revision, error) { return "next", nil }); err != nil {
		return err
	}
	return fleettest.Explained()(planner, s)
}

// scramble finds its way by reflection, so that it misses no field that is added later.
func scramble(t *rapid.T, s *fleet.Snapshot) {
	for range rapid.IntRange(1, 12).Draw(t, "changes") {
		var places []reflect.Value
		collect(reflect.ValueOf(s).Elem(), &places)
		choice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "change"), 0))
		replace(places[choice.IntN(len(places))], places, choice)
	}
}

var timeType, zoneType = reflect.TypeFor[time.Time](), reflect.TypeFor[*time.Location]()

// collect lists the values that can be set, inside and including v.
func collect(v reflect.Value, places *[]reflect.Value) {
	if !v.CanSet() {
		return
	}
	switch {
	case v.Kind() == reflect.Struct && v.Type() != timeType:
		for i := range v.NumField() {
			collect(v.Field(i), places)
		}
		return
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			collect(v.Index(i), places)
		}
	case v.Kind() == reflect.Pointer && v.Type() != zoneType:
		collect(v.Elem(), places)
	}
	*places = append(*places, v)
}

// extremes has values for each kind that the vocabulary uses. A size of exactly
// MaxPoolSize is left out, as it is only slow.
var extremes = map[reflect.Kind][]any{
	reflect.Bool:    {false, true},
	reflect.Int:     {0, 1, 7, -1, fleet.MaxPoolSize + 1, math.MaxInt32, math.MaxInt, math.MinInt},
	reflect.Int64:   {0, 1, -1, time.Minute, time.Hour, time.Duration(math.MaxInt64), time.Duration(math.MinInt64)},
	reflect.Float64: {0.0, 1.0, 1e-300, -1.0, math.NaN(), math.Inf(1)},
	reflect.String:  {"", "x", "\xff\x00", "a/b", "* * * * *", "0 0 30 2 *", "TZ=UTC", "v1", "x-99999999"},
	reflect.Struct:  {time.Time{}, time.Unix(0, 0), now.AddDate(2, 0, 0), now.AddDate(400, 0, 0), now.AddDate(-400, 0, 0)},
	reflect.Map:     {fleet.Settings(nil), fleet.Settings{"": ""}},
}

// replace gives a place an extreme value or another place's, which makes links and repeats.
func replace(v reflect.Value, places []reflect.Value, choice *rand.Rand) {
	switch values := extremes[v.Kind()]; {
	case values != nil && choice.IntN(3) > 0:
		v.Set(reflect.ValueOf(values[choice.IntN(len(values))]).Convert(v.Type()))
	case values != nil:
		for _, i := range choice.Perm(len(places)) {
			if places[i].Type() == v.Type() && !places[i].IsZero() {
				v.Set(places[i])
				return
			}
		}
	case v.Type() == zoneType:
		// The invariants use the cron library's search, which needs an offset of whole minutes.
		v.Set(reflect.ValueOf(time.FixedZone("odd", 60*(choice.IntN(48*60)-24*60))))
	case !v.IsNil() && choice.IntN(2) == 0:
		v.SetZero()
	case v.Kind() == reflect.Slice:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
	default:
		v.Set(reflect.New(v.Type().Elem()))
	}
}
