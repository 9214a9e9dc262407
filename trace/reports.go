package trace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repick/repick/internal/outcome"
	"github.com/repick/repick/internal/reader"
)

// loneMark is in the id of an attempt that was first known by its outcome alone.
const loneMark = "#outcome-"

// readResults reads a file that is no transcript as outcomes. In a folder it
// must be a benchmark's own.
func (f *file) readResults() error {
	if !f.named {
		if filepath.Ext(trimCompression(f.path)) == ".json" {
			f.results = outcome.Results(f.path)
		}
		return nil
	}
	var err error
	if f.results, err = outcome.Read(f.path); errors.Is(err, outcome.ErrNone) || !isTable(f.path) {
		return nil
	}
	return err
}

func isTable(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl"}, strings.ToLower(filepath.Ext(trimCompression(path))))
}

// readTables reads the tables of a folder that holds nothing else to compare.
func readTables(files []*file) error {
	if slices.ContainsFunc(files, func(f *file) bool { return len(f.parts) > 0 || f.results != nil }) {
		return nil
	}
	for _, f := range files {
		// Any JSON object of numbers or booleans would pass for a map of outcomes.
		if f.problem != nil || !isTable(f.path) || filepath.Ext(trimCompression(f.path)) == ".json" {
			continue
		}
		switch results, err := outcome.Read(f.path); {
		case err == nil:
			f.results, f.skipped = results, nil
		case !errors.Is(err, outcome.ErrNone) && len(f.skipped) > 0 && f.skipped[0].Kind == NotTranscript:
			return err
		}
	}
	return nil
}

// An entry is what one report says of a task.
type entry struct {
	outcome.Row
	report *file
	used   bool
}

// addReports gives the attempts the outcomes that the input's own files hold,
// and adds the tasks of which there is no transcript. It returns the entries
// of those, which are the run's last attempts.
func (r *Run) addReports(files []*file, opts *Options) ([]*entry, error) {
	var reports []*file
	entries := map[string][]*entry{}
	transcripts := len(r.Attempts) > 0
	for _, f := range files {
		switch {
		case f.results == nil:
		case f.results.Shape == outcome.Table && transcripts:
			if err := r.applyOutcomes(f.results, opts); err != nil {
				return nil, err
			}
		default:
			reports = append(reports, f)
			rows, err := r.runColumnOf(f.results, opts).rowsAsRun()
			if err != nil {
				return nil, err
			}
			for _, row := range rows {
				task := Signature(cmp.Or(row.Task, row.Attempt))
				entries[task] = append(entries[task], &entry{Row: row, report: f})
			}
		}
	}
	attempts := map[string][]*Attempt{}
	for i := range r.Attempts {
		if task, ok := listedAs(&r.Attempts[i], entries); ok {
			attempts[task] = append(attempts[task], &r.Attempts[i])
		}
	}
	places := placesOf(reports)
	var lone []*entry
	for _, task := range slices.Sorted(maps.Keys(entries)) {
		r.credit(attempts[task], entries[task], places)
		lone = append(lone, loneEntries(entries[task], len(attempts[task]))...)
	}
	for _, e := range lone {
		r.Attempts = append(r.Attempts, e.attempt())
	}
	if len(reports) > 0 && !slices.ContainsFunc(reports, func(f *file) bool { return f.results.Shape != outcome.ResolvedOnly }) {
		r.warnOfUnlisted(reports[0].results)
	}
	return lone, nil
}

func (r *Run) warnOfUnlisted(f *outcome.File) {
	r.Skipped = append(r.Skipped, Problem{Kind: SuccessesOnly, File: f.Path, Reason: outcome.LeavesFailuresOut})
}

// listedAs finds the signature under which reports list an attempt: that of its
// task, else of its file's name or a folder above it.
func listedAs[T any](a *Attempt, listed map[string]T) (string, bool) {
	names := []string{a.Task}
	if len(a.Sessions) > 0 && !a.IsExport() && !a.isSplit() {
		path := a.Sessions[0].File
		names = append(names, stem(path), filepath.Base(filepath.Dir(path)), filepath.Base(filepath.Dir(filepath.Dir(path))))
	}
	for _, name := range names {
		if _, ok := listed[Signature(name)]; ok {
			return Signature(name), true
		}
	}
	return "", false
}

