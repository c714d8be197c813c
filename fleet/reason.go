package fleet

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// ReasonCode is why an action is taken or held, for programs and metric labels.
// Later releases add codes, and callers' own planners may too.
type ReasonCode string

const (
	// ReasonObserved is for counts and conditions, which report what the planner saw. Subject describes that.
	ReasonObserved ReasonCode = "Observed"
	// ReasonWritePending holds what depends on a write that the snapshot does not show yet.
	ReasonWritePending ReasonCode = "WritePending"
	// ReasonInvalid holds what depends on invalid input, which Subject names or describes.
	ReasonInvalid ReasonCode = "Invalid"
	// ReasonMemoryReset is for a [Remember] that replaces an unreadable [Memory].
	ReasonMemoryReset ReasonCode = "MemoryReset"
)

// Reason is a code and the figures behind it. Each code says which of the other
// fields it uses. No text is made until someone asks for it.
type Reason struct {
	_    extensible
	Code ReasonCode `json:"code"`
	// Have is the number that was found, and Want the target or limit that it was held against.
	// In JSON either is absent when it is 0.
	Have int `json:"have,omitzero"`
	Want int `json:"want,omitzero"`
	// Duration is the lifetime, delay or period concerned. In JSON it is in nanoseconds.
	Duration time.Duration `json:"duration,omitzero"`
	// Subject is the other thing concerned: one object, as [Ref.String] has it, or a
	// name such as a size's. For some codes it is a description, whose words may change.
	Subject string `json:"subject,omitzero"`
}

// String puts the reason into words, which may change. A code of the caller's own
// is printed as it is, with its Subject.
func (r Reason) String() string {
	for _, words := range [...]func(Reason) string{
		generalWords, claimWords, poolWords, demandWords, expiryWords, replacementWords, budgetWords, evictionWords, sizingWords,
	} {
		if text := words(r); text != "" {
			return text
		}
	}
	return strings.TrimSpace(string(r.Code) + " " + r.Subject)
}

// MarshalJSON adds the words, as "message".
func (r Reason) MarshalJSON() ([]byte, error) {
	type fields Reason
	return json.Marshal(struct {
		fields
		Message string `json:"message"`
	}{fields(r), r.String()})
}

func generalWords(r Reason) string {
	switch r.Code {
	case ReasonObserved:
		return cmp.Or(r.Subject, "as observed")
	case ReasonWritePending:
		return "an earlier write has not shown up yet"
	case ReasonInvalid:
		return r.Subject + " is invalid; mend it"
	case ReasonMemoryReset:
		return "the stored memory is unreadable, so it starts afresh"
	default:
		return ""
	}
}
