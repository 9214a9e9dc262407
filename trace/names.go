package trace

import "strings"

// name gives an attempt the name that the user's pattern found, if it found one.
func (a *Attempt) name(task string) {
	if task != "" {
		a.Task, a.Named = task, true
	}
}

// keepNames gives attempts the names that the user gave them in an earlier
// reading, so that outcomes under those names still find them.
func (r *Run) keepNames(earlier *Run) {
	byID, bySession := map[string]string{}, map[string]string{}
	for _, a := range earlier.Attempts {
		if !a.Named {
			continue
		}
		if byID[a.ID] = a.Task; len(a.Sessions) > 0 && strings.Contains(a.ID, loneMark) {
			bySession[a.Sessions[0].ID] = a.Task
		}
	}
	for i := range r.Attempts {
		if a := &r.Attempts[i]; !a.Named {
			if len(a.Sessions) > 0 && !a.IsExport() && !a.isSplit() {
				a.name(bySession[a.Sessions[0].ID])
			}
			a.name(byID[a.ID])
		}
	}
}

// setsApart reports whether a fork is at another task than its original.
func (o *Options) setsApart(fork, original *part) bool {
	return statedTask(fork, o) != statedTask(original, o) || o.namedApart(fork.ID, original.ID)
}

// namedApart reports whether two sessions were different attempts in an earlier
// reading because of the names that the user gave them.
func (o *Options) namedApart(session, other string) bool {
	a, b := o.heads[session], o.heads[other]
	return a != nil && b != nil && a != b && (a.Named || b.Named) && a.Task != b.Task
}

// headsOf indexes a run's attempts by their first session.
func headsOf(run *Run) map[string]*Attempt {
	heads := map[string]*Attempt{}
	for i := range run.Attempts {
		if a := &run.Attempts[i]; len(a.Sessions) > 0 && !a.isSplit() {
			heads[a.Sessions[0].ID] = a
		}
	}
	return heads
}
