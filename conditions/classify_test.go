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
			"googleapi: Error 400: Machine type with name 'n9-huge' does not exist in zone 'us-east1-b'., invalid",
			"Flavor m1.huge could not be found.",
			"DataVolume is in state ErrorPvcNotFound",
			"unable to get datastore: datastore 'fast-01' not found",
			"NoMatchingRoute53Zone\nNo matching zone",
			`failed to run machine "m1", no subnets available in availability zone "us-east-1a"`,
			`found no AMIs with name "rhcos-x"`,
			"api error InvalidLaunchTemplateName.NotFoundException: no such template",
			"resource sku with name 'Standard_X9' and category 'virtualMachines' not found in location 'north'",
			"NoSuchHostedZone: No hosted zone found with ID: Z0",
		},
		fleet.FailureQuota: {
			"VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit allows",
			"OperationNotAllowed: it would result in exceeding approved standardDSv3Family Cores quota",
			"Quota 'N2_CPUS' exceeded. Limit: 24.0 in region us-east1",
			"Quota exceeded for cores: Requested 8, but already used 96 of 100",
			`pods "virt-launcher-a" is forbidden: exceeded quota: compute`,
			"InsufficientResources\nInstanceLimitExceeded",
			"VpcLimitExceeded: The maximum number of VPCs has been reached.",
			"(VnetCountLimitReached) Cannot create more than 1000 virtual networks for this subscription in this region.",
			"TooManyLoadBalancers: too many in this account",
			"InvalidChangeBatch: [The request would exceed the limit of 10000 resource record sets in this hosted zone]",
			"InvalidChangeBatch: RRSet limit reached",
			"You have reached or exceeded the maximum number of zones in subscription 0a1.",
			"googleapi: Error 403: The change would exceed quota for record sets.",
			"error(MissingQuota): Cores is not available in region",
			"Waited for 1.2s due to client-side throttling\nit results in exceeding approved Total Regional Cores quota",
		},
		fleet.FailureCapacity: {
			"InsufficientInstanceCapacity: no m6i.large capacity in the zone you requested",
			"api error InsufficientReservedInstancesCapacity: none left",
			"Code=ZonalAllocationFailed",
			"Code=OverconstrainedZonalAllocationRequest",
			"ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS",
			"No valid host was found. There are not enough hosts available.",
			"0/6 nodes are available: 6 Insufficient memory.",
			"InsufficientMemoryResourcesFault",
			"Unsupported: Your requested instance type (m7i.large) is not supported in your requested Availability Zone",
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
			"Unsupported: the tenancy is not offered for this image",
			"InvalidChangeBatch: [Number of records limit of 1000 exceeded.]",
			"InvalidChangeBatch: Tried to create resource record set api.example.test but it already exists",
			"InvalidChangeBatch: Tried to create resource record set [name='api.limits.example.test.'] but it already exists",
			"InvalidChangeBatch: RRSet with DNS name api.unlimited.example.test. is not permitted in zone other.test.",
			"could not tag the instance role: LimitExceeded: The number of tags has reached the maximum limit",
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
	for _, seed := range []string{"a...b", "....", `\...\`, "(?i)...[", "İ...ß", "\xff...\n", strings.Repeat(".", 3600)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		got := conditions.Table{}.With(fleet.FailureQuota, pattern).Classify("error: " + pattern + " (request 7)")
		assert.Equal(t, pattern, got.Pattern)
	})
}
