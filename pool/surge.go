package pool

// With a surge, a worn cluster is replaced the other way round. The pool first
// wants one more cluster for each worn one, up to Surge, and the ordinary refill
// builds them. A worn cluster goes only when the pool is full without it. So a
// version that cannot install costs failed installs, and never the old stock.

// surge is how many clusters the pool wants beyond its size and waiting claims.
func (k *keeper) surge() int { return min(k.pool.Surge, len(k.worn.left)) }

// replacementIsInstalled reports whether the pool would still be full of
// installed clusters with one fewer.
func (k *keeper) replacementIsInstalled() bool {
	return k.installed() > k.needed()+k.pool.UnreadableClaims
}
