package trace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/repick/repick/internal/corpus"
	"github.com/repick/repick/trace"
)

// BenchmarkWalk reads the real transcripts of each agent. Run it with -cpu 1
// for the speed of one core.
func BenchmarkWalk(b *testing.B) {
	for _, folder := range []string{"claude-code", "codex", "gemini", "opencode", "copilot", "cursor"} {
		b.Run(folder, func(b *testing.B) {
			dir, size := corpus.Path(b, folder), int64(0)
			err := filepath.Walk(dir, func(_ string, info os.FileInfo, err error) error {
				if err == nil && !info.IsDir() {
					size += info.Size()
				}
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range trace.Walk(b.Context(), []string{dir}, nil) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

// BenchmarkLoad reads the layouts in which each file must be matched with
// another. Ten times the tasks may take at most twelve times as long.
func BenchmarkLoad(b *testing.B) {
	for _, layout := range []struct {
		name, session, other, text string
		opts                       *trace.Options
	}{
		{"reports", "%s/s.jsonl", "%s/report.json", `{%q:{"patch_exists":true,"resolved":true}}`, nil},
		{"beside", "%s-raw.jsonl", "%s.eval.json", `{"task":%q,"passed":true}`, &trace.Options{OutcomeFrom: "*.eval.json:passed"}},
		{"streams", "%s/s.jsonl", "%s/out.jsonl", `{"type":"result","session_id":%q,"total_cost_usd":1}`, nil},
	} {
		for _, tasks := range []int{1000, 10000} {
			b.Run(fmt.Sprint(layout.name, "/", tasks), func(b *testing.B) {
				files := map[string]string{}
				for i := range tasks {
					id := fmt.Sprint("repo__pkg-", i)
					files[fmt.Sprintf(layout.session, id)] = lines(with(fmt.Sprintf(`"sessionId":%q`, id), prompt(id), ran(id, "ls")))
					files[fmt.Sprintf(layout.other, id)] = fmt.Sprintf(layout.text, id)
				}
				dir := folder(b, files)
				for b.Loop() {
					run, err := trace.Load(b.Context(), []string{dir}, layout.opts)
					if err != nil || len(run.Attempts) != tasks || !run.Attempts[0].Outcome.Known() && run.Attempts[0].Totals.Cost == nil {
						b.Fatalf("the files were not matched: %v", err)
					}
				}
			})
		}
	}
}
