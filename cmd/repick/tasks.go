package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/repick/repick/internal/outcome"
	"github.com/repick/repick/internal/render"
	"github.com/repick/repick/internal/words"
	"github.com/repick/repick/ledger"
	"github.com/repick/repick/trace"
)

// taskCellLength keeps a long prompt from filling the sheet.
const taskCellLength = 300

func tasksCommand() *cli.Command {
	return &cli.Command{
		Name: "tasks", Usage: "list tasks as a CSV to fill in with outcomes", UsageText: "repick tasks RUN|PATH... [FLAG...]",
		Description: "Prints a row for each attempt. Put yes or no under resolved, or 0 to 1 under score,\n" +
			"and hand the file to --outcomes.\n\n" +
			"Example:\n   repick tasks examples/decayed.jsonl",
		Flags:  append(taskFlags(), jsonFlag()),
		Action: tasks,
	}
}

// A taskRow is an attempt as --outcomes reads it back.
type taskRow struct {
	Task     string   `json:"task"`
	Resolved *bool    `json:"resolved"`
	Score    *float64 `json:"score"`
	Attempt  string   `json:"attempt"`
	Run      string   `json:"run"`
	CutOff   string   `json:"cut_off,omitempty"`
	// Assumed is kept out of Resolved, or a guess would come back as a fact.
	Assumed *bool  `json:"assumed,omitempty"`
	File    string `json:"file,omitempty"`
}

func tasks(c *cli.Context) error {
	opts, _, err := readOptions(c)
	if err != nil {
		return err
	}
	if c.NArg() == 0 {
		return needs(c, "a run, a file or a folder")
	}
	var rows []taskRow
	var skipped []trace.Problem
	for _, name := range c.Args().Slice() {
		run, err := ledger.Open(c.String("dir")).Load(c.Context, name, opts)
		if err != nil {
			return err
		}
		skipped = append(skipped, run.Skipped...)
		for _, a := range run.Attempts {
			rows = append(rows, newTaskRow(run.ID, a))
		}
	}
	if render.Skipped(c.App.ErrWriter, skipped); len(rows) == 0 {
		return fmt.Errorf("found no task in %s", strings.Join(c.Args().Slice(), ", "))
	}
	if c.Bool("json") {
		err = render.JSON(c.App.Writer, rows, true)
	} else {
		err = writeTaskRows(c.App.Writer, rows)
	}
	if err != nil {
		return err
	}
	return unread(skipped)
}

func newTaskRow(run string, a trace.Attempt) taskRow {
	row := taskRow{Task: a.Task, Resolved: a.Outcome.Resolved, Score: a.Outcome.Score, Attempt: a.ID, Run: run, CutOff: a.Outcome.CutOff}
	if a.Outcome.Assumed {
		row.Resolved, row.Assumed = nil, row.Resolved
	}
	if len(a.Sessions) > 0 {
		row.File = a.Sessions[0].File
	}
	return row
}

func writeTaskRows(w io.Writer, rows []taskRow) error {
	records := [][]string{{"task", "resolved", "score", "attempt", "run", "cut_off", "assumed", "file"}}
	for _, row := range rows {
		score := ""
		if row.Score != nil {
			score = strconv.FormatFloat(*row.Score, 'f', -1, 64)
		}
		record := []string{
			words.Short(row.Task, taskCellLength), yesOrNo(row.Resolved), score, row.Attempt, row.Run, row.CutOff, yesOrNo(row.Assumed), row.File,
		}
		for i, text := range record {
			record[i] = outcome.Cell(render.Plain(text))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func yesOrNo(b *bool) string {
	switch {
	case b == nil:
		return ""
	case *b:
		return "yes"
	}
	return "no"
}
