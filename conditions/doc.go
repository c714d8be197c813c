// Package conditions tells a stalled group from a slow one, and names the cause.
package conditions
