package report

import (
	"fmt"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/result"
)

// Markdown renders a result for a pull request.
func Markdown(d *result.Document) []byte {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	env := d.Environment
	line("## serbench: %s\n", literal(d.Input.Name))
	line("%s, %s. %s.\n", printable.Count(d.Input.Records, "record"), literal(d.Input.Values), literal(Machine(env)))
	for _, a := range d.Advice {
		line("**%s**\n", literal(AdviceTitle(a)))
		for _, text := range a.Lines {
			line("- %s", literal(text))
		}
		if a.Command != "" {
			line("- Next, run: %s", literal(a.Command))
		} else if next := advise.Adoption(d, a); next != "" {
			line("- Next, %s", literal(next))
		}
		line("")
	}
	if remedy := Remedy(d); remedy != "" {
		line("%s\n", literal(remedy))
	}

	groups := d.Groups()
	for _, g := range groups {
		line("### %s\n", literal(Title(g, groups)))
		line("%s", markdownTable(GroupTable(d, g)))
	}
	for _, text := range Legend(d) {
		line("%s", literal(text))
	}

	if c := Compatible(d); c != nil {
		line("\n### %s\n\n%s\n%s", literal(c.Title), markdownTable(c.Table), literal(strings.TrimSpace(c.Legend+" "+c.Others)))
	}
	for _, s := range Sections(d) {
		line("\n<details><summary>%s</summary>\n", literal(s.Title))
		for _, remark := range s.Remarks {
			line("- **%s**", literal(remark.Who()))
			for _, sentence := range remark.Sentences(d, 12) {
				line("  - %s", literal(sentence))
			}
		}
		line("\n</details>")
	}
	for _, note := range d.Notes {
		line("\n%s", literal(note))
	}
	return []byte(out.String())
}

func markdownTable(table Grid) string {
	var out strings.Builder
	for i, row := range table.Rows {
		for _, text := range row {
			out.WriteString("| " + literal(text) + " ")
		}
		out.WriteString("|\n")
		if i > 0 {
			continue
		}
		for _, right := range table.Right {
			if right {
				out.WriteString("|--:")
			} else {
				out.WriteString("|---")
			}
		}
		out.WriteString("|\n")
	}
	return out.String()
}

// literal makes text mean nothing to Markdown, to the HTML in it, or to GitHub, which
// would link an address and notify an @name.
func literal(text string) string {
	return strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.",
	).Replace(printable.Line(text))
}
