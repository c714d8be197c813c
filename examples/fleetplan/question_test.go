package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

func TestFailOn(t *testing.T) {
	const (
		harmless = "{formatVersion: 1, nodePools: [{name: other, replicas: 1}]}"
		invalid  = "{formatVersion: 1, nodePools: [{name: other, replicas: many}]}"
		nothing  = "{apiVersion: v1, kind: Secret}"
	)
	for _, c := range []struct{ args, stdin, failure string }{
		{"plan example/hive.yaml", "", ""},
		{"plan example/hive.yaml --fail-on problems", "", ""},
		{"plan example/hive.yaml --fail-on problems,deletes", "", "found 2 deletes"},
		{"plan example/hive.yaml --fail-on deletes --object dev-cedar", "", ""},
		{"plan testdata/disruption.yaml --fail-on problems --fail-on deletes -o json", "", "found 1 problem and 2 deletes"},
		{"plan testdata/disruption.yaml --fail-on problems,deletes --change -", harmless, ""},
		{"plan testdata/problems.yaml --fail-on problems --change testdata/problems.yaml", "", ""},
		{"plan testdata/disruption.yaml --fail-on problems,deletes --change -", invalid, "the change adds 1 problem"},
		{"plan example/nodes.yaml --fail-on deletes " + exampleChange, "", "the change adds 2 deletes"},
		{"plan -", nothing, ""},
		{"plan - --fail-on deletes", nothing, "the input has nothing to plan"},
		{"plan - --fail-on deletes", "formatVersion: 1", "the input has nothing to plan"},
		{"plan - --fail-on deletes --change example/nodes.yaml", nothing, "the input has nothing to plan"},
		{"forecast - --fail-on problems", nothing, "the input has nothing to plan"},
		{"forecast example/nodes.yaml --for 4d --fail-on deletes", "", ""},
		{"forecast example/nodes.yaml --for 5d --fail-on deletes", "", "found 4 deletes"},
		{"forecast example/nodes.yaml --fail-on problems,deletes --change -", harmless, ""},
		{"forecast example/nodes.yaml --fail-on problems --change -", invalid, "the change adds 1 problem"},
		{"forecast example/nodes.yaml --for 5d --fail-on deletes " + exampleChange, "", ""},
		{"forecast example/nodes.yaml --for 4d --fail-on deletes " + exampleChange, "", "the change adds 2 deletes"},
	} {
		got := execute(c.stdin, append(strings.Fields(c.args), atNoon)...)
		want := outcome{stdout: got.stdout}
		if c.failure != "" {
			want.status, want.stderr = 1, "fleetplan: the check failed: "+c.failure+"\n"
		}
		assert.Equal(t, want, got, c.args)
		assert.NotEmpty(t, got.stdout, c.args)
	}
}

func TestQuestionsThatAreRefused(t *testing.T) {
	const twins = "{formatVersion: 1, pools: [{name: a, namespace: x, size: 1}, {name: a, namespace: z, size: 1}]}"
	assertRefused(t, []refusal{
		{"plan example/nodes.yaml --fail-on holds", "", "use problems, deletes or both"},
		{"plan example/nodes.yaml --fail-on=", "", "use problems, deletes or both"},
		{"plan example/nodes.yaml --object worker-9", "", `no object called "worker-9"`},
		{"plan example/nodes.yaml --object=", "", `no object called ""`},
		{"plan - --object a", twins, "such as Pool/x/a or Pool/z/a"},
		{"plan - --change -", twins, "but not both"},
		{"plan example/nodes.yaml --change absent.yaml", "", "--change: "},
		{"forecast example/nodes.yaml --for 30", "", "such as 90s, 10m, 12h or 30d"},
		{"forecast example/nodes.yaml --for 0", "", "use a time above 0"},
		{"forecast example/nodes.yaml --for 3000d", "", "up to 732d"},
		{"forecast example/nodes.yaml --now 9999-12-30T00:00:00Z", "", "beyond the year 9999"},
		{"forecast example/nodes.yaml --drain -1m", "", "--drain"},
		{"forecast example/nodes.yaml --report example/nodes.yaml", "", "must end in .html"},
	})
}

func TestAnObjectIsFoundByAnyOfItsNames(t *testing.T) {
	for name, want := range map[string]string{
		"dev": "Pool/builds/dev", "builds/dev": "Pool/builds/dev", "pool/dev": "Pool/builds/dev", "Pool/builds/dev": "Pool/builds/dev",
		"web": "Placement/web", "Budget/web": "Budget/web", "budget/web": "Budget/web",
	} {
		assert.Equal(t, want, gjson.Get(outputOf(t, "", "plan", "-o", "json", "--object", name, "example/hive.yaml", "testdata/disruption.yaml"), "object").Str)
	}
}

func TestNoOtherMemberIsShownForAnObject(t *testing.T) {
	for _, args := range []string{"plan", "plan -o json", "plan -o yaml", "forecast", "forecast -o json", "plan " + exampleChange, "forecast " + exampleChange} {
		output := outputOf(t, "", append(strings.Fields(args), exampleNodes, "--object=worker-3")...)
		assert.Contains(t, output, "worker-3", args)
		assert.NotRegexp(t, "worker-[^3]", output, args)
	}
	assert.JSONEq(t, `["2030-01-17T08:00:00Z", "Expired"]`, gjson.Get(outputOf(t, "", "plan", "-o", "json", exampleNodes, "--object=worker-7"), "[due,dueFor]").Raw)
}

func TestAChangeInJSON(t *testing.T) {
	plan := gjson.Parse(outputOf(t, "", "plan", "-o", "json", exampleNodes, exampleChange))
	assert.JSONEq(t, `[["Budget/maintenance"], ["Node/worker-2", "Node/worker-3"], [], [2]]`,
		plan.Get("[change.replaced,gained.actions.#.object,lost.actions,lost.holds.#.count]").Raw)
	f := gjson.Parse(outputOf(t, "", "forecast", "-o", "json", "--for=5d", exampleNodes, exampleChange))
	assert.JSONEq(t, `[[], [], "2030-01-07T12:00:00Z", "2030-01-12T00:00:00Z"]`, f.Get("[gained.events,lost.events,moved.0.event.at,moved.0.was]").Raw)
}

func TestTheOutputSaysWhosePlanItIs(t *testing.T) {
	const pool = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {}}"
	const line = "This is what fleetplan would do, not what Karpenter will do. Karpenter's own expiry obeys neither budgets nor opt-outs."
	for _, command := range []string{"plan", "forecast"} {
		assert.Contains(t, outputOf(t, pool, command, "-"), "\n"+line+"\n")
		assert.Equal(t, line, gjson.Get(outputOf(t, pool, command, "-o", "json", "-"), "caveat").Str)
		assert.NotContains(t, outputOf(t, "", command, atNoon, "example/hive.yaml"), "Karpenter")
		assert.NotContains(t, outputOf(t, "", command, exampleNodes), "fleetplan would do")
	}
}
