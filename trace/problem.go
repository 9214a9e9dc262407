package trace

import "fmt"

// A ProblemKind says what was skipped.
type ProblemKind string

// The kinds of problem.
const (
	DamagedLine   ProblemKind = "damaged-line"   // the rest of the file was read
	Unreadable    ProblemKind = "unreadable"     // a file in a folder that could not be read
	Unsupported   ProblemKind = "unsupported"    // a transcript in a folder that has no reader
	NotTranscript ProblemKind = "not-transcript" // any other file in a folder
	NoActivity    ProblemKind = "no-activity"    // a transcript without prompts, replies or calls of its own
	Unapplied     ProblemKind = "unapplied"      // an option or an outcome that found nothing to apply to, or another warning
	SuccessesOnly ProblemKind = "successes-only" // outcomes from a list that leaves failures out; the ledger keeps this kind
)

// A Problem is a part of the input that was passed over.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	File string      `json:"file,omitempty"`
	// Line is the first line with this problem, or 0 for the whole file. Count
	// is how many lines have it.
	Line   int    `json:"line,omitempty"`
	Count  int    `json:"count,omitempty"`
	Reason string `json:"reason"`
}

// String gives the place and the reason.
func (p Problem) String() string {
	switch {
	case p.Count > 1:
		return fmt.Sprintf("%s:%d: %s (%d lines in all)", p.File, p.Line, p.Reason, p.Count)
	case p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Reason)
	case p.File == "":
		return p.Reason
	}
	return p.File + ": " + p.Reason
}

// A fileError is a problem that is an error in a file that the user named, and
// is passed over in a folder.
type fileError struct {
	Problem
	cause error
}

func (e fileError) Error() string { return e.String() }

func (e fileError) Unwrap() error { return e.cause }
