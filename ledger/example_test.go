package ledger_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

func Example() {
	ctx := context.Background()
	run, err := trace.Load(ctx, []string{"../examples/codex-trace.jsonl"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	runs := ledger.Open(dir)
	if _, err := runs.Record(ctx, "run-B", run, nil); err != nil {
		panic(err)
	}
	if run, err = runs.Load(ctx, "run-B", nil); err != nil {
		panic(err)
	}
	for _, attempt := range run.Attempts {
		fmt.Println(attempt.Task, *attempt.Totals.Seconds)
	}
	// Output:
	// Refactor auth module 9
	// Rename symbol everywhere 6
	// Find dead code 7
}
