package html

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
)

var sideTones = map[abtest.Side]string{abtest.Candidate: good, abtest.Baseline: bad, "": quiet}

// Comparison writes the report of two runs, with its check if there is one.
func Comparison(w io.Writer, r *abtest.Report, check *abtest.Check) error {
	p := &page{Kind: "comparison", Verdict: r.Summary, Sides: []string{r.BaselineRun, r.CandidateRun}, Facts: []string{words.Count(r.Pairs, "paired task")}}
	if check != nil {
		tone := map[abtest.CheckVerdict]string{abtest.Pass: good, abtest.Fail: bad, abtest.Undecided: caution}[check.Verdict]
		p.Findings = append(p.Findings, finding{Label: "check", Text: render.CheckText(check), Tone: tone})
	}
	for _, s := range r.Servers {
		tone := map[abtest.ServerVerdict]string{abtest.Keep: good, abtest.Drop: bad, abtest.Unproven: quiet}[s.Verdict]
		p.Findings = append(p.Findings, finding{Label: string(s.Verdict), Text: render.ServerText(r, s), Tone: tone})
	}
	for _, b := range r.Blamed {
		lost := taskTable(r, func(row abtest.TaskRow) bool { return slices.Contains(b.Tasks, row.Task) })
		lost.Title = "The tasks that it lost"
		text := fmt.Sprintf("%s (%s) lost %s. %s", b.Tool, b.Run, words.Count(b.Losses, "task"), render.Evidence(b))
		p.Findings = append(p.Findings, finding{Label: "losing tool", Text: text, Tone: bad, Behind: &lost})
	}
	for _, s := range r.Spared {
		p.Findings = append(p.Findings, finding{Label: "not blamed", Text: render.SparedText(s), Tone: quiet})
	}
	for _, warning := range r.Warnings {
		p.Findings = append(p.Findings, finding{Label: string(warning.Code), Text: warning.Message, Tone: caution})
	}
	p.add(section{
		Title: "What changed", Forests: forests(r),
		Lead: "The candidate against the baseline, with 95% intervals. Grey is a difference that chance could explain: " +
			"the primary result is tested alone, and the rest are corrected together.",
	})
	p.add(section{Title: "Task by task", Lead: "Green is better in the candidate, and red is worse.", Plots: pairedPlots(r)})
	p.add(section{Title: "Tool use", Lead: "All calls in each run, with the failed part in red.", Bars: toolBars(r)})
	p.add(section{Title: "Details", Tables: details(r)})
	return p.write(w)
}

func taskTable(r *abtest.Report, keep func(abtest.TaskRow) bool) table {
	t := table{Heads: []string{"task", "verdict"}}
	metrics := slices.DeleteFunc([]abtest.Metric{abtest.Outcome, abtest.Score, abtest.Seconds, abtest.Cost, abtest.Tokens}, func(m abtest.Metric) bool {
		return r.Metrics[m] == nil && (m != abtest.Outcome || r.Outcome == nil)
	})
	for _, metric := range metrics {
		t.Heads = append(t.Heads, ">"+string(metric))
	}
	t.Heads = append(t.Heads, "first pick")
	for _, row := range r.PerTask {
		if !keep(row) {
			continue
		}
		texts := []string{words.Short(row.Task, 120), string(row.Verdict)}
		for _, metric := range metrics {
			texts = append(texts, figure(row.Baseline, metric)+" → "+figure(row.Candidate, metric))
		}
		picks := ""
		if row.BaselineTool+row.CandidateTool != "" {
			picks = cmp.Or(row.BaselineTool, "—") + " → " + cmp.Or(row.CandidateTool, "—")
		}
		t.add(append(texts, picks)...)[1].Class = "word " + map[abtest.TaskVerdict]string{abtest.CandidateWins: good, abtest.BaselineWins: bad}[row.Verdict]
	}
	return t
}

func figure(means map[abtest.Metric]float64, metric abtest.Metric) string {
	value, known := means[metric]
	switch {
	case !known:
		return "—"
	case metric == abtest.Outcome && (value == 0 || value == 1):
		return []string{"no", "yes"}[int(value)]
	}
	return render.Compact(value)
}

func details(r *abtest.Report) []table {
	tasks := taskTable(r, func(abtest.TaskRow) bool { return true })
	tasks.Title = "Every paired task"
	picks := table{Title: "First pick in each task", Heads: []string{"tool", "run", ">picks", ">won", ">lost", "retune hint"}}
	for _, row := range r.Tools {
		picks.add(row.Tool, row.Run, strconv.Itoa(row.Picks), strconv.Itoa(row.Wins), strconv.Itoa(row.Losses), row.Hint)
	}
	use := table{Title: "Every tool", Heads: []string{"tool", ">calls", ">tasks", ">failed", ">seconds"}}
	for _, pair := range render.UsePairs(r) {
		use.add(append([]string{pair.Tool}, pair.Figures()...)...)
	}
	removed := table{Title: "Retune effect", Heads: []string{"removed tool", ">first picks", ">calls"}}
	for _, row := range r.Removed {
		removed.add(row.Tool, fmt.Sprintf("%d → %d", row.PicksBefore, row.PicksAfter), fmt.Sprintf("%d → %d", row.CallsBefore, row.CallsAfter))
	}
	alone := table{Title: "Tasks in only one run", Heads: []string{"task", "run"}}
	for i, sigs := range [][]string{r.Unmatched.Baseline, r.Unmatched.Candidate} {
		for _, sig := range sigs {
			alone.add(words.Short(sig, 120), []string{r.BaselineRun, r.CandidateRun}[i])
		}
	}
	all := []table{tasks, picks, use, removed, matchTable("Paired by wording", r.Similar), matchTable("Near misses", r.NearMisses), alone}
	return slices.DeleteFunc(all, func(t table) bool { return len(t.Rows) == 0 })
}

func matchTable(title string, matches []abtest.Match) table {
	t := table{Title: title, Heads: []string{"baseline task", "candidate task", ">similarity"}}
	for _, m := range matches {
		t.add(words.Short(m.Baseline, 120), words.Short(m.Candidate, 120), words.Fixed(m.Similarity, 2))
	}
	return t
}
