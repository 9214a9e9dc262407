package decay

import (
	"fmt"
	"slices"

	"github.com/repick/repick/internal/words"
)

// tooShort reports whether no class could have shown decay.
func (s *Session) tooShort() bool {
	return !slices.ContainsFunc(s.workers(), func(w Subagent) bool {
		return slices.ContainsFunc(w.Classes, func(c Class) bool { return !c.TooFew })
	})
}

// failing names the classes that mostly fail without an alert.
func (s *Session) failing() []string {
	var names []string
	for _, w := range s.workers() {
		for _, c := range w.Classes {
			if c.Failing && !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// Summary gives the verdict in one line of plain words.
func (r *Report) Summary() string {
	count, short, failing := map[Verdict]int{}, 0, 0
	for _, s := range r.Sessions {
		switch count[s.Verdict]++; {
		case s.Verdict != Healthy:
		case len(s.failing()) > 0:
			failing++
		case s.tooShort():
			short++
		}
	}
	switch {
	case len(r.Sessions) == 0:
		return "Cannot tell: there is no session to judge"
	case r.Verdict == Undecided && partlyUnread(r.Skipped, 0):
		return "Cannot tell: no alert, but part of the input could not be read"
	case len(r.Sessions) > 1 && r.Verdict == Healthy && failing > 0:
		return fmt.Sprintf("No alert, but in %d of %d sessions a class of calls mostly fails", failing, len(r.Sessions))
	case r.Verdict == Healthy && failing > 0:
		return "No alert, but most of the latest " + words.List(r.Sessions[0].failing(), 4) + " calls failed"
	case len(r.Sessions) > 1:
		text := fmt.Sprintf("%s: of %d sessions, %d decayed, %d healthy",
			map[Verdict]string{Decayed: "Decayed", Healthy: "Healthy", Undecided: "Cannot tell"}[r.Verdict], len(r.Sessions), count[Decayed], count[Healthy]-failing)
		if r.Verdict == Healthy && short == count[Healthy] {
			return fmt.Sprintf("No alert, but none of the %d sessions has enough results to show decay", len(r.Sessions))
		}
		if short > 0 {
			text += fmt.Sprintf(" (%d of them too short to show decay)", short)
		}
		if failing > 0 {
			text += fmt.Sprintf(", %d failing without an alert", failing)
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
