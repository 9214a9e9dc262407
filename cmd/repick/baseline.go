package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/trace"
)

func baselineCommand() *cli.Command {
	return &cli.Command{
		Name: "baseline", Usage: "measure good sessions, to judge others against", UsageText: "repick baseline PATH... [FLAG...]",
		Description: "With --output, saves what watch and guard take as --baseline. Many sessions are pooled.\n" + judgeExits +
			"Example:\n   repick baseline examples/healthy.jsonl --output baseline.json",
		Flags:  judgeFlags(),
		Action: func(c *cli.Context) error { return judge(c, nil) },
	}
}

// hideTasks renames the sessions of exports, which are named by their task's
// wording. A baseline gets committed and shared, and must not hold that.
func hideTasks(run *trace.Run) {
	for i, a := range run.Attempts {
		if a.IsExport() {
			for j := range a.Sessions {
				a.Sessions[j].ID = fmt.Sprint("task-", i+1)
			}
		}
	}
}
