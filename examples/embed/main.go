// Embed shows the library at work: it compares two runs, makes a policy of the
// result, and judges a session. Run it from the top of the repository:
//
//	go run ./examples/embed
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/decay"
	"github.com/repick/repick/retune"
	"github.com/repick/repick/trace"
)

func main() {
	ctx := context.Background()
	before := must(trace.Load(ctx, []string{"examples/claude-code-trace.jsonl"}, nil))
	after := must(trace.Load(ctx, []string{"examples/codex-trace.jsonl"}, nil))
	report := must(abtest.Compare(before, after, nil))
	policy := must(retune.Build(report, nil))
	fmt.Println(report.Summary)
	fmt.Println(policy.CheckCommand("Bash", "cd src && grep -r x"))

	session := must(trace.Load(ctx, []string{"examples/decayed.jsonl"}, nil))
	fmt.Println(must(decay.Watch(session, nil)).Summary())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
