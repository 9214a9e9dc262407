package trace_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/repick/repick/trace"
)

const transcript = `{"type":"user","message":{"content":"Find the dead code"}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"cd src && rg unused"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 1"}]}}
`

func ExampleParse() {
	run, err := trace.Parse(strings.NewReader(transcript), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, attempt := range run.Attempts {
		for call := range attempt.Calls() {
			fmt.Printf("%s: %s, %s, line %d\n", attempt.Task, call.Pick, call.Status, call.Line)
		}
	}
	// Output: Find the dead code: rg, empty, line 2
}

func ExampleStream() {
	stream := trace.NewStream("session.jsonl")
	for _, written := range []int{len(transcript) - 20, len(transcript)} {
		fmt.Println("reading")
		for call, err := range stream.Calls(strings.NewReader(transcript[stream.Offset():written])) {
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(call.Pick, call.Status)
		}
	}
	// Output:
	// reading
	// reading
	// rg empty
}

func ExampleLoad() {
	run, err := trace.Load(context.Background(), []string{"../examples/claude-code-trace.jsonl"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, attempt := range run.Attempts {
		for call := range attempt.Calls() {
			fmt.Printf("%s: %s\n", attempt.Task, call.Pick)
		}
	}
	// Output:
	// Refactor auth module: grep
	// Rename symbol everywhere: grep
	// Rename symbol everywhere: find
	// Find dead code: grep
}
