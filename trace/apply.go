package trace

import "cmp"

// Apply applies the options that name tasks by path and that bring outcomes.
// [Load] and [Parse] do so themselves; it is for a run that comes from elsewhere.
func (r *Run) Apply(opts *Options) error {
	o, err := opts.checked()
	if err != nil {
		return err
	}
	for i := range r.Attempts {
		if a := &r.Attempts[i]; len(a.Sessions) > 0 && !a.IsExport() {
			a.Task = cmp.Or(o.taskIn(a.Sessions[0].File), a.Task)
		}
	}
	if o.Assume != nil {
		r.assume(o.Assume)
	}
	return nil
}

func (r *Run) assume(guess func(Attempt) (resolved, ok bool)) {
	for i := range r.Attempts {
		a := &r.Attempts[i]
		if a.Outcome.Known() {
			continue
		}
		if resolved, ok := guess(*a); ok && (!resolved || a.Outcome.CutOff == "") {
			a.Outcome.Resolved, a.Outcome.Assumed = &resolved, true
		}
	}
}
