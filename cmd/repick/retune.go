package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/abtest"
	"github.com/repick/repick/internal/atomicfile"
	args "github.com/repick/repick/internal/cli"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/retune"
)

func retuneCommand() *cli.Command {
	return &cli.Command{
		Name: "retune", Usage: "turn a comparison into a tool policy", UsageText: "repick retune [BASELINE CANDIDATE] [FLAG...]",
		Description: "Blocks the tools that ab blames and the servers that it says to drop, and keeps manual rules.\n" +
			"Without sides, the flags edit the policy in force. With neither, it is shown.\n\n" +
			"Example:\n   repick retune run-A run-B --block cat find --allow find --dry-run",
		Flags: slices.Concat([]cli.Flag{
			args.ListFlag{StringSliceFlag: &cli.StringSliceFlag{Name: "block", Usage: "block each `TOOL` up to the next flag"}},
			args.ListFlag{StringSliceFlag: &cli.StringSliceFlag{Name: "allow", Usage: "allow each `TOOL` up to the next flag, whatever else says"}},
			switchFlag("dry-run", "print the policy instead of writing it"),
			switchFlag("reset", "remove the policy in force first"), jsonFlag(),
		}, compareFlags()),
		Action: retuneAction,
	}
}

func retuneAction(c *cli.Context) error {
	report, err := evidence(c)
	if err != nil {
		return err
	}
	path := policyPath(c)
	var current *retune.Policy
	if !c.Bool("reset") {
		if current, err = retune.Load(path); err != nil {
			return err
		}
	}
	opts := retune.Options{Current: current, Block: c.StringSlice("block"), Allow: c.StringSlice("allow")}
	policy, err := retune.Build(report, &opts)
	if err != nil {
		return err
	}
	empty := current == nil && len(policy.Blocked) == 0
	asked := report != nil || len(opts.Block)+len(opts.Allow) > 0
	switch {
	case c.Bool("dry-run"):
	case c.Bool("reset"):
		err = reset(c, path, policy)
	case asked && !empty:
		err = retune.Update(c.Context, path, func(latest *retune.Policy) (*retune.Policy, error) {
			current, opts.Current = latest, latest
			policy, err = retune.Build(report, &opts)
			return policy, err
		})
	}
	switch {
	case err != nil:
		return err
	case empty && !c.Bool("json"):
		return show(c, func(p *render.Page) { p.NoPolicy(path, c.Bool("reset") && !c.Bool("dry-run"), policy) })
	case c.Bool("json") || c.Bool("dry-run"):
		return render.JSON(c.App.Writer, policy, true)
	case !asked:
		return show(c, func(p *render.Page) { p.Policy("In force in "+path, nil, policy) })
	}
	return show(c, func(p *render.Page) { p.Policy("Wrote "+path, current, policy) })
}

// evidence returns the comparison that the arguments ask for, or nil.
func evidence(c *cli.Context) (*abtest.Report, error) {
	if c.NArg() == 0 {
		return nil, nil
	}
	if c.NArg() != 2 {
		return nil, needs(c, "two sides or none, before --block and --allow")
	}
	report, skipped, err := compare(c)
	if err != nil {
		return nil, err
	}
	if unread(skipped) != nil {
		return nil, errors.New("part of the input could not be read, so the policy was left as it is")
	}
	for _, w := range report.Warnings {
		render.Warn(c.App.ErrWriter, w.Code+": "+w.Message)
	}
	return report, nil
}

// reset puts policy in the place of whatever is at path, even a broken file,
// in one step. A policy that blocks nothing leaves no file.
func reset(c *cli.Context, path string, policy *retune.Policy) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && len(policy.Blocked) == 0 {
		return nil
	}
	return atomicfile.Locked(c.Context, path, func() error {
		if len(policy.Blocked) > 0 {
			return atomicfile.Replace(path, func(w io.Writer) error { return render.JSON(w, policy, true) })
		}
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}
