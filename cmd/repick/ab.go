package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

func abCommand() *cli.Command {
	return &cli.Command{
		Name: "ab", Usage: "compare two runs task by task", UsageText: "repick ab BASELINE CANDIDATE [FLAG...]",
		Description: "Each side is a run id or a PATH. Piped output is Markdown.\n\n" +
			"Example:\n   repick ab examples/claude-code-trace.jsonl examples/codex-trace.jsonl --verbose",
		Flags:  slices.Concat([]cli.Flag{switchFlag("verbose", "also show each task", "v"), jsonFlag()}, compareFlags()),
		Action: ab,
	}
}

func compareFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{switchFlag("strict", "blame a tool only on strong evidence")}, taskFlags())
}

func ab(c *cli.Context) error {
	if c.NArg() != 2 {
		return needs(c, "two sides, BASELINE and CANDIDATE")
	}
	report, skipped, err := compare(c)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = render.JSON(c.App.Writer, report, true)
	} else {
		err = show(c, func(p *render.Page) { p.Comparison(report, c.Bool("verbose")) })
	}
	switch {
	case err != nil:
		return err
	case report.Pairs == 0:
		return errors.New("the runs have no task in common; name tasks alike with --task-from")
	}
	return unread(skipped)
}

// compare reads the two sides that the arguments name, and compares them.
func compare(c *cli.Context) (*abtest.Report, []trace.Problem, error) {
	opts, rules, err := readOptions(c)
	if err != nil {
		return nil, nil, err
	}
	sides := c.Args().Slice()
	if sides[0] == "-" && sides[1] == "-" {
		return nil, nil, errors.New("only one side can be standard input")
	}
	var runs [2]*trace.Run
	for i, side := range sides {
		if runs[i], err = ledger.Open(c.String("dir")).Load(c.Context, side, opts); err != nil {
			return nil, nil, err
		}
	}
	if runs[0].ID == runs[1].ID {
		runs[0].ID, runs[1].ID = sides[0], sides[1]
	}
	skipped := slices.Concat(runs[0].Skipped, runs[1].Skipped)
	render.Skipped(c.App.ErrWriter, skipped)
	report, err := abtest.Compare(runs[0], runs[1], &abtest.Options{Strict: c.Bool("strict"), Rules: rules})
	return report, skipped, err
}
