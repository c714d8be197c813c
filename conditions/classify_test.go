package conditions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/conditions"
	"github.com/fleetplan/fleetplan/fleet"
)

// The messages are written for this test in the style of each cloud's, and their classes are model-labelled.
func TestClassifyReadsEachCloud(t *testing.T) {
	for class, texts := range map[fleet.FailureClass][]string{
		fleet.FailureMissing: {
			"failed to run instance: InvalidSubnetID.NotFound: The subnet ID 'subnet-0a1' does not exist",
			`RESPONSE 404: ERROR CODE: ResourceGroupNotFound`,
			"googleapi: Error 404: The resource 'projects/p/regions/r/subnetworks/workers' was not found",
			"Flavor m1.huge could not be found.",
			"DataVolume is in state ErrorPvcNotFound",
			"unable to get datastore: datastore 'fast-01' not found",
			"NoMatchingRoute53Zone\nNo matching zone",
		},
		fleet.FailureQuota: {
			"VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit allows",
			"OperationNotAllowed: it would result in exceeding approved standardDSv3Family Cores quota",
			"Quota 'N2_CPUS' exceeded. Limit: 24.0 in region us-east1",
			"Quota exceeded for cores: Requested 8, but already used 96 of 100",
			`pods "virt-launcher-a" is forbidden: exceeded quota: compute`,
			"InsufficientResources\nInstanceLimitExceeded",
		},
		fleet.FailureCapacity: {
			"InsufficientInstanceCapacity: no m6i.large capacity in the zone you requested",
			"Code=ZonalAllocationFailed",
			"Code=OverconstrainedZonalAllocationRequest",
			"ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS",
			"No valid host was found. There are not enough hosts available.",
			"0/6 nodes are available: 6 Insufficient memory.",
			"InsufficientMemoryResourcesFault",
		},
		fleet.FailureOther: {
			"",
			"RequestLimitExceeded: Request limit exceeded.",
			"Quota exceeded for quota metric 'Queries' and limit 'Queries per minute'",
			"TagLimitExceeded: too many tags on this instance",
			"OperationNotAllowed: the disk is smaller than the image",
			"InvalidInstanceID.NotFound: The instance ID 'i-0b2' does not exist",
			"Error 404: The resource 'projects/p/zones/z/instances/worker-a' was not found",
			"insufficient permissions to call ec2:RunInstances",
			"Unsupported: the instance type is not offered in this zone",
			"The resource 'projects/p/global/networks/main' is not ready, resourceNotReady",
		},
	} {
		for _, text := range texts {
			for _, spelling := range []string{text, strings.ToUpper(text), strings.ToLower(text)} {
				assert.Equal(t, class, conditions.Classify(spelling).Class, spelling)
			}
		}
	}
}

func TestAGapIsUpTo80CharactersOfOneLine(t *testing.T) {
	table := conditions.Table{}.With(fleet.FailureQuota, "[a.b]...(c)")
	for text, matches := range map[string]bool{
		"[a.b](c)": true,
		"[a.b]" + strings.Repeat("é", 80) + "(c)":      true,
		"[a.b]" + strings.Repeat("x", 81) + "(c)":      false,
		"[a.b]" + strings.Repeat("x", 81) + "[a.b](c)": true,
		"[a.b]\n(c)": false,
		"(c)[a.b]":   false,
		"[axb](c)":   false,
	} {
		assert.Equal(t, matches, table.Classify(text).Class == fleet.FailureQuota, text)
	}
}

func TestWithGoesFirstAndLeavesItsTableAlone(t *testing.T) {
	const text = "LimitExceeded on rack 7"
	first := conditions.Table{}.With(fleet.FailureCapacity, "", "Rack", "limit")
	second := first.With(fleet.FailureOther, "rack 7")
	assert.Equal(t, fleet.Failure{Class: fleet.FailureOther, Pattern: "rack 7"}, second.Classify(text))
	assert.Equal(t, fleet.Failure{Class: fleet.FailureCapacity, Pattern: "Rack"}, second.Classify("rack 8"))
	assert.Equal(t, fleet.Failure{Class: fleet.FailureCapacity, Pattern: "Rack"}, first.Classify(text))
	assert.Equal(t, fleet.Failure{Class: fleet.FailureQuota, Pattern: "LimitExceeded"}, conditions.Classify(text))
	assert.Equal(t, fleet.FailureMissing, second.Classify("NoSuchEntity").Class)
	assert.Equal(t, fleet.Failure{Class: fleet.FailureOther}, second.Classify("something else"))
}

// A pattern matches its own text, whatever bytes it is made of.
func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"a...b", "....", `\...\`, "(?i)...[", "İ...ß", "\xff...\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		got := conditions.Table{}.With(fleet.FailureQuota, pattern).Classify("error: " + pattern + " (request 7)")
		assert.Equal(t, pattern, got.Pattern)
	})
}
