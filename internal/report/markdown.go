package report

import (
	"fmt"
	"strings"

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
		line("**%s** (%s)\n", literal(a.Use), literal(Assumptions(a)))
		for _, text := range a.Lines {
			line("- %s", literal(text))
		}
		if a.Command != "" {
			line("- Next: %s", literal(a.Command))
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

	if findings := Findings(d); len(findings) > 0 {
		line("\n<details><summary>What changed</summary>\n")
		for _, f := range findings {
			line("- **%s** %s", literal(f.Who), literal(f.Reason))
			for _, c := range f.Changes[:min(len(f.Changes), 10)] {
				line("  - %s", literal(fmt.Sprintf("%s: %s in %s, as in %s → %s%s", c.Path, c.Kind, printable.Count(c.Records, "record"), c.Was, c.Got, inRecord(c.Record))))
			}
			if len(f.Changes) > 10 {
				line("  - and %d more", len(f.Changes)-10)
			}
		}
		line("\n</details>")
	}
	if s := Switches(d, true); s != nil {
		line("\n### %s\n\n%s\n%s", literal(s.Title), markdownTable(s.Table), literal(s.Others))
		for _, topic := range s.Topics {
			line("\n<details><summary>%s</summary>\n", literal(topic.Title))
			for _, remark := range topic.Remarks {
				line("- **%s**", literal(remark.Who()))
				for _, point := range remark.Points {
					line("  - %s", literal(point))
				}
			}
			line("\n</details>")
		}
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
