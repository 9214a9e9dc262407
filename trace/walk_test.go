package trace_test

import (
	"testing"

	"github.com/repick/repick/trace"
)

// walked sums up each run that a folder of these files gives.
func walked(t *testing.T, files map[string]string) (runs []string) {
	t.Helper()
	for run, err := range trace.Walk(t.Context(), []string{folder(t, files)}, nil) {
		if err != nil {
			t.Fatal(err)
		}
		if len(run.Attempts) > 0 {
			runs = append(runs, summary(run))
		}
	}
	return runs
}

func TestWalkTellsAForkFromItsOriginalWhateverTheirNames(t *testing.T) {
	const low, high = "11111111-0000-4000-8000-000000000000.jsonl", "eeeeeeee-0000-4000-8000-000000000000.jsonl"
	original := lines(at(1, ran("a", "ls")))
	fork := original + lines(at(9, ran("b", "pwd")), `{"type":"last-prompt"}`)
	for _, names := range [][2]string{{low, high}, {high, low}} {
		equal(t, names[0], walked(t, map[string]string{names[0]: original, names[1]: fork}), []string{"ls:ok 15", "pwd:ok 15"})
	}
}

func TestWalkPrefersASessionFileToStandardOutput(t *testing.T) {
	session := lines(with(`"sessionId":"s"`, ran("a", "ls"), ran("b", "pwd")))
	stream := lines(with(`"session_id":"s"`, ran("a", "ls")))
	for _, name := range []string{"a.jsonl", "z.jsonl"} {
		equal(t, name, walked(t, map[string]string{name: stream, "s.jsonl": session}), []string{"ls:ok pwd:ok 30"})
	}
	equal(t, "alone", len(walked(t, map[string]string{"a.jsonl": stream})), 1)
}

func TestWalk(t *testing.T) {
	dir := folder(t, map[string]string{"1.jsonl": lines(ran("a", "ls")), "2.jsonl": lines(ran("a", "ls"), ran("b", "pwd")), "3.jsonl": lines(ran("c", "make"))})
	var got []string
	for run, err := range trace.Walk(t.Context(), []string{dir}, &trace.Options{Assume: trace.AssumeResolved}) {
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "assumed", run.Attempts[0].Outcome.Assumed, true)
		if got = append(got, summary(run)); len(got) == 2 {
			break
		}
	}
	equal(t, "runs", got, []string{"ls:ok 15", "pwd:ok 15"})
}
