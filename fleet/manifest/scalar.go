package manifest

import (
	"encoding"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/fleetplan/fleetplan/fleet"
)

// count is a peer's whole number from 0 to the greatest int32.
type count int

// optional returns nil for a count that is absent.
func (c *count) optional() *int { return (*int)(c) }

// unreadableDuration stands for a duration that could not be read. Zero would mean "none".
const unreadableDuration = -time.Nanosecond

// describe quotes a value for a message, cut short.
func describe(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "a mapping"
	case value.IsArray():
		return "a list"
	case value.Type == gjson.String:
		return fmt.Sprintf("%.60q", value.Str)
	}
	return fmt.Sprintf("%.60s", value.Raw)
}

// word returns a scalar as it was written, so that an unquoted version 4.10 does not become 4.1.
func word(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func (d *decoder) text(value gjson.Result) string {
	if value.Type == gjson.JSON {
		d.fail(describe(value)+" is not text", "write one value, in quotes if it has brackets")
		return ""
	}
	// A copy, or the snapshot would keep the whole input alive.
	return strings.Clone(word(value))
}

func (d *decoder) parse(target encoding.TextUnmarshaler, value gjson.Result) {
	if value.Type == gjson.JSON {
		d.text(value)
	} else if err := target.UnmarshalText([]byte(word(value))); err != nil {
		d.fail(fmt.Sprintf("%.200s", err), "write it in that form")
	}
}

// boolean also takes the words of YAML 1.1, as kubectl does.
func (d *decoder) boolean(value gjson.Result) bool {
	switch strings.ToLower(word(value)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		d.fail(describe(value)+" is neither true nor false", "use true or false")
	}
	return false
}

// status ignores case, because YAML makes a boolean of an unquoted True.
func (d *decoder) status(value gjson.Result) fleet.ConditionStatus {
	for _, status := range [...]fleet.ConditionStatus{fleet.True, fleet.False, fleet.Unknown, ""} {
		if strings.EqualFold(word(value), string(status)) {
			return status
		}
	}
	d.fail(describe(value)+" is not a status", "use True, False or Unknown")
	return fleet.Unknown
}

// power checks only the case, as any other word stands for a power that is changing.
func (d *decoder) power(value gjson.Result) fleet.Power {
	power := fleet.Power(d.text(value))
	for _, known := range [...]fleet.Power{fleet.Running, fleet.Hibernating} {
		if power != known && strings.EqualFold(string(power), string(known)) {
			d.fail(describe(value)+" is spelt in the wrong case", "use "+string(known))
			return known
		}
	}
	return power
}

// disruption takes any word, as callers have reasons of their own, but not a near
// miss of a known one, which would switch a budget off. The planners check the case.
func (d *decoder) disruption(value gjson.Result) fleet.Disruption {
	reason := d.text(value)
	for _, known := range [...]fleet.Disruption{fleet.DisruptionExpired, fleet.DisruptionEmpty, fleet.DisruptionStale, fleet.DisruptionEvicted} {
		if edits, near := slips(reason, string(known)); near && edits > 0 {
			d.fail(describe(value)+" is not a known reason", "did you mean "+string(known)+"?")
			return known
		}
	}
	return fleet.Disruption(reason)
}

func (d *decoder) number(value gjson.Result) float64 {
	if value.Type != gjson.Number || math.IsInf(value.Num, 0) {
		d.fail(describe(value)+" is not a number", "write it in digits, without quotes")
		return 0
	}
	return value.Num
}

// integer also takes forms such as 3.0 and 1e3, as kubectl does.
func (d *decoder) integer(value gjson.Result, bits int) int64 {
	n, err := strconv.ParseInt(value.Raw, 10, bits)
	switch {
	case err == nil:
		return n
	case value.Type != gjson.Number:
		d.fail(describe(value)+" is not a whole number", "write it in digits, without quotes or a leading zero")
	case value.Num != math.Trunc(value.Num):
		d.fail(describe(value)+" is not a whole number", "round it")
	case math.Abs(value.Num) >= math.Ldexp(1, min(bits-1, 53)):
		d.fail(describe(value)+" is out of range", "use a smaller number")
	default:
		return int64(value.Num)
	}
	return 0
}

func (d *decoder) count(value gjson.Result) count {
	if value.Num < 0 {
		d.fail(describe(value)+" is negative", "use 0 or more")
		return 0
	}
	return count(d.integer(value, 32))
}

func (d *decoder) duration(value gjson.Result) time.Duration {
	duration, err := time.ParseDuration(word(value))
	switch {
	case err != nil:
		d.fail(describe(value)+" is not a duration", "use one such as 90s, 30m or 48h")
	case duration < 0 && !d.own:
		d.fail(describe(value)+" is negative", "use a duration such as 30m, or leave it out")
	default:
		return duration
	}
	return unreadableDuration
}

// timeLayouts has RFC 3339 also as YAML libraries and strftime write it. Each needs a zone.
var timeLayouts = [...]string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700"}

func (d *decoder) instant(value gjson.Result) time.Time {
	text := word(value)
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC()
		}
	}
	offset, relative := relativeTime(text)
	switch {
	case relative && !d.now.IsZero():
		return d.now.Add(offset)
	case relative && d.own:
		d.fail(describe(value)+" counts from now, which the file does not give", "add now, or write the time in full")
	default:
		d.fail(describe(value)+" is not a time", "use one such as 2030-01-07T12:00:00Z")
	}
	return time.Time{}
}

// relativeTime reads "now", or a duration with a sign.
func relativeTime(text string) (offset time.Duration, ok bool) {
	offset, err := time.ParseDuration(text)
	return offset, text == "now" || err == nil && (text[0] == '-' || text[0] == '+')
}

func (d *decoder) zone(value gjson.Result) *time.Location {
	zone, err := loadZone(word(value))
	if err != nil {
		d.fail(describe(value)+" is not a known time zone", "use a name such as Europe/Berlin or UTC")
	}
	return zone
}

// loadZone refuses the machine's own zone, which would give one file different meanings.
func loadZone(name string) (*time.Location, error) {
	if name == "Local" {
		return nil, fmt.Errorf("the time zone %s differs from one machine to the next", name)
	}
	return time.LoadLocation(strings.Clone(name))
}
