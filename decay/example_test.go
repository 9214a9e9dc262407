package decay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/trace"
)

func ExampleWatch() {
	run, err := trace.Load(context.Background(), []string{"../examples/decayed.jsonl"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	report, err := decay.Watch(run, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	for _, alert := range report.Sessions[0].Alerts {
		fmt.Printf("%s calls fail from turn %d, line %d\n", alert.Class, alert.OnsetTurn, alert.Line)
	}
	// Output:
	// decayed
	// exec calls fail from turn 20, line 41
}

func ExampleMonitor() {
	monitor, err := decay.NewMonitor(nil)
	if err != nil {
		log.Fatal(err)
	}
	for turn := range 60 {
		call := trace.Call{Turn: turn, Tool: "WebFetch", Status: trace.OK}
		if turn >= 30 {
			call.Status = trace.Failed
		}
		if alert := monitor.Observe(call); alert != nil {
			fmt.Printf("%s has been failing since turn %d\n", alert.Tool, alert.OnsetTurn)
		}
	}
	// Output: WebFetch has been failing since turn 30
}

func ExampleTrend() {
	paths := []string{"../examples/healthy.jsonl", "../examples/decayed.jsonl"}
	history, err := decay.Trend(trace.Walk(context.Background(), paths, nil), &decay.TrendOptions{By: decay.ByModel})
	if err != nil {
		log.Fatal(err)
	}
	for _, rate := range history.Groups[0].Classes {
		fmt.Printf("%s: %d of %d calls worked\n", rate.Class, rate.Successes, rate.N)
	}
	fmt.Println(history.Summary())
	// Output:
	// exec: 60 of 80 calls worked
	// Cannot tell: a comparison needs 5 sessions on each side; found 2 sessions in 1 group
}
