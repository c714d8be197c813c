// Package demand chooses how many of a pool's clusters run, from the claims that
// the pool has seen.
//
// A claim misses when no cluster is running for it. Each handover wakes another,
// so with n set to run a claim misses only if n others came just before it, while
// their replacements are still waking. The misses to expect in an hour are therefore
//
//	rate × crowding^n
//
// where rate is the forecast of claims an hour, and crowding is the chance that a
// claim has another close ahead of it. The pool runs the fewest clusters that keep
// this under an allowance. One allowance for all hours is what makes it cheap: a
// cluster runs in the hours where it saves the most claims, and the misses that the
// goal permits are spent on the quiet ones.
//
// The forecast only has to rank the hours. How many claims are served is settled
// by feedback: each miss beyond the goal's share is a debt that shrinks the
// allowance, until served claims have paid it off.
//
// # Same answer everywhere
//
// A [History] is whole numbers, so it is the same before and after it is stored.
// The arithmetic on it is +, -, × and ÷, which round alike on every processor;
// math.Exp and math.Pow do not. A product that may be added to is wrapped in
// float64(), which forbids the compiler to fuse the two into one rounding.
package demand
