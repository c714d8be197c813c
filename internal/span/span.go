// Package span prints durations as people write them.
package span

import (
	"strings"
	"time"
)

// Of returns 8h for 8h0m0s, and 1h30m for 1h30m0s. [time.ParseDuration] reads it back.
func Of(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
