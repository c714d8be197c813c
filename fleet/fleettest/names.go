package fleettest

import (
	"fmt"
	"regexp"

	"github.com/fleetplan/fleetplan/fleet"
)

var dnsLabel = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)

// FreshNames is the [Invariant] that a new cluster's name is a DNS label, and not
// one that a claim would take for the cluster that it once had.
func FreshNames(before, after fleet.Snapshot) error {
	if len(after.Clusters) <= len(before.Clusters) {
		return nil
	}
	for c := range each(after.Clusters) {
		if c.Name == "" || find(before.Clusters, c.Key()) != nil {
			continue
		}
		if !dnsLabel.MatchString(c.Name) {
			return fmt.Errorf("the name of the new %s is not a DNS label", c.Ref())
		}
		for claim := range each(before.Claims) {
			if claim.Cluster == c.Key() {
				return fmt.Errorf("the new %s has the name of the cluster that %s had", c.Ref(), claim.Ref())
			}
		}
	}
	return nil
}
