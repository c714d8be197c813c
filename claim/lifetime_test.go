package claim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetplan/fleetplan/claim"
	"github.com/fleetplan/fleetplan/fleet"
)

func TestLifetime(t *testing.T) {
	const never, unreadable = 0, -1
	for _, c := range []struct{ own, usual, most, want time.Duration }{
		{0, 0, 0, never},
		{3, 0, 0, 3},
		{0, 2, 0, 2},
		{0, 0, 5, 5},
		{3, 2, 5, 3},
		{9, 2, 5, 5},
		{0, 9, 5, 5},
		{3, unreadable, 5, 3},
		{0, unreadable, 5, never},
		{3, 2, unreadable, never},
		{unreadable, 2, 5, never},
	} {
		got := claim.Lifetime(fleet.Claim{Lifetime: c.own}, fleet.Pool{ClaimLifetime: c.usual, MaxClaimLifetime: c.most})
		assert.Equal(t, c.want, got, "%+v", c)
	}
}
