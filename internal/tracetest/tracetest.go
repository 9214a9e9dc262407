// Package tracetest spells out runs, for tests to compare.
package tracetest

import (
	"fmt"

	"github.com/repick/repick/trace"
)

// Outcomes shows each attempt as its task and outcome: "a=true", "b=0.5" or "c=".
func Outcomes(run *trace.Run) []string {
	var all []string
	for _, a := range run.Attempts {
		text := a.Task + "="
		if a.Outcome.Resolved != nil {
			text += fmt.Sprint(*a.Outcome.Resolved)
		}
		if a.Outcome.Score != nil {
			text += fmt.Sprint(*a.Outcome.Score)
		}
		all = append(all, text)
	}
	return all
}
