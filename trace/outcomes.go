package trace

import "cmp"

// SetOutcomes applies the options that bring outcomes. [Load] and [Parse] do
// so themselves; it is for a run that comes from elsewhere.
func (r *Run) SetOutcomes(opts *Options) error {
	opts = cmp.Or(opts, &Options{})
	if opts.Assume == nil {
		return nil
	}
	for i := range r.Attempts {
		a := &r.Attempts[i]
		if a.Outcome.Known() {
			continue
		}
		if resolved, ok := opts.Assume(*a); ok && (!resolved || a.Outcome.CutOff == "") {
			a.Outcome.Resolved, a.Outcome.Assumed = &resolved, true
		}
	}
	return nil
}
