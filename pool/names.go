package pool

import (
	"cmp"
	"errors"
	"time"

	"github.com/fleetplan/fleetplan/fleet"
	"github.com/fleetplan/fleetplan/internal/view"
)

// A new cluster's number is above every number that the snapshot or the pool's
// memory shows for its stem. So a plan that is repeated on old data picks a name that
// is taken, and is refused.
//
// The memory has the numbers that were last asked for, and the highest of a deleted
// cluster, so no name comes back for an old claim to take as its own. A name that was
// asked for and does not show is asked for again while the first request could still
// land. After that it is skipped, because some stores refuse a used name for ever.

// namesInUse has the highest number that the snapshot shows for each stem.
type namesInUse struct {
	view *view.View
	// numbers is nil until a pool wants to create.
	numbers map[string]int64
}

func (n *namesInUse) highest(stem string) int64 {
	if n.numbers == nil {
		n.numbers = make(map[string]int64)
		for i := range n.view.Clusters {
			n.note(n.view.Clusters[i].Name)
		}
		for i := range n.view.Claims {
			n.note(n.view.Claims[i].Cluster.Name)
		}
	}
	return n.numbers[stem]
}

func (n *namesInUse) note(name string) {
	if stem, number, ok := view.SplitName(name); ok && number > n.numbers[stem] {
		n.numbers[stem] = number
	}
}

// namer names the new clusters of one pool.
type namer struct {
	pool   *view.Pool
	stem   string
	inUse  *namesInUse
	memory *poolMemory
	asked  view.Creates
	// first and last are the numbers that this plan has taken, or zero.
	first, last int64
}

func newNamer(pool *view.Pool, inUse *namesInUse, memory *poolMemory) *namer {
	n := &namer{pool: pool, stem: pool.NameStem(), inUse: inUse, memory: memory}
	if v := inUse.view; v.Store.NoMemory {
		n.stem = view.FreshNameStem(pool.Pool, v.Now)
	}
	if len(memory.record.Mark) > 1 || n.mark() < 0 || n.mark() > view.LastNumber {
		memory.discard(&memory.record.Mark, errors.New("its highest cluster number is unreadable"))
	}
	var err error
	if n.asked, err = view.ReadCreates(pool, &memory.record); err != nil {
		memory.discard(&memory.record.Asked, err)
	}
	return n
}

func (n *namer) mark() int64 {
	if len(n.memory.record.Mark) == 0 {
		return 0
	}
	return n.memory.record.Mark[0]
}

// highest returns the number before the next name. Each skip in a row jumps twice as
// far, to get past a long run of used names in a few tries.
func (n *namer) highest() int64 {
	spent := n.asked.First - 1
	if n.asked.Abandoned(n.inUse.view.Now) {
		spent = n.asked.Last + 1<<n.asked.Skips - 1
	}
	return max(n.inUse.highest(n.stem), n.mark(), spent)
}

// limit also makes a pool wait whose creates keep being refused.
func (n *namer) limit() limit {
	if retry := n.retryAt(); n.inUse.view.Now.Before(retry) {
		return limit{0, blocker{why: fleet.Reason{Code: fleet.ReasonCreatesRefused}, until: retry}}
	}
	return limit{n.left(), blockedBy(fleet.ReasonNamesUsedUp, 0, 0)}
}

func (n *namer) left() int { return int(view.LastNumber - n.highest()) }

func (n *namer) retryAt() time.Time { return n.asked.RetryAt(n.pool.Pool) }

func (n *namer) take() string {
	n.last = n.highest() + 1
	n.first = cmp.Or(n.first, n.last)
	name := view.JoinName(n.stem, n.last)
	n.inUse.note(name)
	return name
}

// rememberAsked stores the names that this plan has taken. Creates that wait for a
// delete are not certain to be sent, so their absence is no proof of a refusal. Nor is it
// where the store assigns names of its own.
func (n *namer) rememberAsked(certain bool) {
	certain = certain && !n.inUse.view.Store.AssignsNames
	n.memory.record.Asked = n.asked.Again(n.first, n.last, certain, n.inUse.view.Now).Numbers()
}

// retire remembers the number of a cluster that is about to go.
func (n *namer) retire(name string) {
	if stem, number, ok := view.SplitName(name); ok && number > n.mark() && stem == n.stem {
		n.memory.record.Mark = []int64{number}
		n.memory.noteFact("the numbers of deleted clusters")
	}
}
