package trace_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repick/repick/internal/tracetest"
	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

// verdicts shows each attempt as its task and outcome, sorted: "a=true b=0.5 c=".
func verdicts(run *trace.Run) string {
	all := tracetest.Outcomes(run)
	slices.Sort(all)
	return strings.Join(all, " ")
}

func warnings(run *trace.Run) string {
	var all []string
	for _, p := range run.Skipped {
		if p.Kind == trace.Unapplied || p.Kind == trace.SuccessesOnly {
			all = append(all, p.String())
		}
	}
	return strings.Join(all, "\n")
}

// session is a transcript that has nothing in common with one of another id.
func session(id, task string) string {
	return with(`"sessionId":"`+id+`"`, strings.Replace(prompt(task), `"uuid":"`, `"uuid":"`+id, 1), ran(id, "ls"))
}

// recorded records each path in turn, as the command does, and reads the run back.
func recorded(t *testing.T, opts *trace.Options, paths ...string) *trace.Run {
	t.Helper()
	l, o := ledger.Open(t.TempDir()), trace.Options{}
	if opts != nil {
		o = *opts
	}
	for _, path := range paths {
		_, err := l.Record(t.Context(), "r", load(t, &o, path), nil)
		if err == nil {
			o.Earlier, err = l.Read("r")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return o.Earlier
}

func sameAttempts(t *testing.T, got, want *trace.Run) {
	t.Helper()
	type facts struct {
		Task    string
		Outcome trace.Outcome
		Totals  trace.Usage
		Calls   int
	}
	byID := func(run *trace.Run) map[string]facts {
		all := map[string]facts{}
		for _, a := range run.Attempts {
			all[a.ID] = facts{a.Task, a.Outcome, a.Totals, len(slices.Collect(a.Calls()))}
		}
		equal(t, "distinct ids", len(all), len(run.Attempts))
		return all
	}
	equal(t, "attempts", byID(got), byID(want))
}

func TestHarborJob(t *testing.T) {
	trial := func(name, fields string) string {
		return fmt.Sprintf(`{"trial_name":%q,"task_name":"set/%s","agent_execution":{"started_at":"2026-01-01T00:00:00","finished_at":"2026-01-01T00:01:00"},`+
			`"agent_result":{"n_input_tokens":90,"n_cache_tokens":50,"n_output_tokens":10,"cost_usd":0.5}%s}`, name, name[:1], fields)
	}
	work := trajectory("x", `,"session_id":"same"`, `"timestamp":"2026-01-01T00:00:01.5Z",`+acted("bash", "make", ""))
	dir := folder(t, map[string]string{
		"result.json":      `{"n_total_trials":4}`,
		"a__1/result.json": trial("a__1", `,"verifier_result":{"rewards":{"reward":1}}`), "a__1/agent/trajectory.json": work,
		"a__1/steps/one/agent/trajectory.json": work, "a__1/agent/sessions/s.jsonl": session("s", "native"),
		"a__2/result.json": trial("a__2", ""), "a__2/agent/trajectory.json": work, "a__2/verifier/reward.txt": "0.25\n",
		"b__1/result.json": trial("b__1", `,"exception_info":{"exception_type":"AgentTimeoutError"}`),
		"c__1/result.json": trial("c__1", `,"verifier_result":{"rewards":{"reward":0}}`), "c__1/agent/s.jsonl": session("n", "native"),
	})
	run := load(t, &trace.Options{Assume: trace.AssumeResolved}, dir)
	equal(t, "outcomes", verdicts(run), "set/a=0.25 set/a=true set/b= set/c=false")
	equal(t, "work", summary(run), "make:unknown 15 | make:unknown 15 | 100 | ls:ok 15")
	equal(t, "cut off", run.Attempts[2].Outcome.CutOff, "AgentTimeoutError")
	for _, a := range run.Attempts {
		equal(t, "seconds and cost", []float64{*a.Totals.Seconds, *a.Totals.Cost}, []float64{60, 0.5})
	}
	sameAttempts(t, recorded(t, nil, dir, dir), run)
}

func TestReportsInFolders(t *testing.T) {
	report := func(resolved, failed string) string {
		return `{"resolved_ids":[` + resolved + `],"unresolved_ids":[` + failed + `]}`
	}
	for _, c := range []struct {
		name, want, warning string
		files               map[string]string
	}{
		{"by file name, alone and unlisted", "Other= a=true b=false", "", map[string]string{
			"a.jsonl": session("1", "Fix"), "c.jsonl": session("2", "Other"), "r.json": report(`"a"`, `"b"`),
			"logs/b/report.json": `{"resolved":false,"patch_exists":true}`, "metrics.jsonl": `{"task":"Other","success":true}`}},
		{"two runs", "a= a=true b=false b=true", "", map[string]string{
			"1/a.jsonl": session("1", "a"), "1/r.json": report(`"b"`, ""), "2/a.jsonl": session("2", "a"), "2/r.json": report(`"a"`, `"b"`)}},
		{"stale", "a=", "disagrees", map[string]string{"a.jsonl": session("1", "a"), "1.json": report(`"a"`, ""), "2.json": report("", `"a"`)}},
		{"repeats", "a= a=", "one outcome for 2", map[string]string{"1.jsonl": session("1", "a"), "2.jsonl": session("2", "a"), "r.json": report(`"a"`, "")}},
		{"leaderboard", "a=true b=", "not the failed ones", map[string]string{"b.jsonl": session("1", "b"), "results.json": `{"resolved":["a"],"no_logs":[]}`}},
		{"a table alone", "a=false a=true", "", map[string]string{"o.csv": "task,resolved\na,yes\na,no\n", "settings.json": `{"debug":true}`}},
		{"a table beside transcripts", "a=", "", map[string]string{"o.csv": "task,resolved\na,yes\n", "a.jsonl": session("1", "a")}},
	} {
		dir := folder(t, c.files)
		run := load(t, nil, dir)
		equal(t, c.name, verdicts(run), c.want)
		if got := warnings(run); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
			t.Errorf("%s: warnings %q", c.name, got)
		}
		sameAttempts(t, recorded(t, nil, dir, dir), run)
	}
}

func TestReportAndTranscriptRecordedApart(t *testing.T) {
	dir := folder(t, map[string]string{"a.jsonl": session("1", "a"), "r.json": `{"resolved_ids":["a"],"unresolved_ids":[]}`})
	report := filepath.Join(dir, "r.json")
	for _, paths := range [][]string{{report, dir, dir}, {filepath.Join(dir, "a.jsonl"), report, report, dir}} {
		run := recorded(t, nil, paths...)
		equal(t, "run", verdicts(run)+" "+summary(run), "a=true ls:ok 15")
	}
}

func TestOutcomesFile(t *testing.T) {
	dir := folder(t, map[string]string{
		"1.jsonl": session("s1", "Fix login"), "2.jsonl": session("s2", "Fix login"), "3.jsonl": session("s3", "Fix issue 12"),
		"r.json": `{"resolved_ids":["set/x"],"unresolved_ids":[]}`,
	})
	for table, want := range map[string]string{
		"fix-LOG,yes,\nx,no,":             "Fix issue 12= Fix login=true Fix login=true set/x=false",
		"Fix login,yes,\nany,no,s2\nx,,":  "Fix issue 12= Fix login=false Fix login=true set/x=true",
		"Fix issue 1,yes,":                `o.csv:2: run r has no task "Fix issue 1"`,
		"Fix login,yes,other":             `o.csv:2: run r has no attempt "other"`,
		"Fix login,,":                     "has no outcome filled in",
		"x,no,\nFix,yes,":                 `o.csv:3: "Fix" fits 2 tasks`,
		"Fix login,yes,\nfix login!,no,":  "o.csv:3: contradicts line 2",
		"Fix login,yes,s1\nFix log,no,s1": "o.csv:3: contradicts line 2",
	} {
		run := recorded(t, nil, dir)
		err := run.Apply(&trace.Options{Outcomes: filepath.Join(folder(t, map[string]string{"o.csv": "task,resolved,attempt\n" + table}), "o.csv")})
		if got := fmt.Sprintln(verdicts(run), warnings(run), err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", table, got, want)
		}
	}
}

func TestOutcomesOverrideAnExportInTheLedger(t *testing.T) {
	dir := folder(t, map[string]string{
		"e.jsonl": `{"task":"a","step":0,"tool":"grep","resolved":true,"secs":1,"tokens":1}`, "o.csv": "task,resolved\na,no\n",
	})
	equal(t, "run", verdicts(recorded(t, &trace.Options{Outcomes: filepath.Join(dir, "o.csv")}, dir)), "a=false")
}

func TestOneTableForTwoRuns(t *testing.T) {
	dir := folder(t, map[string]string{
		"a.jsonl": session("s", "Fix"), "o.csv": "task,resolved,attempt,run\nFix,yes,s,a\nFix,no,s,b\nMore,no,t,b\n",
	})
	run := load(t, &trace.Options{Outcomes: filepath.Join(dir, "o.csv")}, filepath.Join(dir, "a.jsonl"))
	equal(t, "run", verdicts(run)+warnings(run), "Fix=true")
}

func TestOutcomeFrom(t *testing.T) {
	dir := folder(t, map[string]string{
		"[x]/t1-raw.jsonl": session("1", "a"), "[x]/t1-judge.json": `{"rating":"good","r":{"s":"0.5"}}`,
		"[x]/t10-raw.jsonl": session("2", "b"), "[x]/t10-judge.json": `{"rating":"Poor","r":{"s":null}}`,
		"[x]/t1-more-raw.jsonl": session("3", "c"), "[x]/all.json": `{"s":1}`,
	})
	for rule, want := range map[string]string{
		"*-judge.json:rating=Good,Perfect": "a=true b=false c=",
		"*-judge.json:r.s":                 "a=0.5 b= c=",
		"../*/*-judge.json:rating=God":     "rating is never God",
		"*-judge.json:rating":              "list the values that pass",
		"*-judge.json:r":                   "more than one value",
		"*-judge.json:ratng":               "has no field ratng",
		"scored.json:s":                    "no file scored.json",
		"all.json:s":                       "cannot tell which outcome is whose",
		"all.json":                         "names no field",
	} {
		run, err := trace.Load(t.Context(), []string{dir}, &trace.Options{OutcomeFrom: rule})
		got := fmt.Sprint(err)
		if err == nil {
			got = verdicts(run) + " " + warnings(run)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}

func TestAStartDoesNotTakeATaskThatAnotherRowNames(t *testing.T) {
	dir := folder(t, map[string]string{
		"1.jsonl": session("1", "javascript"), "2.jsonl": session("2", "go"), "o.csv": "task,resolved\njava,no\njavascript,\ngo,yes\n",
	})
	run := load(t, &trace.Options{Outcomes: filepath.Join(dir, "o.csv")}, dir)
	equal(t, "outcomes", verdicts(run), "go=true javascript=")
	equal(t, "reported", strings.HasSuffix(warnings(run), `has no task "java"`), true)
}

func TestAJudgeOfAnotherTranscriptIsNotTaken(t *testing.T) {
	for _, c := range []struct {
		want  string
		files map[string]string
	}{
		{"other-judge.json is named after other.jsonl", map[string]string{"other.jsonl": session("2", "b"), "other-judge.json": `{"ok":true}`}},
		{"other-judge.json is named after other.jsonl", map[string]string{"other.jsonl": "", "other-judge.json": `{"ok":true}`}},
		{"is named after mine-too.jsonl", map[string]string{"mine-too.jsonl": session("2", "b"), "mine-too-judge.json": `{"ok":true}`}},
		{"a=false", map[string]string{"mine-too.jsonl": session("2", "b"), "mine-too-judge.json": `{"ok":true}`, "mine-judge.json": `{"ok":false}`}},
		{"a=true", map[string]string{"other.jsonl": session("2", "b"), "gpt.log": "Judging", "gpt-judge.json": `{"ok":true}`}},
	} {
		c.files["mine.jsonl"] = session("1", "a")
		run, err := trace.Load(t.Context(), []string{filepath.Join(folder(t, c.files), "mine.jsonl")}, &trace.Options{OutcomeFrom: "*-judge.json:ok"})
		got := fmt.Sprint(err)
		if err == nil {
			got = verdicts(run)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTheRunColumn(t *testing.T) {
	const unusable = `cannot tell which rows are for run`
	dir := folder(t, map[string]string{
		"cand/1.jsonl": session("s1", "a"), "cand/2.jsonl": session("s2", "b"),
		"2/1.jsonl": session("r1", "a"), "2/2.jsonl": session("r2", "a"),
	})
	for _, c := range []struct{ run, table, want string }{
		{"cand", "a,base,no\na,cand,\nb,base,no", "a= b= o.csv: has no outcome filled in for run cand"},
		{"cand", "a,base,no\na,Cand,yes\nb,,no", "a=true b=false <nil>"},
		{"cand", "a,base,no,s1\nb,cand,yes,s2", `a= b=true o.csv:2: lists attempt "s1" under run base only`},
		{"cand", "a,base,no", "a=false b= o.csv:2: is about run base, and was used for run cand"},
		{"cand", "a,A,no\nb,B,no", unusable},
		{"cand", "a,A,no,s1\na,B,,s1", unusable},
		{"cand", "a,A,no,s1\nb,B,yes,s2", "a=false b=true <nil>"},
		{"cand", "a,1,no\nb,2,yes", "a=false b=true <nil>"},
		{"cand", "a,1,no\na,2,", unusable},
		{"2", "a,1,yes\na,2,yes", "a=true a=true <nil>"},
		{"2", "a,1,no\na,2,yes", unusable},
		{"2", "a,1,yes\nb,2,yes", unusable},
		{"", "a,1,no\na,2,yes", "a=false a=true <nil>"},
		{"", "a,base,no\na,o,yes", "a=true <nil>"},
		{"", "a,base,no\na,cand,yes", `lists "a" under the runs base and cand`},
	} {
		tables := folder(t, map[string]string{"o.csv": "task,run,resolved,attempt\n" + c.table})
		path, opts := filepath.Join(tables, "o.csv"), &trace.Options{}
		if c.run != "" {
			path, opts.Outcomes = filepath.Join(dir, c.run), path
		}
		run, err := trace.Load(t.Context(), []string{path}, opts)
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.ReplaceAll(verdicts(run)+" "+warnings(run)+got, tables+string(filepath.Separator), "")
		}
		if !strings.HasPrefix(got, c.want) && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%q: got %s, want %s", c.table, got, c.want)
		}
	}
}
