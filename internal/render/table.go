package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/repick/repick/internal/words"
)

const (
	none = "—"
	// longest is the most characters of a name in a table. JSON has it whole.
	longest = 60
	gap     = "  "
)

// A column says how it gives way in a narrow window.
type column struct {
	title string
	// number columns are aligned to the right.
	number bool
	// shrink is the least width to which its cells may be cut, or 0 for none.
	shrink int
	// Columns with a drop are left out when cutting is not enough, highest first.
	drop int
}

type cell struct {
	text string
	tone tone
}

type table struct {
	columns []column
	rows    [][]cell
}

func (t *table) add(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		if row[i].text = text; text == "" {
			row[i] = cell{none, faint}
		}
	}
	t.rows = append(t.rows, row)
	return row
}

func (p *Page) table(t table) {
	switch {
	case len(t.rows) == 0:
	case p.IsTerminal():
		p.blocks = append(p.blocks, p.aligned(t))
	default:
		p.blocks = append(p.blocks, markdownTable(t))
	}
}

func markdownTable(t table) string {
	var titles, rules []string
	for _, c := range t.columns {
		titles, rules = append(titles, markdown(c.title)), append(rules, map[bool]string{false: "---", true: "---:"}[c.number])
	}
	lines := []string{"| " + strings.Join(titles, " | ") + " |", "| " + strings.Join(rules, " | ") + " |"}
	for _, row := range t.rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = markdown(c.text)
		}
		lines = append(lines, "| "+strings.Join(texts, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

func (p *Page) aligned(t table) string {
	header := make([]cell, len(t.columns))
	for i, c := range t.columns {
		header[i] = cell{c.title, strong}
	}
	rows := append([][]cell{header}, t.rows...)
	widths := fit(t.columns, rows, p.width)
	lines := make([]string, len(rows))
	for r, row := range rows {
		var cells []string
		for i, c := range row {
			if widths[i] == 0 {
				continue
			}
			text := cut(Plain(c.text), widths[i])
			pad := strings.Repeat(" ", max(widths[i]-lipgloss.Width(text), 0))
			if text = p.paint(text, c.tone); t.columns[i].number {
				cells = append(cells, pad+text)
			} else {
				cells = append(cells, text+pad)
			}
		}
		lines[r] = ansi.Truncate(strings.TrimRight(strings.Join(cells, gap), " "), p.width, "…")
	}
	return strings.Join(lines, "\n")
}

// cut takes the middle out of text, because names and paths often differ only at the end.
func cut(text string, width int) string {
	over := lipgloss.Width(text) - width
	if over <= 0 {
		return text
	}
	head := ansi.Truncate(text, width/2, "")
	return ansi.Truncate(head+"…"+ansi.TruncateLeft(text, lipgloss.Width(head)+over+1, ""), width, "")
}

// fit returns the width of each column, 0 for one that is left out.
func fit(columns []column, rows [][]cell, window int) []int {
	widths, least := make([]int, len(columns)), make([]int, len(columns))
	for i, c := range columns {
		for _, row := range rows {
			widths[i] = max(widths[i], lipgloss.Width(Plain(row[i].text)))
		}
		if least[i] = widths[i]; c.shrink > 0 {
			least[i] = min(widths[i], c.shrink)
		}
	}
	total := func(widths []int) int {
		sum := -len(gap)
		for _, w := range widths {
			if w > 0 {
				sum += w + len(gap)
			}
		}
		return sum
	}
	for rank := slices.MaxFunc(columns, func(a, b column) int { return a.drop - b.drop }).drop; rank > 0 && total(least) > window; rank-- {
		for i, c := range columns {
			if c.drop == rank {
				widths[i], least[i] = 0, 0
			}
		}
	}
	for over := total(widths) - window; over > 0; over-- {
		widest := 0
		for i := range widths {
			if widths[i]-least[i] > widths[widest]-least[widest] {
				widest = i
			}
		}
		widths[widest] = max(widths[widest]-1, least[widest])
	}
	return widths
}

// name shortens a name from a transcript for display.
func name(text string) string {
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return string(runes[:longest*2/3]) + "…" + string(runes[len(runes)-longest/3+1:])
}

// optional formats a figure that may be missing.
func optional(x *float64, decimals int) string {
	if x == nil {
		return ""
	}
	return words.Fixed(*x, decimals)
}
