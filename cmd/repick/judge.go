package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/capability"
	"github.com/repick/repick/decay"
	args "github.com/repick/repick/internal/cli"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/render/html"
	"github.com/repick/repick/trace"
)

// This file holds what baseline, watch and guard share.

const judgeExits = "Exits 0 if no class decayed, 1 on an alert, and 2 if no class has enough results.\n\n"

func decayFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "k", Value: 20, Usage: "a class's baseline is its first `N` results"},
		&cli.IntFlag{Name: "window", Value: 20, Usage: "the curve covers the last `N` results"},
		&cli.IntFlag{Name: "min-sample", Value: 5, Usage: "a class needs `N` results to be judged"},
		&cli.Float64Flag{Name: "margin", Value: 0.05, Usage: "the curve's bound may fall `X` below the baseline's"},
		&cli.Float64Flag{Name: "alpha", Value: 0.05, Usage: "a healthy session alerts with probability `P`; 1 makes every warning an alert"},
		&cli.Float64Flag{Name: "min-rate", Value: 0.2, Usage: "a full window under success rate `X` is an alert"},
	}
}

func judgeFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, decayFlags(), inputFlags(), []cli.Flag{
		switchFlag("latest", "judge only the newest file"),
		&cli.StringFlag{Name: "since", Usage: "judge the sessions that were active since `WHEN`, a date or an age such as 7d"},
		switchFlag("verbose", "show every session in full", "v"), jsonFlag(), htmlFlag(),
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the JSON to `FILE`"},
	})
}

func baselineFlag() cli.Flag {
	return &cli.StringFlag{Name: "baseline", Usage: "judge against `FILE`, as written by baseline --output"}
}

func decayOptions(c *cli.Context, rules *capability.Rules) (opts *decay.Options, err error) {
	if c.Float64("alpha") == 0 {
		return nil, errors.New("--alpha is 0; it must be above 0 and at most 1")
	}
	opts = &decay.Options{
		K: c.Int("k"), Window: c.Int("window"), MinSample: c.Int("min-sample"), Rules: rules,
		Margin: new(c.Float64("margin")), Alpha: c.Float64("alpha"), MinRate: new(c.Float64("min-rate")),
	}
	if c.IsSet("baseline") {
		if opts.Baseline, err = decay.LoadBaseline(c.String("baseline")); err != nil {
			return nil, err
		}
	}
	_, err = decay.NewMonitor(opts) // a bad value should not wait for the input
	return opts, err
}

func judgeOptions(c *cli.Context) (*trace.Options, *decay.Options, error) {
	read, rules, err := readOptions(c)
	if err != nil {
		return nil, nil, err
	}
	opts, err := decayOptions(c, rules)
	if err == nil {
		opts.Since, err = args.When(c, "since", false)
	}
	return read, opts, err
}

// selectFiles returns the paths given, or with none the project's sessions, and
// says which files it chose.
func selectFiles(c *cli.Context, latest bool) (paths []string, err error) {
	search := &trace.Search{Paths: c.Args().Slice(), Agent: c.String("agent"), Latest: latest}
	if c.NArg() == 0 {
		if search.Project, err = os.Getwd(); err != nil {
			return nil, err
		}
		search.Since, _ = args.When(c, "since", false)
	}
	if paths, err = trace.Find(c.Context, search); err == nil && (latest || c.NArg() == 0) {
		render.Using(c.App.ErrWriter, paths)
	}
	return paths, err
}

// judge reads and judges the sessions, and hands the report to then.
func judge(c *cli.Context, then func(*cli.Context, *decay.Report) error) error {
	read, opts, err := judgeOptions(c)
	if err != nil {
		return err
	}
	// A job that passes an empty variable must not be judged on some other session.
	if c.NArg() == 0 && c.Command.Name != "watch" && !c.Bool("latest") && !c.IsSet("since") {
		return needs(c, "a file, a folder, - or --latest")
	}
	paths, err := selectFiles(c, c.Bool("latest") || c.NArg() == 0 && !c.IsSet("since"))
	if err != nil {
		return err
	}
	run, err := trace.Load(c.Context, paths, read)
	if err != nil {
		return err
	}
	report, err := decay.Watch(run, opts)
	if err != nil {
		return err
	}
	return conclude(c, report, then)
}

// conclude writes a report everywhere it is wanted, and returns its exit code.
func conclude(c *cli.Context, report *decay.Report, then func(*cli.Context, *decay.Report) error) error {
	render.Skipped(c.App.ErrWriter, report.Skipped)
	if len(report.Sessions) == 0 {
		return errors.New("found no session to judge")
	}
	err := cmp.Or(writeFile(c, "output", report.WriteJSON), writeFile(c, "html", func(w io.Writer) error { return html.Health(w, report) }))
	switch {
	case err != nil:
	case c.Bool("json"):
		err = report.WriteJSON(render.SafeJSON(c.App.Writer))
	default:
		err = show(c, func(p *render.Page) { p.Health(report, c.Bool("verbose")) })
	}
	if err == nil && then != nil {
		err = then(c, report)
	}
	return cmp.Or(err, verdictCode(report.Verdict))
}

func verdictCode(v decay.Verdict) error {
	return map[decay.Verdict]error{decay.Decayed: badVerdict, decay.Undecided: cannotTell}[v]
}
