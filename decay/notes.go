package decay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/trace"
)

// notes says what limits a monitor's verdict.
func (m *Monitor) notes(classes []Class) []string {
	var notes, thin, hidden []string
	for _, class := range classes {
		s := m.state.Classes[class.Name]
		if class.TooFew {
			thin = append(thin, fmt.Sprintf("%s (%d)", class.Name, s.N))
		}
		if m.poorSoFar(s) {
			notes = append(notes, fmt.Sprintf("only %d of %d %s calls worked, which is an alert once the window is full", s.Successes, s.N, class.Name))
		}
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

func (m *Monitor) poorSoFar(s *series) bool {
	return s.Alert == nil && s.N >= m.cfg.MinSample && s.N < m.cfg.Window && float64(s.Successes) < m.cfg.MinRate*float64(s.N)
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

// tooShort reports whether no class could have shown decay.
func (s *Session) tooShort() bool {
	return !slices.ContainsFunc(s.workers(), func(w Subagent) bool {
		return slices.ContainsFunc(w.Classes, func(c Class) bool { return !c.TooFew })
	})
}

// Summary gives the verdict in one line of plain words.
func (r *Report) Summary() string {
	count, short := map[Verdict]int{}, 0
	for _, s := range r.Sessions {
		if count[s.Verdict]++; s.Verdict == Healthy && s.tooShort() {
			short++
		}
	}
	switch {
	case len(r.Sessions) == 0:
		return "Cannot tell: there is no session to judge"
	case r.Verdict == Undecided && partlyUnread(r.Skipped, 0):
		return "Cannot tell: no alert, but part of the input could not be read"
	case len(r.Sessions) > 1:
		text := fmt.Sprintf("%s: of %d sessions, %d decayed, %d healthy",
			map[Verdict]string{Decayed: "Decayed", Healthy: "Healthy", Undecided: "Cannot tell"}[r.Verdict], len(r.Sessions), count[Decayed], count[Healthy])
		if r.Verdict == Healthy && short == count[Healthy] {
			return fmt.Sprintf("No alert, but none of the %d sessions has enough results to show decay", len(r.Sessions))
		}
		if short > 0 {
			text += fmt.Sprintf(" (%d of them too short to show decay)", short)
		}
		return fmt.Sprintf("%s, %d undecided", text, count[Undecided])
	case r.Verdict == Healthy && short > 0:
		return "No alert, but no class of calls has enough results to show decay"
	case r.Verdict == Healthy:
		return "Healthy: no class of calls has an alert"
	case r.Verdict == Undecided:
		return "Cannot tell: no class of calls has enough known results"
	}
	var classes []string
	for _, a := range r.Sessions[0].Alerts {
		if a.Subagent != "" {
			a.Class = "a subagent's " + a.Class
		}
		classes = append(classes, a.Class)
	}
	return "Decayed: " + words.List(classes, 4) + " calls are failing"
}
