package ledger_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

func TestWhatTheUserGaveIsKept(t *testing.T) {
	l, dir := ledger.Open(t.TempDir()), t.TempDir()
	write(t, filepath.Join(dir, "x-one.jsonl"), session("s", "Fix it", "ls"))
	write(t, filepath.Join(dir, "eval_results.json"), `{"one":true}`)
	write(t, filepath.Join(dir, "judge.json"), `{"score":0.5}`)
	named := regexp.MustCompile(`x-(\w+)\.jsonl`)
	for _, step := range []struct {
		opts          trace.Options
		want, warning string
	}{
		{trace.Options{TaskFrom: named}, "one=true", ""},
		{trace.Options{}, "one=true", ""},
		{trace.Options{OutcomeFrom: "judge.json:score"}, "one=0.5", `changed 1 outcome in run r: "one" from yes to 0.5`},
		{trace.Options{}, "one=0.5", "kept 1 outcome"},
		{trace.Options{Outcomes: table(t, "one,no")}, "one=false", "from 0.5 to no"},
		{trace.Options{}, "one=false", "kept 1 outcome"},
		{trace.Options{OutcomeFrom: "judge.json:score"}, "one=false", "kept 1 outcome"},
		{trace.Options{Outcomes: table(t, "one,yes")}, "one=true", "from no to yes"},
	} {
		receipt := must(l.RecordFiles(t.Context(), "r", []string{dir}, &step.opts, nil))(t)
		same(t, step.want, outcomes(t, l))
		warned(t, receipt, step.warning)
	}
	receipt := must(l.RecordFiles(t.Context(), "r", []string{filepath.Join(dir, "x-one.jsonl")}, &trace.Options{TaskFrom: regexp.MustCompile(`(x-one)`)}, nil))(t)
	warned(t, receipt, `renamed 1 attempt in run r: "one" to "x-one"`)
	must(l.Record(t.Context(), "r", parse(t, session("s", "Fix it", "ls")), nil))(t)
	same(t, "x-one=true", outcomes(t, l))
}

func TestForksThatWereNamedApartStayApart(t *testing.T) {
	l, dir := ledger.Open(t.TempDir()), t.TempDir()
	write(t, filepath.Join(dir, "a.jsonl"), session("original", "Fix it", "ls"))
	write(t, filepath.Join(dir, "b.jsonl"), session("fork", "Fix it", "ls", ">Now build", "make"))
	named := &trace.Options{TaskFrom: regexp.MustCompile(`(\w)\.jsonl`)}
	for _, opts := range []*trace.Options{named, named, nil} {
		must(l.RecordFiles(t.Context(), "r", []string{dir}, opts, nil))(t)
		same(t, "a= b=", outcomes(t, l))
		same(t, []string{"ls", "make"}, picks(must(l.Read("r"))(t)))
	}
}

func TestAnAssumptionLastsWhileTheSessionIsTheSame(t *testing.T) {
	read := func(assumed bool, cutOff string, commands ...string) *trace.Run {
		run := parse(t, session("s", "Fix it", commands...))
		if run.Attempts[0].Outcome = (trace.Outcome{CutOff: cutOff}); assumed {
			run.Attempts[0].Outcome = trace.Outcome{Resolved: new(true), Assumed: true}
		}
		return run
	}
	for name, c := range map[string]struct {
		first, again  *trace.Run
		want, warning string
	}{
		"the same":        {read(true, "", "ls"), read(false, "", "ls"), "Fix it=true", ""},
		"grown":           {read(true, "", "ls"), read(false, "", "ls", "make"), "Fix it=", "from an assumed yes to unknown"},
		"a new prompt":    {read(true, "", "ls"), read(false, "", "ls", ">Now build"), "Fix it=", "to unknown"},
		"cut off":         {read(true, "", "ls"), read(false, "interrupted", "ls"), "Fix it=", "to unknown"},
		"shorter":         {read(true, "", "ls", "make"), read(false, "", "ls"), "Fix it=true", "longer record"},
		"from a part":     {read(false, "interrupted", "ls", "make"), read(true, "", "ls"), "Fix it=", "longer record"},
		"grown and given": {read(true, "", "ls"), read(true, "", "ls", "make"), "Fix it=true", ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := ledger.Open(t.TempDir())
			must(l.Record(t.Context(), "r", c.first, nil))(t)
			warned(t, must(l.Record(t.Context(), "r", c.again, nil))(t), c.warning)
			same(t, c.want, outcomes(t, l))
		})
	}
}

func TestAnExportKeepsAGivenOutcomeThroughFurtherSteps(t *testing.T) {
	l := ledger.Open(t.TempDir())
	for i, step := range []struct{ table, want, warning string }{
		{"", "a=true", ""}, {"a,no", "a=false", "from yes to no"}, {"", "a=false", "kept 1 outcome"},
	} {
		opts := &trace.Options{Stdin: strings.NewReader(`{"task":"a","step":` + "012"[i:i+1] + `,"tool":"rg","resolved":true,"secs":1,"tokens":1}`)}
		if step.table != "" {
			opts.Outcomes = table(t, step.table)
		}
		warned(t, must(l.RecordFiles(t.Context(), "r", []string{"-"}, opts, nil))(t), step.warning)
		same(t, step.want, outcomes(t, l))
	}
}

func TestAListOfSuccessesIsRemembered(t *testing.T) {
	l, dir := ledger.Open(t.TempDir()), t.TempDir()
	list := write(t, filepath.Join(t.TempDir(), "results.json"), `{"resolved":["a"],"no_logs":[]}`)
	write(t, filepath.Join(dir, "a.jsonl"), session("s", "a", "ls"))
	files := must(trace.Load(t.Context(), []string{dir, list}, nil))(t)
	same(t, trace.SuccessesOnly, files.Skipped[0].Kind)

	must(l.RecordFiles(t.Context(), "r", []string{dir, list}, nil, nil))(t)
	record(t, l, "r", dir)
	record(t, l, "amended", dir)
	must(l.Amend(t.Context(), "amended", &trace.Options{Outcomes: list}))(t)
	for _, id := range []string{"r", "amended"} {
		run := must(l.Read(id))(t)
		same(t, files.Skipped, run.Skipped)
		same(t, compare(t, files, files), compare(t, run, run))
	}
	write(t, filepath.Join(dir, "report.json"), `{"resolved_ids":["a"],"unresolved_ids":[]}`)
	record(t, l, "r", dir)
	same(t, nil, must(l.Read("r"))(t).Skipped)
}
