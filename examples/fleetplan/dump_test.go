package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The objects of a dump, without indentation, which is the most work for its size.
const (
	dumpPool = `{"apiVersion":"hive.openshift.io/v1","kind":"ClusterPool",
"metadata":{"name":"pool-%d","namespace":"builds","creationTimestamp":"2030-01-01T09:00:00Z"},
"spec":{"size":60,"runningCount":10,"platform":{"aws":{"region":"us-east-1"}}}},`
	dumpCluster = `{"apiVersion":"hive.openshift.io/v1","kind":"ClusterDeployment",
"metadata":{"name":"c-%[1]d","namespace":"c-%[1]d","uid":"u-%[1]d","resourceVersion":"%[1]d","creationTimestamp":"2030-01-07T06:00:00Z",
"labels":{"hive.openshift.io/cluster-platform":"aws"},"finalizers":["hive.openshift.io/deprovision"]},
"spec":{"clusterPoolRef":{"namespace":"builds","poolName":"pool-%[2]d","claimName":"%[3]s"},"installed":true,"powerState":"Running"},
"status":{"powerState":"Running","conditions":[{"type":"Ready","status":"True","reason":"Running","lastTransitionTime":"2030-01-07T07:00:00Z"}]}},`
	dumpClaim = `{"apiVersion":"hive.openshift.io/v1","kind":"ClusterClaim",
"metadata":{"name":"job-%[1]d","namespace":"builds","creationTimestamp":"2030-01-07T08:00:00Z"},
"spec":{"clusterPoolName":"pool-%[2]d","namespace":"c-%[1]d","lifetime":"8h"}},`
)

// dump returns a list of at least size bytes: pools of 100 clusters, a third of them claimed.
func dump(size int) []byte {
	out := []byte(`{"apiVersion":"v1","items":[`)
	for i := 0; len(out) < size; i++ {
		pool, claim := i/100, ""
		if i%100 == 0 {
			out = fmt.Appendf(out, dumpPool, pool)
		}
		if i%3 == 0 {
			out, claim = fmt.Appendf(out, dumpClaim, i, pool), fmt.Sprint("job-", i)
		}
		out = fmt.Appendf(out, dumpCluster, i, pool, claim)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), `],"kind":"List"}`...)
}

// indented returns a dump of about size bytes, laid out as kubectl prints it.
func indented(b *testing.B, size int) []byte {
	indent := func(data []byte) []byte {
		var out bytes.Buffer
		require.NoError(b, json.Indent(&out, data, "", "    "))
		return out.Bytes()
	}
	sample := dump(size / 100)
	return indent(dump(size * len(sample) / len(indent(sample))))
}

// BenchmarkPlanDump runs the whole command on 100 MB of JSON, in which most objects get an action.
// Set FLEETPLAN_DUMPS to a directory to keep the files, and measure the peak memory of the binary with them.
func BenchmarkPlanDump(b *testing.B) {
	dir := cmp.Or(os.Getenv("FLEETPLAN_DUMPS"), b.TempDir())
	require.NoError(b, os.WriteFile(filepath.Join(dir, "kubectl.json"), indented(b, 100e6), 0o600))
	require.NoError(b, os.WriteFile(filepath.Join(dir, "compact.json"), dump(100e6), 0o600))
	for _, input := range []string{"kubectl", "compact"} {
		for _, output := range []string{"text", "json", "yaml"} {
			b.Run(input+"/"+output, func(b *testing.B) {
				args := []string{"plan", "--now", "2030-01-07T12:00:00Z", "-o", output, filepath.Join(dir, input+".json")}
				b.ReportAllocs()
				for b.Loop() {
					require.Zero(b, run(args, nil, io.Discard, os.Stderr))
				}
			})
		}
	}
}
