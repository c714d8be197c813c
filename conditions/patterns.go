package conditions

import (
	"slices"
	"sync"

	"github.com/fleetplan/fleetplan/fleet"
)

// builtIn is compiled on first use, so that a program that classifies nothing
// does not pay for it. The order matters: the first match decides.
var builtIn = sync.OnceValue(func() []pattern {
	return slices.Concat(lookalikes(), missingResources(), exceededQuotas(), lackingCapacity())
})

// lookalikes are worded as a limit or a quota, yet raising a quota does not help.
func lookalikes() []pattern {
	return compile(fleet.FailureOther,
		// Throttling
		"RequestLimitExceeded", "rateLimitExceeded", "RATE_LIMIT_EXCEEDED", "quota metric...per minute",
		"Throttl", "TooManyRequests",
		// AWS, limits on a single object
		"TagLimitExceeded", "AttachmentLimitExceeded", "PrivateIpAddressLimitExceeded",
	)
}

// missingResources leaves out the machine's own instance, as its loss is no fault of the spec.
func missingResources() []pattern {
	return compile(fleet.FailureMissing,
		// AWS
		"InvalidSubnetID.NotFound", "InvalidGroup.NotFound", "InvalidAMIID.NotFound", "InvalidKeyPair.NotFound",
		"InvalidVpcID.NotFound", "NoSuchEntity", "Invalid IAM Instance Profile",
		// Azure
		"InvalidResourceReference", "ResourceGroupNotFound", "PlatformImageNotFound", "GalleryImageNotFound",
		// GCP
		"/networks/...not found", "/subnetworks/...not found", "/images/...not found",
		// OpenStack
		"NetworkNotFound", "security group...not found", "flavor...could not be found", "image...could not be found",
		// KubeVirt
		"ErrorPvcNotFound", "ErrorDataVolumeNotFound",
		// vSphere
		"unable to find template", "resource pool '...not found", "network '...not found", "datastore '...not found",
		// Hive
		"AWSSubnetDoesNotExist", "AWSVPCDoesNotExist", "NoMatchingRoute53Zone", "TargetGroupNotFound",
		"GCPInstanceTypeNotFound",
	)
}

// exceededQuotas comes before lackingCapacity, because AWS explains its vCPU quota in terms of capacity.
func exceededQuotas() []pattern {
	return compile(fleet.FailureQuota,
		// AWS, where LimitExceeded ends many codes, and Hive
		"LimitExceeded", "MaxSpotInstanceCountExceeded", "TooManyRoute53Zones", "GCPQuotaSSDTotalGBExceeded",
		// Azure, GCP and Hive
		"QuotaExceeded", "exceeding...quota", "PublicIPCountLimitReached", "QUOTA_EXCEEDED", "Quota '...' exceeded",
		// OpenStack
		"Quota exceeded", "OverQuota", "VolumeSizeExceedsAvailableQuota", "number of ports exceeded",
		// IBM VPC and KubeVirt
		"over_quota", "over quota", "exceeded quota",
	)
}

func lackingCapacity() []pattern {
	return compile(fleet.FailureCapacity,
		// AWS and Hive
		"InsufficientInstanceCapacity", "InsufficientHostCapacity", "InsufficientVolumeCapacity",
		"InsufficientCapacity", "UnfulfillableCapacity", "ReservationCapacityExceeded",
		"InsufficientFreeAddressesInSubnet", "AWSSubnetInsufficientIPSpace",
		// Azure
		"SkuNotAvailable", "AllocationFailed", "Overconstrained...AllocationRequest", "SubnetIsFull",
		// GCP
		"RESOURCE_POOL_EXHAUSTED", "not have enough resources", "IP_SPACE_EXHAUSTED",
		// OpenStack and IBM VPC
		"NoValidHost", "No valid host", "IpAddressGenerationFailure", "cannot_start_capacity",
		// KubeVirt
		"ErrorUnschedulable", "Insufficient cpu", "Insufficient memory", "Insufficient devices.kubevirt.io",
		// vSphere
		"Insufficient disk space", "Insufficient resources", "Insufficient...ResourcesFault",
		// Cluster API gives this reason for quotas too, so every other pattern goes first.
		"InsufficientResources",
	)
}
