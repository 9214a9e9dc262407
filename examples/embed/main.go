// Embed shows the library at work: it compares two runs and judges a session.
//
//	go run ./examples/embed
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

func main() {
	before, after := load("examples/claude-code-trace.jsonl"), load("examples/codex-trace.jsonl")
	report, err := abtest.Compare(before, after, nil)
	check(err)
	for _, blame := range report.Blamed {
		fmt.Printf("%s lost %d tasks (%s evidence)\n", blame.Tool, blame.Losses, blame.Strength)
	}

	health, err := decay.Watch(load("examples/decayed.jsonl"), nil)
	check(err)
	fmt.Println(health.Summary())
}

func load(path string) *trace.Run {
	run, err := trace.Load(context.Background(), []string{path}, nil)
	check(err)
	return run
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
