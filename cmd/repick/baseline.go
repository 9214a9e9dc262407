package main

import (
	"github.com/urfave/cli/v2"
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
