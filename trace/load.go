package trace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
)

// Load reads files, folders (searched in depth) and "-" into one run. The
// files of a named session's subagents are read with it. Harbor's trials and
// SWE-bench's reports give tasks their outcomes, and an outcome file alone is a run.
//
// A named file that cannot be read or is no transcript is an error, and so is
// a bad line in an export. Other files in a folder, and damaged lines in an
// agent's own files, are listed in [Run.Skipped].
func Load(ctx context.Context, paths []string, opts *Options) (*Run, error) {
	o, err := opts.checked()
	if err != nil {
		return nil, err
	}
	sources, err := findSources(ctx, paths, true)
	if err != nil {
		return nil, err
	}
	var files []*file
	err = readAll(ctx, sources, &o, true, func(f *file) bool {
		files = append(files, f)
		return true
	})
	if err != nil {
		return nil, err
	}
	run, err := assemble(runName(slices.Min(paths)), files, &o)
	if err != nil {
		return nil, err
	}
	unmatched := func(f *file) bool { return len(f.parts) == 0 || !o.TaskFrom.MatchString(filepath.ToSlash(f.path)) }
	if o.TaskFrom != nil && len(slices.DeleteFunc(files, unmatched)) == 0 {
		reason := fmt.Sprintf("the task pattern %q matches the path of no transcript", o.TaskFrom)
		run.Skipped = append(run.Skipped, Problem{Kind: Unapplied, File: paths[0], Reason: reason})
	}
	if err := run.apply(&o); err != nil {
		return nil, err
	}
	return run, nil
}

// assemble makes a run of transcripts and results.
func assemble(id string, files []*file, opts *Options) (*Run, error) {
	if err := readTables(files); err != nil {
		return nil, err
	}
	trials, rest := trialsAmong(files)
	run := merge(rest, newCopies(opts.Earlier, files...), opts)
	run.ID = id
	run.addTrials(trials, opts)
	if err := run.addReports(rest); err != nil {
		return nil, err
	}
	run.numberRepeats()
	if opts.Earlier != nil {
		return run, run.continueFrom(opts.Earlier)
	}
	return run, nil
}

// Parse reads one transcript or export from r, as [Load] does from a file.
func Parse(r io.Reader, opts *Options) (*Run, error) {
	o := *cmp.Or(opts, &Options{})
	o.Stdin = r
	return Load(context.Background(), []string{stdin}, &o)
}

// Walk yields a run for each file at the paths, in the order of their paths,
// and stops after an error. It keeps only a few files in memory, so it does
// not join them: a subagent or a fork with a file of its own comes alone, with
// [Session.Parent] or [Session.ForkOf] set. Copies are still marked.
// Outcomes belong to a whole run, so no file of them is read.
// Tasks are not named by their prompts, unless those are split.
func Walk(ctx context.Context, paths []string, opts *Options) iter.Seq2[*Run, error] {
	return func(yield func(*Run, error) bool) {
		o, err := opts.checked()
		o.Outcomes, o.OutcomeFrom, o.walking = "", "", true
		var sources []source
		if err == nil {
			sources, err = findSources(ctx, paths, false)
		}
		if err == nil {
			seen := newCopies(o.Earlier)
			err = readAll(ctx, sources, &o, false, func(f *file) bool {
				run := merge([]*file{f}, seen, &o)
				run.ID = f.path
				if err := run.apply(&o); err != nil {
					yield(nil, err)
					return false
				}
				return yield(run, nil)
			})
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// merge makes a run of files that have been read.
func merge(files []*file, seen *copies, opts *Options) *Run {
	run := &Run{}
	linkTrajectories(files)
	// Originals must be marked before the files that repeat them.
	for _, f := range slices.SortedStableFunc(slices.Values(files), func(a, b *file) int { return cmp.Compare(a.derived(), b.derived()) }) {
		if seen.isTwin(f) {
			f.lendFigures(files)
			f.parts = nil
			f.skipped = append(f.skipped, Problem{Kind: NoActivity, File: f.path, Reason: "the same session as another file"})
			continue
		}
		seen.mark(f)
		seen.warnOfRepeats(f)
	}
	for _, f := range files {
		run.Skipped = append(run.Skipped, f.skipped...)
		if len(f.skipped) == 0 && !f.active() && f.results == nil {
			run.Skipped = append(run.Skipped, Problem{Kind: NoActivity, File: f.path, Reason: "has no prompts, replies or calls of its own"})
		}
	}
	run.Attempts = attemptsOf(files, opts)
	for _, f := range files {
		if slices.ContainsFunc(f.parts, func(p *part) bool { return p.apportioned }) {
			run.warn(f.path, 0, "has totals only for the whole session; each prompt's share is an estimate")
		}
	}
	return run
}

// derived ranks how likely a file is to repeat another.
func (f *file) derived() int {
	switch {
	case len(f.parts) == 0:
		return 0
	case f.format.Stream:
		return 2
	case f.parts[0].Parent != "" || f.parts[0].ForkOf != "":
		return 1
	}
	return 0
}

// lendFigures gives a session what only its standard output tells.
func (f *file) lendFigures(files []*file) {
	from := f.parts[0]
	for _, other := range files {
		if other != f && len(other.parts) > 0 && other.parts[0].identity == from.identity {
			to := other.parts[0]
			to.raw.Offer(from.Offered...)
			to.Offered, to.raw.CutOff = to.raw.Offered, cmp.Or(to.raw.CutOff, from.raw.CutOff)
			to.raw.Totals.Cost = cmp.Or(to.raw.Totals.Cost, from.raw.Totals.Cost)
		}
	}
}

func runName(path string) string {
	if path == stdin {
		return "stdin"
	}
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	name := filepath.Base(trimCompression(path))
	if ext := filepath.Ext(name); ext == ".jsonl" || ext == ".json" || ext == ".csv" || ext == ".tsv" {
		return trimExtension(name)
	}
	return name
}
