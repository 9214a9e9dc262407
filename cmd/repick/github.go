package main

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/decay"
	"github.com/repick/repick/internal/render"
)

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// annotate marks a GitHub Actions job with each alert, and writes its summary.
func annotate(c *cli.Context, report *decay.Report) error {
	if !onGitHub() {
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
	stepSummary(c, func(p *render.Page) { p.Health(report, c.Bool("verbose")) })
	return nil
}

// stepSummary adds a page to the job's summary. Failing to does not change the verdict.
func stepSummary(c *cli.Context, fill func(*render.Page)) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if !onGitHub() || path == "" {
		return
	}
	var page render.Page
	fill(&page)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = f.WriteString(page.String() + "\n")
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		render.Warn(c.App.ErrWriter, "no step summary: "+err.Error())
	}
}
