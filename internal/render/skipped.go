package render

import (
	"fmt"
	"io"

	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/trace"
)

// Warn writes one line of warning.
func Warn(w io.Writer, message string) { fmt.Fprintln(w, "repick: "+Plain(message)) }

// Using says which files were chosen.
func Using(w io.Writer, paths []string) { Warn(w, "using "+words.List(paths, 10)) }

// Skipped says what was passed over: each damaged or unread transcript by
// name, and other files as a count.
func Skipped(w io.Writer, problems []trace.Problem) {
	const most = 10
	counts := map[trace.ProblemKind]int{}
	for _, p := range problems {
		if counts[p.Kind]++; p.Kind == trace.NotTranscript || p.Kind == trace.NoActivity || counts[p.Kind] > most {
			continue
		}
		if p.Kind == trace.Unapplied || p.Kind == trace.SuccessesOnly {
			Warn(w, p.String())
		} else {
			Warn(w, "skipped "+p.String())
		}
	}
	for _, kind := range []trace.ProblemKind{trace.DamagedLine, trace.Unreadable, trace.Unsupported, trace.Unapplied} {
		if counts[kind] > most {
			Warn(w, fmt.Sprintf("and %d more like that (%s)", counts[kind]-most, kind))
		}
	}
	var passed []string
	if n := counts[trace.NotTranscript]; n > 0 {
		passed = append(passed, words.Count(n, "file")+" of other kinds")
	}
	if n := counts[trace.NoActivity]; n > 0 {
		passed = append(passed, words.Count(n, "transcript")+" with no activity or only copies")
	}
	if len(passed) > 0 {
		Warn(w, "passed over "+words.List(passed, 2))
	}
}
