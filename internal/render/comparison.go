package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/words"
)

// Comparison adds the report of two runs, with its check if there is one.
func (p *Page) Comparison(r *abtest.Report, check *abtest.Check, verbose bool) {
	p.headline(r.Summary, neutral)
	if check != nil {
		p.headline(CheckText(check), map[abtest.CheckVerdict]tone{abtest.Pass: good, abtest.Fail: bad, abtest.Undecided: caution}[check.Verdict])
	}
	p.note(fmt.Sprintf("Baseline %s, candidate %s: %s.", r.BaselineRun, r.CandidateRun, words.Count(r.Pairs, "paired task")))
	p.results(r)
	p.servers(r)
	p.firstPicks(r)
	if verbose {
		p.tasks(r)
	}
	p.removals(r)
	p.toolUse(r, verbose)
	p.matches("Paired by wording", r.Similar)
	p.matches("Near misses, which --match similar would pair", r.NearMisses[:min(len(r.NearMisses), 10)])
	p.warnings(r)
}

func (p *Page) firstPicks(r *abtest.Report) {
	if len(r.Tools) == 0 {
		return
	}
	p.heading("First pick in each task (counts, not a test)")
	t := table{columns: []column{
		{title: "tool", shrink: 14}, {title: "run", shrink: 10}, {title: "picks", number: true}, {title: "resolved", number: true, drop: 1},
		{title: "avg-secs", number: true, drop: 1}, {title: "tokens", number: true, drop: 2}, {title: "W/L", number: true}, {title: "verdict"},
		{title: "retune hint", drop: 3},
	}}
	for _, row := range r.Tools {
		cells := t.add(name(row.Tool), row.Run, strconv.Itoa(row.Picks), optional(row.Resolved, 2), optional(row.AvgSeconds, 1),
			optional(row.Tokens, 0), fmt.Sprintf("%d/%d", row.Wins, row.Losses), string(row.Verdict), row.Hint)
		if row.Hint != "" {
			cells[7].tone = bad
		}
	}
	p.table(t)
	for _, b := range r.Blamed {
		p.Text(fmt.Sprintf("Losing tool: %s (%s) — block %s (lost %s)", b.Tool, b.Run, b.Tool, words.Count(b.Losses, "task")), Evidence(b))
	}
	switch {
	case len(r.Blamed) > 0 || r.Pairs == 0:
	case slices.ContainsFunc(r.PerTask, func(row abtest.TaskRow) bool { return row.Verdict != abtest.Inconclusive }):
		p.Text("No tool lost decisively.")
	default:
		p.Text("No tool lost decisively: no task has a winner, for want of a resolved outcome or a time.")
	}
	for _, s := range r.Spared {
		p.Text(SparedText(s))
	}
}

// SparedText says why a tool that lost many tasks is not blamed.
func SparedText(s abtest.Spared) string {
	return fmt.Sprintf("%s (%s) lost %s and is not blamed, because %s.", s.Tool, s.Run, words.Count(s.Losses, "task"), s.Reason)
}

// Evidence says how strong the case against a tool is.
func Evidence(b abtest.Blame) string {
	text := fmt.Sprintf("Evidence: %s, %s", b.Strength, words.Count(b.Losses, "task"))
	if b.Wins > 0 {
		text += fmt.Sprintf(" against it and %d for it", b.Wins)
	}
	if text += ", " + words.PValue(b.P); b.Strength == abtest.Weak {
		text += ", which chance could explain"
	}
	return text + "."
}

func (p *Page) tasks(r *abtest.Report) {
	t := table{columns: []column{
		{title: "task_sig", shrink: 18}, {title: "baseline", shrink: 10, drop: 1}, {title: "candidate", shrink: 10, drop: 1},
		{title: "Δsecs", number: true}, {title: "Δresolved", number: true}, {title: "verdict"}, {title: "retune hint", drop: 2},
	}}
	var notes []string
	for _, row := range r.PerTask {
		cells := t.add(name(row.Task), name(row.BaselineTool), name(row.CandidateTool), words.Signed(optional(row.DeltaSeconds, 1)),
			words.Signed(optional(row.DeltaResolved, 2)), string(row.Verdict), strings.Replace(row.Hint, " on "+row.Task, " on "+name(row.Task), 1))
		cells[5].tone = map[abtest.TaskVerdict]tone{abtest.CandidateWins: good, abtest.BaselineWins: bad, abtest.Inconclusive: faint}[row.Verdict]
		for _, note := range row.Notes {
			notes = append(notes, name(row.Task)+": "+note)
		}
	}
	if len(t.rows) > 0 {
		p.heading("Tasks")
	}
	p.table(t)
	p.list(neutral, notes)
}

func (p *Page) removals(r *abtest.Report) {
	t := table{columns: []column{
		{title: "removed tool", shrink: 14}, {title: "picks before", number: true}, {title: "picks after", number: true},
		{title: "calls before", number: true, drop: 1}, {title: "calls after", number: true, drop: 1},
	}}
	for _, row := range r.Removed {
		t.add(name(row.Tool), strconv.Itoa(row.PicksBefore), strconv.Itoa(row.PicksAfter), strconv.Itoa(row.CallsBefore), strconv.Itoa(row.CallsAfter))
	}
	if len(t.rows) > 0 {
		p.heading("Retune effect")
		p.table(t)
	}
}

func (p *Page) matches(title string, matches []abtest.Match) {
	t := table{columns: []column{{title: "baseline task", shrink: 16}, {title: "candidate task", shrink: 16}, {title: "similarity", number: true}}}
	for _, m := range matches {
		t.add(name(m.Baseline), name(m.Candidate), strconv.FormatFloat(m.Similarity, 'f', 2, 64))
	}
	if len(matches) > 0 {
		p.heading(title)
		p.table(t)
	}
}

func (p *Page) warnings(r *abtest.Report) {
	var items []string
	for _, w := range r.Warnings {
		items = append(items, string(w.Code)+": "+w.Message)
	}
	for run, sigs := range [][]string{r.Unmatched.Baseline, r.Unmatched.Candidate} {
		var names []string
		for _, sig := range sigs {
			names = append(names, name(sig))
		}
		if len(names) > 0 {
			items = append(items, fmt.Sprintf("Only in %s: %s.", []string{r.BaselineRun, r.CandidateRun}[run], words.List(names, 3)))
		}
	}
	if len(items) > 0 {
		p.heading("Warnings")
		p.list(caution, items)
	}
}
