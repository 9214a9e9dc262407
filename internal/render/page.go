package render

import (
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

// A Page collects a report's blocks, laid out for where they will be written.
type Page struct {
	// width is the terminal's, or 0 for Markdown.
	width  int
	colour bool
	blocks []string
}

// NewPage returns a page for w: text if it is a terminal, and otherwise Markdown.
func NewPage(w io.Writer) *Page {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return &Page{}
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || width <= 0 {
		width = 80
	}
	return Terminal(width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

// Terminal returns a page for a terminal of that width.
func Terminal(width int, colour bool) *Page { return &Page{width: max(width, 20), colour: colour} }

// IsTerminal reports whether the page is laid out for a terminal.
func (p *Page) IsTerminal() bool { return p.width > 0 }

// String returns the page, with a blank line between its blocks.
func (p *Page) String() string {
	if len(p.blocks) == 0 {
		return ""
	}
	return strings.Join(p.blocks, "\n\n") + "\n"
}

// A tone is what a piece of text means for the reader.
type tone int

const (
	neutral tone = iota
	good
	bad
	caution
	faint
	strong
)

func (p *Page) paint(text string, t tone) string {
	if !p.colour || t == neutral {
		return text
	}
	// The terminal's own colours suit its theme, light or dark.
	style := lipgloss.NewStyle()
	return [...]lipgloss.Style{
		good: style.Foreground(lipgloss.Green), bad: style.Foreground(lipgloss.Red), caution: style.Foreground(lipgloss.Yellow),
		faint: style.Faint(true), strong: style.Bold(true),
	}[t].Render(text)
}

// wrap lays out one paragraph, with prefix before its first line.
func (p *Page) wrap(prefix, text string, tones ...tone) string {
	if !p.IsTerminal() {
		return prefix + paragraph(text)
	}
	indent := lipgloss.Width(prefix)
	lines := strings.Split(lipgloss.Wrap(Plain(text), p.width-indent, ""), "\n")
	for i := range lines {
		lines[i] = Plain(lines[i])
		for _, t := range tones {
			lines[i] = p.paint(lines[i], t)
		}
	}
	return prefix + strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}

func (p *Page) headline(text string, t tone) {
	p.blocks = append(p.blocks, p.wrap("", text, t, strong))
}

func (p *Page) heading(text string) {
	if p.IsTerminal() {
		p.headline(text, neutral)
	} else {
		p.blocks = append(p.blocks, "### "+markdown(text))
	}
}

// Text adds lines that belong together.
func (p *Page) Text(lines ...string) { p.lines("", neutral, lines) }

func (p *Page) note(lines ...string) { p.lines("", faint, lines) }

func (p *Page) list(t tone, items []string) { p.lines("- ", t, items) }

func (p *Page) lines(prefix string, t tone, lines []string) {
	var block []string
	for _, line := range lines {
		block = append(block, p.wrap(prefix, line, t))
	}
	if len(block) > 0 {
		p.blocks = append(p.blocks, strings.Join(block, "\n"))
	}
}
