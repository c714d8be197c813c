package disruption

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// chargeKey says what a rate was charged for. The charge comes before the delete,
// which may fail, and the key keeps the next attempt from being charged again.
type chargeKey struct {
	tag int64
	// member is a hash from 1 to maxCount, or zero for none in particular.
	member int64
}

// chargeKeyOf names no member that could be taken for a later one of the same name.
func chargeKeyOf(member *fleet.Meta, why fleet.Disruption) chargeKey {
	if member.UID == "" && member.Created.IsZero() {
		return chargeKey{tag: tagOf(why)}
	}
	sum := view.Identity(member)
	hash := binary.BigEndian.Uint64(sum[:]) + uint64(member.Created.UnixNano())
	return chargeKey{tag: tagOf(why), member: 1 + int64(hash%maxCount)}
}

func (e entry) isFor(key chargeKey) bool { return key.member != 0 && e.chargeKey == key }

// earlierAttempt returns the key under which the history has counted this disruption already, or zero.
func (h history) earlierAttempt(member *fleet.Meta, why fleet.Disruption) chargeKey {
	if len(h) == 0 {
		return chargeKey{}
	}
	if key := chargeKeyOf(member, why); slices.ContainsFunc(h, func(e entry) bool { return e.isFor(key) }) {
		return key
	}
	return chargeKey{}
}

// withOneMore counts a disruption of no particular member, if one of the rules has a rate for it.
func (h history) withOneMore(rules []*rule, why fleet.Disruption, now time.Time) history {
	if !hasRateFor(rules, why) {
		return h
	}
	return h.with(chargeKey{tag: tagOf(why)}, now, widestRate(rules))
}
