// Package e2e tests the controller against a real API server. Run it with make e2e.
//
// Faults are injected between the controller and the server, in its HTTP
// transport, so the code under test is the code that ships. What it did is judged
// from a watch of the tests' own, by rules that use nothing of the library.
package e2e
