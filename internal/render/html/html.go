// Package html writes a report as one page that loads nothing and runs no script.
package html

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"github.com/repick/repick/internal/render"
)

//go:embed *.tmpl style.css
var files embed.FS

// Tones, as classes of the style sheet.
const (
	good    = "good"
	bad     = "bad"
	caution = "caution"
	quiet   = "quiet"
)

// A page is a report with the verdict on top.
type page struct {
	Kind, Verdict, Tone string
	// Sides names the two runs, and Facts follow them.
	Sides, Facts []string
	Findings     []finding
	Sections     []section
}

// A finding is one statement, with the tasks or calls behind it.
type finding struct {
	Label, Text, Tone string
	Behind            *table
}

type section struct {
	Title, Lead string
	// Folded sections open on a click.
	Folded   bool
	Findings []finding
	Forests  []forest
	Plots    []plot
	Bars     []barRow
	Tables   []table
	Notes    []string
}

// A table folds under its title, if it has one.
type table struct {
	Title string
	// Heads that start with ">" are aligned to the right.
	Heads []string
	Rows  [][]cell
	More  int // rows left out
}

type cell struct{ Text, Class string }

// mostRows keeps a page small. JSON has every row.
const mostRows = 1000

func (t *table) add(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		if row[i].Text = text; text == "" {
			row[i] = cell{"—", quiet}
		}
		if strings.HasPrefix(t.Heads[i], ">") {
			row[i].Class += " number"
		}
	}
	if len(t.Rows) < mostRows {
		t.Rows = append(t.Rows, row)
	} else {
		t.More++
	}
	return row
}

func (p *page) add(s section) {
	if len(s.Findings)+len(s.Forests)+len(s.Plots)+len(s.Bars)+len(s.Tables)+len(s.Notes) > 0 {
		p.Sections = append(p.Sections, s)
	}
}

// write leaves escaping to the template. Control codes are taken out first.
func (p *page) write(w io.Writer) error {
	style, err := files.ReadFile("style.css")
	if err != nil {
		return err
	}
	t, err := template.New("page.tmpl").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		"text":  render.Plain,
		"pct":   percent,
		"right": func(head string) bool { return strings.HasPrefix(head, ">") },
		"head":  func(head string) string { return render.Plain(strings.TrimPrefix(head, ">")) },
	}).ParseFS(files, "*.tmpl")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
