package sim

// ballast returns a block to keep, and never to touch, while some simulations of so
// many claims run at once. They keep little and drop much, so without one the collector
// would run every few milliseconds. A short run gets a small block, which costs it nothing.
func ballast(claims, atOnce int) []byte {
	const perClaim, mostClaims, mostAtOnce = 4 << 10, 3000, 3
	return make([]byte, perClaim*min(claims, mostClaims)*min(atOnce, mostAtOnce))
}
