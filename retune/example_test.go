package retune_test

import (
	"context"
	"fmt"
	"log"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/retune"
	"github.com/repick/repick/trace"
)

func Example() {
	var runs []*trace.Run
	for _, path := range []string{"../examples/claude-code-trace.jsonl", "../examples/codex-trace.jsonl"} {
		run, err := trace.Load(context.Background(), []string{path}, nil)
		if err != nil {
			log.Fatal(err)
		}
		runs = append(runs, run)
	}
	report, err := abtest.Compare(runs[0], runs[1], nil)
	if err != nil {
		log.Fatal(err)
	}
	policy, err := retune.Build(report, &retune.Options{Block: []string{"cat"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(policy.Blocked)
	fmt.Println(policy.CheckCommand("Bash", "cd src && grep -r x").Instead)
	fmt.Println(policy.CheckCommand("Bash", "go test | grep FAIL") == nil)
	// Output:
	// [cat grep]
	// lsp-symbol
	// true
}