// stem is a file's name without its extension.
func stem(path string) string { return strings.TrimSuffix(trimExtension(filepath.Base(path)), ".traj") }

// credit gives one task's attempts their outcomes. A folder may hold several
// runs, so of each shape only the reports nearest to a transcript speak for it.
func (r *Run) credit(attempts []*Attempt, entries []*entry, places reportPlaces) {
	speakers := make([][]*entry, len(attempts))
	claims := map[*entry]int{}
	for i, a := range attempts {
		for _, e := range entries {
			if len(a.Sessions) > 0 && places.isNearest(e.report, a.Sessions[0].File) {
				if e.used = true; !a.Named {
					a.Task = cmp.Or(e.Task, a.Task)
				}
				speakers[i] = append(speakers[i], e)
				claims[e]++
			}
		}
	}
	for i, a := range attempts {
		known := slices.DeleteFunc(slices.Clone(speakers[i]), func(e *entry) bool { return !e.Known() })
		own := slices.DeleteFunc(slices.Clone(known), func(e *entry) bool { return claims[e] > 1 })
		switch other := slices.IndexFunc(own, func(e *entry) bool { return !e.Equal(own[0].Verdict) }); {
		case len(known) == 0 || a.Outcome.Known():
		case len(own) == 0:
			r.warn(known[0].report.path, 0, "has one outcome for %d attempts at %s, so that of %s is unknown", claims[known[0]], a.Task, a.ID)
		case other >= 0:
			r.warn(own[0].report.path, 0, "disagrees with %s about %s, so its outcome is unknown; remove the stale report", own[other].report.path, a.Task)
		default:
			a.setOutcome(own[0].Verdict, "")
		}
	}
}

// reportPlaces holds each folder, with its closing separator, that has a report
// of some shape in it or below it.
type reportPlaces map[reportPlace]bool

type reportPlace struct {
	shape  outcome.Shape
	folder string
}

func placesOf(reports []*file) reportPlaces {
	places := reportPlaces{}
	for _, f := range reports {
		for i := range len(f.path) {
			if f.path[i] == filepath.Separator {
				places[reportPlace{f.results.Shape, f.path[:i+1]}] = true
			}
		}
	}
	return places
}

// isNearest reports whether no other report of its shape shares more folders with the transcript.
func (places reportPlaces) isNearest(report *file, transcript string) bool {
	n := shared(report.path, transcript)
	next := strings.IndexByte(transcript[n:], filepath.Separator)
	return next < 0 || !places[reportPlace{report.results.Shape, transcript[:n+next+1]}]
}

// loneEntries returns the entries for a task that have no transcript. Entries
// of one shape are repeats, and those of other shapes tell the same again.
func loneEntries(entries []*entry, transcripts int) []*entry {
	shape := slices.MinFunc(entries, func(a, b *entry) int { return cmp.Compare(a.report.results.Shape, b.report.results.Shape) }).report.results.Shape
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.report.results.Shape != shape })
	var lone []*entry
	for _, e := range entries {
		if !e.used && len(lone)+transcripts < len(entries) {
			lone = append(lone, e)
		}
	}
	return lone
}

// attempt returns the attempt that is known by this entry alone.
func (e *entry) attempt() Attempt {
	task := masked(cmp.Or(e.Task, e.Attempt))
	signature := []rune(Signature(task))
	key := uint32(reader.KeyOf(e.report.real, string(signature), e.Attempt) >> 32)
	a := Attempt{
		ID: fmt.Sprintf("%s%s%08x", string(signature[:min(len(signature), 60)]), loneMark, key), Task: task,
		Outcome: Outcome{Resolved: e.Resolved, Score: e.Score}, Totals: Usage{Cost: e.Cost},
	}
	if e.Known() && e.report.results.Shape == outcome.Table {
		a.Outcome.Source = FromTable
	}
	return a
}
