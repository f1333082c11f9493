package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"serbench/internal/printable"
)

// An Outline is a short answer that can be printed in a terminal or as Markdown.
type Outline struct {
	Opening string
	Parts   []Part
}

// A Part is a heading and what follows it, in the order of these fields. Any may be empty.
type Part struct {
	Title string
	Table Grid
	Text  string
	Items []string
	// Most is how many of the items a summary has, or 0 for all.
	Most int
	Code []string
	// IsDetail is set if a summary leaves the part out.
	IsDetail bool
}

// Text renders it for a terminal. Unless o.Full is set, it shortens the lists until it fits in so many lines.
func (o Outline) Text(options Options, lines int) (text string) {
	for fewer := range 6 {
		p := &page{color: options.Color}
		p.paragraph(bold, 0, "%s", o.Opening)
		for _, part := range o.Parts {
			if options.Full {
				p.part(part, len(part.Items), math.MaxInt)
			} else if !part.IsDetail {
				p.part(part, max(1, cmp.Or(part.Most, len(part.Items))-fewer), (4-fewer/2)*Width-10)
			}
		}
		if text = p.out.String(); options.Full || strings.Count(text, "\n") <= lines {
			break
		}
	}
	return text
}

func (p *page) part(part Part, most, width int) {
	switch {
	case part.Title == "":
		p.out.WriteString("\n")
	case len(part.Items) > most:
		p.heading("%s (the first %d of %d)", part.Title, most, len(part.Items))
	default:
		p.heading("%s", part.Title)
	}
	var rows [][]cell
	for _, texts := range part.Table.Rows {
		rows = append(rows, cells(plain, texts...))
	}
	if rows != nil {
		align := ""
		for _, isRight := range part.Table.Right {
			align += map[bool]string{false: "l", true: "r"}[isRight]
		}
		rows[0] = cells(faint, part.Table.Rows[0]...)
		p.grid(align, rows)
	}
	if part.Text != "" {
		p.paragraph(plain, 0, "%s", part.Text)
	}
	for _, item := range part.Items[:min(len(part.Items), most)] {
		p.paragraph(plain, 0, "- %s", columns.Truncate(item, width, "…"))
	}
	for _, line := range part.Code { // which must not be wrapped, since it is copied
		p.out.WriteString("  " + printable.Line(line) + "\n")
	}
}

// Markdown renders all of it.
func (o Outline) Markdown() string {
	var out strings.Builder
	out.WriteString(literal(o.Opening) + "\n")
	for _, part := range o.Parts {
		if part.Title != "" {
			fmt.Fprintf(&out, "\n### %s\n", literal(part.Title))
		}
		if part.Table.Rows != nil {
			fmt.Fprintf(&out, "\n%s", markdownTable(part.Table))
		}
		if part.Text != "" {
			fmt.Fprintf(&out, "\n%s\n", literal(part.Text))
		}
		for i, item := range part.Items {
			fmt.Fprintf(&out, "%s- %s\n", strings.Repeat("\n", max(0, 1-i)), literal(item))
		}
		if part.Code != nil { // no line starts with a fence, as each is a command or starts with a name
			out.WriteString("\n~~~\n")
			for _, line := range part.Code {
				out.WriteString(printable.Line(line) + "\n")
			}
			out.WriteString("~~~\n")
		}
	}
	return out.String()
}
