package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
)

func guardCommand() *cli.Command {
	return &cli.Command{
		Name: "guard", Usage: "fail a CI job whose session decayed", UsageText: "repick guard PATH... [FLAG...]",
		Description: "Judges as watch does. Under GitHub Actions it also annotates the job.\n" + judgeExits +
			"Example:\n   repick guard examples/decayed.jsonl",
		Flags:  judgeFlags(baselineFlag()),
		Action: func(c *cli.Context) error { return judge(c, annotate) },
	}
}

func annotate(c *cli.Context, report *decay.Report) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	out := c.App.Writer
	if c.Bool("json") {
		out = c.App.ErrWriter // the runner reads both
	}
	for _, s := range report.Sessions {
		for _, alert := range s.Alerts {
			render.Annotation(out, "DecayWatch: "+alert.String())
		}
	}
	return nil
}
