package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/result"
)

// BriefLines is the most that [Brief] takes.
const BriefLines = 80

// An extent is how much of each part a brief has.
type extent struct {
	topics        advise.Topic // the last that is given
	breaks, notes int
	columns       int // at which a paragraph is cut
}

// Brief renders the answer in at most [BriefLines]: the advice, what would break, and a line for each
// library. It gives as much as fits.
func Brief(d *result.Document, o Options) string {
	text := Table(d, o)
	for _, e := range []extent{
		{advise.Versions, 12, 6, 8 * Width},
		{advise.Versions, 8, 3, 8 * Width},
		{advise.RunnerUp, 7, 3, 8 * Width},
		{advise.LeastMemory, 7, 2, 8 * Width},
		{advise.LeastMemory, 5, 2, 8 * Width},
		{advise.LeastMemory, 4, 1, 8 * Width},
		{advise.LeastMemory, 3, 1, 6 * Width},
		{advise.DropIn, 2, 1, 4 * Width},
		{advise.DropIn, 2, 1, 2*Width - 20},
		{advise.Drawbacks, 1, 1, Width - 10},
	} {
		if strings.Count(text, "\n") <= BriefLines {
			break
		}
		p := &page{color: o.Color}
		p.brief(d, e)
		text = p.out.String()
	}
	return text
}

func (p *page) brief(d *result.Document, e extent) {
	p.opening(d)
	said := map[string]string{}
	for _, a := range d.Advice {
		p.advice(d, a, briefAdvice(d, a, e, said))
	}
	p.remedy(d)
	p.list(breaksTitle(d), breaks(d), e.breaks, e.columns)
	p.libraries(d)
	p.list("Notes", notesOnAdvice(d), e.notes, e.columns)
	p.out.WriteString("\n")
	p.paragraph(faint, 0, "For every variant, mode and finding, add -v or open the saved HTML report.")
}

// briefAdvice returns the lines of one use's advice that fit, less those that an earlier use has said.
// The map has the use that first said each point.
func briefAdvice(d *result.Document, a result.Advice, e extent, said map[string]string) (lines []string) {
	for _, point := range advise.Points(d, a) {
		switch earlier, isOld := said[point.Text]; {
		case point.Topic > e.topics:
		case !isOld || point.Topic == advise.Pick:
			lines = append(lines, columns.Truncate(point.Text, e.columns, "…"))
			said[point.Text] = a.Use
		case point.Topic == advise.Drawbacks:
			lines = append(lines, "It has the same drawbacks as the choice for "+earlier+".")
		}
	}
	return lines
}

// notesOnAdvice returns the notes, less those that start by naming a library which no advice names.
func notesOnAdvice(d *result.Document) []string {
	advised := advisedLibraries(d)
	return slices.DeleteFunc(slices.Clone(d.Notes), func(note string) bool {
		subject, _, _ := strings.Cut(note, " ")
		isLibrary := slices.ContainsFunc(d.Codecs, func(c result.Codec) bool { return c.Name.Library == subject })
		return isLibrary && !slices.Contains(advised, subject)
	})
}

// advisedLibraries returns that of the baseline, and those that the advice names.
func advisedLibraries(d *result.Document) []string {
	libraries := []string{d.Baseline.Codec.Library}
	for _, a := range d.Advice {
		libraries = append(libraries, a.Codec.Library, a.DropIn.Codec.Library)
	}
	return libraries
}

func (p *page) list(title string, items []string, most, width int) {
	if len(items) > 0 {
		p.part(Part{Title: title, Items: items}, most, width)
	}
}

// libraries writes a table with a line for each library: its variant that the first advice prefers.
func (p *page) libraries(d *result.Document) {
	if len(d.Advice) == 0 {
		return
	}
	a := d.Advice[0]
	ranked := advise.Rank(d, a)
	baseline := slices.IndexFunc(ranked, func(c advise.Candidate) bool { return c.IsBaseline })
	rows := [][]cell{cells(faint, "codec", "format", "encode", "decode", "size", "total time", "verdict")}
	for _, c := range ranked {
		if !isShown(c, ranked, a) {
			continue
		}
		total := ""
		if baseline >= 0 {
			total = fmt.Sprintf("%.0f%%", 100*c.Cost/ranked[baseline].Cost)
		}
		row := cells(plain, columns.Truncate(c.Name(), 28, "…"), columns.Truncate(c.Traits.Format, 12, "…"),
			Duration(c.Encoding().MedianNS), Duration(c.Decoding().MedianNS), Size(c.Bytes), total)
		rows = append(rows, append(row, verdictCell(c, a)))
	}
	p.heading("The best variant of each library for %s, per record", a.Use)
	p.grid("llrrrrl", rows)
	text := "A variant such as :safe adds options or input validation."
	if baseline >= 0 {
		text = "The total time includes the transfer, and is relative to " + d.Baseline.String() + ". " + text
	}
	if missing := untimedLibraries(d, ranked); missing != nil {
		text += " These have no times here: " + printable.List(missing, 8) + "."
	}
	p.paragraph(faint, 0, "%s", text)
}

// isShown reports whether a candidate stands for its library. The baseline always has a line too.
func isShown(c advise.Candidate, ranked []advise.Candidate, a result.Advice) bool {
	preference := func(c advise.Candidate) int {
		switch _, excluded := c.Exclusion(a.Require); {
		case isRecommended(c, a):
			return 0
		case c.ID() == a.DropIn:
			return 1
		case !excluded:
			return 2
		case len(c.Objections) == 0 || c.Objections[0].Finding == nil || c.Objections[0].Finding.FixedBy == "":
			return 3 // no other variant would do better
		}
		return 4
	}
	own := slices.DeleteFunc(slices.Clone(ranked), func(o advise.Candidate) bool { return o.Codec.Library != c.Codec.Library })
	best := slices.MinFunc(own, func(x, y advise.Candidate) int { return cmp.Compare(preference(x), preference(y)) })
	return c.IsBaseline || c.ID() == best.ID()
}

func isRecommended(c advise.Candidate, a result.Advice) bool {
	return c.Codec == a.Codec && c.Compression == a.Compression
}

func verdictCell(c advise.Candidate, a result.Advice) cell {
	objection, excluded := c.Exclusion(a.Require)
	switch {
	case isRecommended(c, a):
		return cell{"recommended", green}
	case c.IsBaseline:
		return cell{"baseline (what you use now)", plain}
	case excluded && c.ID() != a.DropIn:
		return cell{objection.Label, yellow}
	case c.IsDropIn:
		return cell{"drop-in replacement", green}
	case c.HasBaselinesFormat():
		return cell{verdict(c.Row), plain}
	}
	return cell{"loses no data", plain}
}

func untimedLibraries(d *result.Document, ranked []advise.Candidate) (names []string) {
	for _, c := range d.Codecs {
		if !slices.ContainsFunc(ranked, func(o advise.Candidate) bool { return o.Codec.Library == c.Name.Library }) {
			names = appendNew(names, c.Name.Library)
		}
	}
	return names
}
