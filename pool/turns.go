package pool

import "container/heap"

// turn is what follows when a pool has had its turn.
type turn int

const (
	goesOn  turn = iota // it lines up again
	passes              // it gets no further turn
	allDone             // nobody does
)

// takeTurns keeps giving a turn to the keeper of the lowest rank, and of several to the oldest.
func takeTurns(keepers []*keeper, rank func(*keeper) int64, take func(*keeper) turn) {
	line := make(turnLine, len(keepers))
	for i, k := range keepers {
		line[i] = place{rank(k), i}
	}
	heap.Init(&line)
	for len(line) > 0 {
		k := keepers[line[0].keeper]
		switch take(k) {
		case goesOn:
			line[0].rank = rank(k)
			heap.Fix(&line, 0)
		case passes:
			heap.Pop(&line)
		case allDone:
			return
		}
	}
}

type place struct {
	rank   int64
	keeper int
}

// turnLine is a heap of places.
type turnLine []place

func (l turnLine) Len() int      { return len(l) }
func (l turnLine) Swap(i, j int) { l[i], l[j] = l[j], l[i] }
func (l turnLine) Less(i, j int) bool {
	return l[i].rank < l[j].rank || l[i].rank == l[j].rank && l[i].keeper < l[j].keeper
}
func (l *turnLine) Push(p any) { *l = append(*l, p.(place)) }
func (l *turnLine) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}
