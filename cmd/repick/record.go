package main

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/ledger"
	"github.com/repick/repick/retune"
)

func recordCommand() *cli.Command {
	return &cli.Command{
		Name: "record", Usage: "keep transcripts in the ledger under a run id", UsageText: "repick record RUN [--trace PATH]... [FLAG...]",
		Description: "Recording under an existing id appends. A session that is there already is brought up to date.\n\n" +
			"Example:\n   repick record run-A --agent claude --trace examples/claude-code-trace.jsonl",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{Name: "trace", Aliases: []string{"t"}, KeepSpace: true, Usage: "read `PATH`; may repeat (default: standard input)"},
			&cli.StringFlag{Name: "outcomes", Usage: "take outcomes from `FILE`: CSV, JSON or a SWE-bench report"},
			jsonFlag(),
		}, taskFlags()),
		Action: record,
	}
}

func record(c *cli.Context) error {
	paths := slices.Concat(c.StringSlice("trace"), c.Args().Tail()) // a shell's glob makes several of one --trace
	if c.NArg() == 0 || len(paths) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		return needs(c, "a run id, and --trace PATH or a transcript on standard input")
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	read, rules, err := readOptions(c)
	if err != nil {
		return err
	}
	id, runs, opts := c.Args().First(), ledger.Open(c.String("dir")), &ledger.Options{Rules: rules}
	policy, err := retune.Load(policyPath(c))
	if err != nil {
		return err
	}
	if policy != nil {
		opts.Blocked, opts.Evidence, opts.Blocks = policy.Blocked, policy.Evidence, func(tool string) bool { return policy.Check(tool) != nil }
	}
	stop := busy(c, paths)
	receipt, err := runs.RecordFiles(c.Context, id, paths, read, opts)
	if stop(); err != nil {
		return err
	}
	render.Skipped(c.App.ErrWriter, receipt.Skipped)
	for _, warning := range receipt.Warnings {
		render.Warn(c.App.ErrWriter, warning)
	}
	if c.Bool("json") {
		return render.JSON(c.App.Writer, receipt, false)
	}
	return say(c, render.Receipt(id, receipt))
}
