package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"serbench/internal/printable"
)

// Width is the most columns that a line of text output takes.
const Width = 100

// A style is an ANSI graphic rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// A page is text for a terminal. All that is put on it is made printable.
type page struct {
	out   strings.Builder
	color bool
	// headings holds those of the columns that have been shown.
	headings []string
}

func (p *page) paint(s style, text string) string {
	if !p.color || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (p *page) heading(format string, args ...any) {
	if p.out.Len() > 0 {
		p.out.WriteString("\n")
	}
	p.paragraph(bold, 0, format, args...)
}

// paragraph writes wrapped text. Lines after the first are indented a little more.
func (p *page) paragraph(s style, indent int, format string, args ...any) {
	line, hang := strings.Repeat(" ", indent), strings.Repeat(" ", indent+2)
	flush := func() {
		p.out.WriteString(p.paint(s, strings.TrimRight(line, " ")) + "\n")
		line = hang
	}
	for word := range strings.SplitSeq(printable.Line(fmt.Sprintf(format, args...)), " ") {
		if width(line+word) > Width && strings.TrimSpace(line) != "" {
			flush()
		}
		for width(line+word) > Width {
			start := columns.Truncate(word, Width-len(line), "")
			line, word = line+start, word[len(start):]
			flush()
		}
		line += word + " "
	}
	flush()
}

// columns measures text the same whatever the locale.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

func width(text string) int { return columns.StringWidth(text) }

// A cell is one entry of a grid.
type cell struct {
	text  string
	style style
}

func cells(s style, texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i] = cell{text, s}
	}
	return row
}

// grid writes rows in columns. align has a letter for each: l or r, or in
// capitals for a column that may be left out if the grid is too wide. A column
// with only a heading is always left out.
func (p *page) grid(align string, rows [][]cell) {
	widths := make([]int, len(align))
	for c := range widths {
		for r, row := range slices.Backward(rows) {
			if c < len(row) && (r > 0 || widths[c] > 0) {
				row[c].text = printable.Line(row[c].text)
				widths[c] = max(widths[c], width(row[c].text))
			}
		}
	}
	total := func(gap int) int {
		sum := -gap
		for _, w := range widths {
			if w > 0 {
				sum += w + gap
			}
		}
		return sum
	}
	for c := len(widths) - 1; c >= 0 && total(1) > Width; c-- {
		if align[c] < 'a' {
			widths[c] = 0
		}
	}
	for c, w := range widths {
		if w > 0 {
			p.headings = append(p.headings, rows[0][c].text)
		}
	}
	gap := "  "
	if total(2) > Width {
		gap = " "
	}

	for _, row := range rows {
		var line []string
		for c, cell := range row {
			if widths[c] == 0 {
				continue
			}
			text, padding := p.paint(cell.style, cell.text), strings.Repeat(" ", widths[c]-width(cell.text))
			if align[c] == 'r' || align[c] == 'R' {
				line = append(line, padding+text)
			} else {
				line = append(line, text+padding)
			}
		}
		p.out.WriteString(strings.TrimRight(strings.Join(line, gap), " ") + "\n")
	}
}

// scaled writes x with three significant digits, in the unit that suits it. Each
// unit is a thousand of the one before.
func scaled(x float64, units ...string) string {
	for x >= 999.5 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	decimals := 0
	if x < 9.995 {
		decimals = 2
	} else if x < 99.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f%s", decimals, x, units[0])
}

// Duration writes nanoseconds.
func Duration(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

// Size writes bytes.
func Size(bytes float64) string {
	if bytes < 999.5 {
		return fmt.Sprintf("%.0fB", bytes)
	}
	return scaled(bytes, "B", "kB", "MB", "GB")
}

// count writes a mean number of things.
func count(x float64) string {
	switch {
	case x >= 999.5:
		return scaled(x, "", "k", "M")
	case x >= 9.95 || math.Abs(x-math.Round(x)) < 0.05:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.1f", x)
}
