package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/gate"
	"github.com/repick/repick/internal/render"
)

func installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Usage: "put the hook and the deny list into this project's agent settings", UsageText: "repick gate install --host HOST [FLAG...]",
		Description: "Install again after a new retune to bring the deny list up to date.\n\n" +
			"Example:\n   repick gate install --host claude --on-decay stop",
		Flags:  installFlags(),
		Action: func(c *cli.Context) error { return install(c, gate.Install) },
	}
}

func uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", Usage: "take out what install put in", UsageText: "repick gate uninstall --host HOST [FLAG...]",
		Description: "Example:\n   repick gate uninstall --host claude",
		Flags:       installFlags(),
		Action:      func(c *cli.Context) error { return install(c, gate.Uninstall) },
	}
}

func installFlags() []cli.Flag {
	return append(hookFlags(), switchFlag("dry-run", "print the settings instead of writing them"), jsonFlag(),
		&cli.StringFlag{Name: "program", Usage: "have the agent run `PROGRAM`, such as repick for settings that a team shares (default: this file)"})
}

func install(c *cli.Context, do func(string, *gate.InstallOptions) (*gate.Installation, error)) error {
	hook, err := hookOptions(c)
	if err != nil {
		return err
	}
	opts := &gate.InstallOptions{HookOptions: *hook, Program: c.String("program"), DryRun: c.Bool("dry-run")}
	if opts.Program == "" {
		if opts.Program, err = os.Executable(); err != nil {
			return err
		}
	}
	for _, flag := range hookDecayFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			value := fmt.Sprint(c.Value(name))
			if _, isFile := flag.(*cli.StringFlag); isFile {
				value, _ = filepath.Abs(value) // the agent moves about
			}
			opts.Flags = append(opts.Flags, "--"+name, value)
		}
	}
	done, err := do(".", opts)
	if err != nil {
		return err
	}
	if done.Command != "" && strings.Contains(opts.Program, "go-build") {
		render.Warn(c.App.ErrWriter, "this program was built by go run and will not last; go install it, and install again")
	}
	switch {
	case c.Bool("json"):
		return render.JSON(c.App.Writer, done, true)
	case opts.DryRun:
		render.Warn(c.App.ErrWriter, "dry run: "+done.File+" would hold what follows")
		_, err = c.App.Writer.Write(done.Content)
		return err
	}
	return show(c, func(p *render.Page) { p.Installation(done.File, done.Changed, done.Command, done.Withdrawn, done.ToDo) })
}
