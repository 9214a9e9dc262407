//go:build unix

package trace_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/repick/repick/trace"
)

func TestPipesAndLinks(t *testing.T) {
	dir := folder(t, map[string]string{"s.jsonl": lines(ran("1", "make")), "s/subagents/note": ""})
	elsewhere := folder(t, map[string]string{"a.jsonl": lines(with(`"isSidechain":true,"agentId":"a","sessionId":"s"`, ran("2", "ls")))})
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.Symlink(".", in("loop")), os.Symlink("self", in("self")), os.Symlink("gone", in("gone.jsonl")),
		os.Symlink(filepath.Join(elsewhere, "a.jsonl"), in("s/subagents/agent-a.jsonl")),
		syscall.Mkfifo(in("pipe.jsonl"), 0o600), syscall.Mkfifo(in("s/subagents/agent-b.jsonl"), 0o600)); err != nil {
		t.Fatal(err)
	}
	equal(t, "named session", summary(load(t, nil, in("s.jsonl"))), "make:ok ls:ok 30")
	run := load(t, nil, dir)
	equal(t, "folder", summary(run), "make:ok ls:ok 30")
	equal(t, "dangling link", run.Skipped[0].String(), in("gone.jsonl")+": no such file or directory")
	// Opening the pipe would wait for ever, or take what its reader needs.
	for path, want := range map[string]string{dir: in("s.jsonl"), in("pipe.jsonl"): in("pipe.jsonl")} {
		paths, err := trace.Find(t.Context(), &trace.Search{Paths: []string{path}, Latest: true})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "latest", paths, []string{want})
	}
}

func TestSubagentsThatCannotBeListedAreReported(t *testing.T) {
	dir := folder(t, map[string]string{"s.jsonl": lines(ran("1", "make")), "bare": lines(ran("1", "make"))})
	if err := os.Symlink("s", filepath.Join(dir, "s")); err != nil {
		t.Fatal(err)
	}
	run := load(t, nil, filepath.Join(dir, "s.jsonl"))
	equal(t, "skipped", run.Skipped, []trace.Problem{
		{Kind: trace.Unreadable, File: filepath.Join(dir, "s", "subagents"), Reason: syscall.ELOOP.Error()},
	})
	equal(t, "a file in the folder's place", len(load(t, nil, filepath.Join(dir, "bare")).Skipped), 0)
}
