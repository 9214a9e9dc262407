package decay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/trace"
)

// half is the success rate under which a class is pointed out, alert or not.
const half = 0.5

// notes says what limits a monitor's verdict.
func (m *Monitor) notes(classes []Class) []string {
	var notes, thin, hidden, unsaved []string
	for _, class := range classes {
		s := m.state.Classes[class.Name]
		if class.TooFew {
			thin = append(thin, fmt.Sprintf("%s (%d)", class.Name, s.N))
		}
		if class.Failing {
			notes = append(notes, m.whyNoAlert(s))
		}
		switch baseline, saved := s.baseline(&m.cfg); {
		case saved && baseline.Rate < half:
			notes = append(notes, fmt.Sprintf("the saved baseline is itself poor: %d of %d %s calls worked", baseline.Successes, baseline.N, class.Name))
		case !saved && m.cfg.Baseline != nil:
			unsaved = append(unsaved, class.Name)
		}
	}
	if len(unsaved) > 0 {
		notes = append(notes, "the saved baseline has too few results for "+words.List(unsaved, len(unsaved))+", so the session's own first results were used")
	}
	for _, name := range slices.Sorted(maps.Keys(m.state.Unknown)) {
		if s, unknown := m.state.Classes[name], m.state.Unknown[name]; s == nil || unknown >= s.Own {
			hidden = append(hidden, words.Count(unknown, name+" call"))
		}
	}
	if len(thin) > 0 {
		notes = append(notes, "too few results to show decay in "+words.List(thin, len(thin)))
	}
	switch {
	case len(hidden) > 0:
		notes = append(notes, "the transcript does not show the result of "+words.List(hidden, len(hidden)))
	case len(classes) == 0 && m.state.Calls > 0:
		notes = append(notes, fmt.Sprintf("of %s, none is in a class and has a known result (rules in --config give classes to other tools)", words.Count(m.state.Calls, "call")))
	}
	return notes
}

func (m *Monitor) whyNoAlert(s *series) string {
	latest := s.latest(&m.cfg)
	if s.N < m.cfg.Window && latest.Rate < m.cfg.MinRate {
		return fmt.Sprintf("only %d of %d %s calls worked, which is an alert once the window is full", latest.Successes, latest.N, s.class)
	}
	text := fmt.Sprintf("only %d of the latest %d %s calls worked", latest.Successes, latest.N, s.class)
	if baseline, saved := s.baseline(&m.cfg); !saved && baseline.Successes < baseline.N {
		return text + "; early failures count as the baseline, so judge it against a good session with --baseline"
	}
	return text + ", which is not yet evidence enough"
}

// weighDamage notes the session's damaged lines. If they are enough to hide a
// decay, it withdraws a verdict of Healthy and returns true.
func (s *Session) weighDamage(damaged map[string]int) bool {
	lines, results, counted := 0, 0, map[string]bool{}
	for _, w := range s.workers() {
		if !counted[w.File] {
			lines, counted[w.File] = lines+damaged[w.File], true
		}
		for _, class := range w.Classes {
			results += class.Results
		}
	}
	if lines > 0 {
		s.Notes = append(s.Notes, words.Count(lines, "damaged line")+" could not be read")
	}
	if s.Verdict != Healthy || !couldHideDecay(lines, results) {
		return false
	}
	s.Verdict = Undecided
	return true
}

// couldHideDecay reports whether so many lines are damaged, beside the calls
// that were read, that no verdict of Healthy can rest on the rest.
func couldHideDecay(damaged, calls int) bool { return damaged >= 10 && 4*damaged >= calls }

// wholeFileUnread reports whether a problem stands for a transcript that was not judged.
func wholeFileUnread(p trace.Problem) bool {
	return p.Kind == trace.Unreadable || p.Kind == trace.Unsupported
}

// partlyUnread reports whether what was skipped could hide a decay among so many calls.
func partlyUnread(skipped []trace.Problem, calls int) bool {
	damaged := 0
	for _, p := range skipped {
		if wholeFileUnread(p) {
			return true
		}
		if p.Kind == trace.DamagedLine {
			damaged += max(p.Count, 1)
		}
	}
	return couldHideDecay(damaged, calls)
}

// workers lists the session itself, under an empty id, and then its subagents.
func (s *Session) workers() []Subagent {
	return append([]Subagent{{File: s.File, Classes: s.Classes}}, s.Subagents...)
}
