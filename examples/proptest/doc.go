// Package proptest shows a property test catching a planner that looks right.
//
//	go test ./examples/proptest          # passes: the mistake is caught
//	go test ./examples/proptest -wrong   # fails, with the smallest fleet that shows it
package proptest
