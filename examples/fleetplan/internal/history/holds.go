package history

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// interval is how databases and spreadsheets write a duration: "1 day 02:30:00".
	interval = regexp.MustCompile(`^(?:(\d{1,4}) days?,? )?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$`)
	twoParts = regexp.MustCompile(`^\d+:\d\d$`)
)

// readHold returns nil for a cell that is empty, or that has a database's word for that.
func readHold(text string) (*time.Duration, error) {
	text = strings.ToLower(text)
	if text == "" || text == "null" || text == `\n` {
		return nil, nil
	}
	if parts := interval.FindStringSubmatch(text); parts != nil {
		days, _ := strconv.Atoi(parts[1])
		text = fmt.Sprintf("%dh%sh%sm%ss", 24*days, parts[2], parts[3], parts[4])
	}
	hold, err := time.ParseDuration(strings.Join(strings.Fields(text), ""))
	switch {
	case err == nil && hold < 0:
		return nil, errors.New("is negative")
	case err == nil && hold > MaxSpan:
		return nil, fmt.Errorf("is over the limit of %d years", MaxYears)
	case err == nil:
		return &hold, nil
	case number.MatchString(text):
		return nil, errors.New("has no unit; write it like 90s, 90m or 1.5h")
	case twoParts.MatchString(text):
		return nil, errors.New("is ambiguous: it may be hours or minutes; write it like 1:30:00 or 90m")
	}
	return nil, errors.New("is not a duration; write it like 90m, 1h30m or 1:30:00")
}
