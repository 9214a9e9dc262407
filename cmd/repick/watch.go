package main

import "github.com/urfave/cli/v2"

func watchCommand() *cli.Command {
	return &cli.Command{
		Name: "watch", Usage: "tell whether a class of calls has started to fail", UsageText: "repick watch [PATH...] [FLAG...]",
		Description: judgeExits + "Example:\n   repick watch examples/decayed.jsonl",
		Flags:       judgeFlags(baselineFlag()),
		Action:      func(c *cli.Context) error { return judge(c, nil) },
	}
}
