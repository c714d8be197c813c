// Package memory reads and writes an owner's [fleet.Memory].
//
// The text is a version, then named lists of whole numbers:
//
//	v1 mark=12 spent=1893456000,60
//
// Each list belongs to one feature, which gives it its meaning and checks it. A
// list with an unknown name is dropped, so an older release opens a newer one's
// memory. Changing the meaning of a list takes a new name.
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
)

const version = "v1"

// Record is a memory, read. The byte limits, which each feature keeps to, add up
// to less than [fleet.MaxMemory].
type Record struct {
	// Mark is the highest number in the name of a deleted cluster (32 bytes).
	Mark []int64
	// Backoff is a pool's run of failures, Failed the clusters that it has counted, and
	// Asked the names that it last asked for (160 bytes together).
	Backoff, Failed, Asked []int64
	// Stalled is how many wakes no claim waits for, and when the pool last woke another (30 bytes).
	Stalled []int64
	// Spent is the recent disruptions that a budget's rate counts (2,200 bytes).
	Spent []int64
	// Demand and Bursts are what a pool has learnt about its claims (1,570 bytes together).
	Demand, Bursts []int64
	// Unused stands in for them until the first claim. It is when the pool began to wait for one.
	Unused []int64
	// Advised is the size last advised for a pool that another controller runs (30 bytes).
	Advised []int64

	// A node pool has Spent and these two, and none of the others.

	// Missing is the deleted nodes that nothing has made up for (1,400 bytes).
	Missing []int64
	// Joins is how its replacements have fared (64 bytes).
	Joins []int64
}

type list struct {
	name    string
	numbers *[]int64
}

func (r *Record) lists() [12]list {
	return [...]list{
		{"mark", &r.Mark}, {"backoff", &r.Backoff}, {"spent", &r.Spent},
		{"demand", &r.Demand}, {"bursts", &r.Bursts}, {"unused", &r.Unused}, {"advised", &r.Advised},
		{"missing", &r.Missing}, {"joins", &r.Joins}, {"failed", &r.Failed}, {"asked", &r.Asked}, {"stalled", &r.Stalled},
	}
}

// Read parses a memory. With an error it returns the empty record, to start afresh from.
func Read(m fleet.Memory) (Record, error) {
	if m == "" {
		return Record{}, nil
	}
	if len(m) > fleet.MaxMemory {
		return Record{}, fmt.Errorf("is %d bytes long, over the limit of %d", len(m), fleet.MaxMemory)
	}
	head, rest, _ := strings.Cut(string(m), " ")
	if head != version {
		return Record{}, errors.New("does not start with the version " + version)
	}
	var r Record
	for field := range strings.FieldsSeq(rest) {
		name, text, _ := strings.Cut(field, "=")
		numbers, err := parseNumbers(text)
		if err != nil {
			return Record{}, fmt.Errorf("%.20q is not a list of whole numbers", name)
		}
		for _, l := range r.lists() {
			if l.name == name {
				*l.numbers = numbers
			}
		}
	}
	return r, nil
}

// MayHaveStalled tells without parsing that a memory lacks the list Stalled, as nearly all do.
// Each plan with a waiting claim asks, which BenchmarkRun of package sim shows for a pool that follows demand.
func MayHaveStalled(m fleet.Memory) bool { return strings.Contains(string(m), "stalled=") }

func parseNumbers(text string) ([]int64, error) {
	numbers := make([]int64, 0, strings.Count(text, ",")+1)
	for digits := range strings.SplitSeq(text, ",") {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

// Text returns the memory to store. It is empty when there is nothing to remember.
func (r Record) Text() fleet.Memory {
	text := append(make([]byte, 0, 256), version...)
	for _, l := range r.lists() {
		for i, n := range *l.numbers {
			if i == 0 {
				text = append(append(append(text, ' '), l.name...), '=')
			} else {
				text = append(text, ',')
			}
			text = strconv.AppendInt(text, n, 10)
		}
	}
	if len(text) == len(version) {
		return ""
	}
	return fleet.Memory(text)
}

// RoundUp returns an instant as a memory keeps it: in whole seconds, and never earlier.
func RoundUp(t time.Time) time.Time { return t.Add(time.Second - 1).Truncate(time.Second).UTC() }

// SecondOrZero returns the number for an optional time: its Unix time, rounded up, or 0 for none.
// The epoch itself is stored as a second later.
func SecondOrZero(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return cmp.Or(RoundUp(t).Unix(), 1)
}

// TimeOrZero is the reverse of [SecondOrZero].
func TimeOrZero(second int64) time.Time {
	if second == 0 {
		return time.Time{}
	}
	return time.Unix(second, 0).UTC()
}

// Version returns the number under which a memory notes an owner's version.
func Version(version string) int64 { return int64(crc32.ChecksumIEEE([]byte(version))) }

// IsTime reports whether a number is a Unix time that a memory may hold: one of at most 12 characters.
func IsTime(second int64) bool { return second > -1e11 && second < 1e12 }

// Fault describes a memory, or one list of it, that could not be read.
func Fault(err error) fleet.Fault {
	return fleet.Fault{Field: "memory", Cause: err.Error(), Remedy: "store it exactly as given; it starts afresh, and each rate counts as spent for one period"}
}
