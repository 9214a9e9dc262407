package trace_test

import (
	"path/filepath"
	"testing"

	"github.com/repick/repick/trace"
)

func TestAFileNameThatFitsAnyTranscriptIsNoTask(t *testing.T) {
	session := func(id string) string { return lines(with(`"sessionId":"`+id+`"`, ran(id, "ls"))) }
	dir := folder(t, map[string]string{
		"a/out.jsonl": session("1"), "b/out.jsonl": session("2"), "a/fix.jsonl": session("3"), "b/fix.jsonl": session("4"),
	})
	tasks := func(run *trace.Run) (names []string) {
		for _, a := range run.Attempts {
			names = append(names, a.Task)
		}
		return names
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	equal(t, "alone", tasks(load(t, nil, in("a/out.jsonl"))), []string{"out"})
	equal(t, "in two folders", tasks(load(t, nil, in("a/out.jsonl"), in("b/out.jsonl"))), []string{"a/out", "b/out"})
	equal(t, "named for the task", tasks(load(t, nil, in("a/fix.jsonl"), in("b/fix.jsonl"))), []string{"fix", "fix"})
}
