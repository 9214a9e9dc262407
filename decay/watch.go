package decay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/repick/repick/trace"
)

// Watch judges every session of a run. A subagent is judged on its own calls,
// and its findings go into its parent's.
func Watch(run *trace.Run, opts *Options) (*Report, error) {
	cfg, err := opts.settings()
	if err != nil {
		return nil, err
	}
	if run == nil {
		return nil, errors.New("no run to watch")
	}
	report := &Report{}
	for _, attempt := range run.Attempts {
		monitors := make([]*Monitor, len(attempt.Sessions))
		for i, s := range attempt.Sessions {
			monitors[i] = newMonitor(cfg)
			bySettling := func(a, b trace.Call) int { return cmp.Compare(a.Settled, b.Settled) }
			for _, call := range slices.SortedStableFunc(slices.Values(s.Calls), bySettling) {
				monitors[i].Observe(call)
			}
		}
		report.add(attempt.Sessions, monitors, attempt.Outcome.CutOff)
	}
	if len(run.Attempts) == 0 {
		for _, p := range run.Skipped {
			if p.Kind == trace.NoActivity {
				report.add([]trace.Session{{File: p.File}}, []*Monitor{newMonitor(cfg)}, "")
			}
		}
	}
	report.Verdict = cmp.Or(report.Verdict, Undecided)
	return report, nil
}

// add adds the sessions of one attempt, each with its monitor.
func (r *Report) add(sessions []trace.Session, monitors []*Monitor, cutOff string) {
	first := len(r.Sessions)
	places := map[string]int{}
	for _, subagents := range []bool{false, true} {
		for i, s := range sessions {
			if (s.Parent != "") != subagents {
				continue
			}
			judged := monitors[i].Session()
			judged.ID, judged.File = s.ID, s.File
			at, known := places[s.Parent]
			switch {
			case subagents && known:
				r.Sessions[at].include(judged)
			case subagents && len(r.Sessions) > first && !isSubagent(sessions, r.Sessions[first].ID):
				at = first
				r.Sessions[at].include(judged)
			default:
				if at = len(r.Sessions); subagents {
					judged.Notes = append(judged.Notes, "a subagent of "+s.Parent+", which is not in the input")
				}
				r.Sessions = append(r.Sessions, judged)
			}
			places[s.ID] = at
			r.Verdict = worse(r.Verdict, r.Sessions[at].Verdict)
		}
	}
	if last := len(r.Sessions) - 1; cutOff != "" && last >= first {
		r.Sessions[last].Notes = append(r.Sessions[last].Notes, "the run was cut off: "+cutOff)
	}
}

func isSubagent(sessions []trace.Session, id string) bool {
	return slices.ContainsFunc(sessions, func(s trace.Session) bool { return s.ID == id && s.Parent != "" })
}

// include takes a subagent's findings into its parent's.
func (s *Session) include(sub Session) {
	if len(sub.Classes) == 0 {
		return
	}
	s.Verdict = worse(s.Verdict, sub.Verdict)
	s.Subagents = append(s.Subagents, Subagent{ID: sub.ID, File: sub.File, Classes: sub.Classes})
	for _, warning := range sub.Warnings {
		warning.Subagent = sub.ID
		s.Warnings = append(s.Warnings, warning)
	}
	for _, alert := range sub.Alerts {
		alert.Subagent = sub.ID
		s.Alerts = append(s.Alerts, alert)
	}
}

func worse(a, b Verdict) Verdict {
	switch {
	case a == Decayed || b == Decayed:
		return Decayed
	case a == Healthy || b == Healthy:
		return Healthy
	}
	return Undecided
}
