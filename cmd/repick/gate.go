package main

import (
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"github.com/repick/repick/gate"
	"github.com/repick/repick/internal/render"
)

func gateCommand() *cli.Command {
	return &cli.Command{
		Name: "gate", Usage: "serve the policy over MCP", UsageText: "repick gate [FLAG...]",
		Description: "Serves check_tool and list_availability on standard input and output.\n\n" +
			"Example:\n   claude mcp add --scope project repick -- repick gate",
		Action: func(c *cli.Context) error {
			if err := noArguments(c); err != nil {
				return err
			}
			if err := gate.NewServer(gateOptions(c)).Run(c.Context, &mcp.StdioTransport{}); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		},
	}
}

func gateOptions(c *cli.Context) *gate.Options {
	return &gate.Options{Dir: c.String("dir"), Warn: func(err error) { render.Warn(c.App.ErrWriter, err.Error()) }}
}
