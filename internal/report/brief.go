package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// BriefLines is the most that [Brief] takes.
const BriefLines = 60

// A measure is how much of each part a brief has.
type measure struct {
	allModes bool // and not only those that advice is drawn from
	rows     int  // in a table, besides those that the advice names
	breaks   int
	notes    int
	topics   advise.Topic // the last that is given
	columns  int          // at which a break, a note or a line of advice is cut
}

// Brief renders the answer, in at most [BriefLines]: the leading rows and the baseline, what
// would break, and the advice. It gives as much as fits.
func Brief(d *result.Document, o Options) string {
	text := Table(d, o)
	for _, m := range []measure{
		{true, 12, 8, 6, advise.PassedOver, 6 * Width},
		{true, 3, 6, 4, advise.PassedOver, 4 * Width},
		{false, 5, 6, 4, advise.PassedOver, 4 * Width},
		{false, 3, 4, 3, advise.RunnerUp, 3 * Width},
		{false, 1, 3, 2, advise.RunnerUp, 3 * Width},
		{false, 1, 3, 2, advise.LeastMemory, 3 * Width},
		{false, 0, 2, 1, advise.LeastMemory, 2*Width - 20},
		{false, 0, 1, 1, advise.LeastMemory, Width - 10},
	} {
		if strings.Count(text, "\n") <= BriefLines {
			break
		}
		p := &page{color: o.Color}
		p.brief(d, m)
		text = p.out.String()
	}
	return text
}

func (p *page) brief(d *result.Document, m measure) {
	p.opening(d)
	all := d.Groups()
	var shown []result.Group
	for _, g := range all {
		advised := slices.ContainsFunc(d.Advice, func(a result.Advice) bool { return a.Setting == g.Setting })
		if g.Rounds() > 0 && (advised || m.allModes) {
			leaders := leading(d, g, m.rows)
			if len(leaders.Rows) < len(g.Rows) {
				p.heading("%s: %d of %d rows", Title(g, all), len(leaders.Rows), len(g.Rows))
			} else {
				p.heading("%s", Title(g, all))
			}
			p.grid(briefCells(d, leaders))
			shown = append(shown, leaders)
		}
	}
	p.belowTables(d, shown)

	p.list("What would break", breaks(d, shown), m.breaks, m.columns)
	p.list("Notes", notesOn(d, shown), m.notes, m.columns)
	said := map[string]string{} // the use that each was said of
	for _, a := range d.Advice {
		var lines []string
		for _, point := range advise.Points(d, a) {
			switch {
			case point.Topic > m.topics:
			case point.Topic == advise.Price && said[point.Text] != "":
				lines = append(lines, "It costs you the same as for "+said[point.Text]+".")
			case point.Topic == advise.Pick || said[point.Text] == "":
				lines, said[point.Text] = append(lines, columns.Truncate(point.Text, m.columns, "…")), a.Use
			}
		}
		p.advice(d, a, lines)
	}
	p.remedy(d)
	p.out.WriteString("\n")
	p.paragraph(faint, 0, "The saved page, `serbench report` on the saved result, and -v show every row and finding.")
}

// briefCells is [groupCells], less the columns that no decision rests on.
func briefCells(d *result.Document, g result.Group) (string, [][]cell) {
	align, rows := groupCells(d, g)
	for c, heading := range rows[0] {
		for _, row := range rows[1:] {
			if c < len(row) && slices.Contains([]string{"cpu", "ratio", "allocs", "records/s", ""}, heading.text) {
				row[c].text = ""
			}
		}
	}
	return align, rows
}

// leading returns a group with only the baseline, the rows that the advice names, and some more:
// for each use the cheapest that can be recommended, and then the fastest.
func leading(d *result.Document, g result.Group, more int) result.Group {
	named := []unit.Choice{d.Baseline}
	var next []unit.Choice
	advice := slices.DeleteFunc(slices.Clone(d.Advice), func(a result.Advice) bool { return a.Setting != g.Setting })
	for _, a := range advice {
		named = append(named, unit.Choice{Codec: a.Codec, Compression: a.Compression}, a.DropIn, a.LeastMemory)
	}
	for i := range g.Rows {
		for _, a := range advice {
			next = append(next, a.Ranking[min(i, len(a.Ranking)):min(i+1, len(a.Ranking))]...)
		}
	}
	for _, r := range g.Rows {
		next = append(next, r.ID())
	}
	for _, id := range next {
		if more > 0 && !slices.Contains(named, id) {
			named, more = append(named, id), more-1
		}
	}
	g.Rows = slices.DeleteFunc(slices.Clone(g.Rows), func(r result.Ranked) bool { return !slices.Contains(named, r.ID()) })
	return g
}

// notesOn returns the notes, less those that start by naming a library which isn't shown.
func notesOn(d *result.Document, shown []result.Group) []string {
	return slices.DeleteFunc(slices.Clone(d.Notes), func(note string) bool {
		subject, _, _ := strings.Cut(note, " ")
		isIt := func(r result.Row) bool { return r.Codec.Library == subject }
		return slices.ContainsFunc(d.Rows, isIt) && !anyShown(shown, isIt)
	})
}

func anyShown(shown []result.Group, is func(result.Row) bool) bool {
	return slices.ContainsFunc(shown, func(g result.Group) bool {
		return slices.ContainsFunc(g.Rows, func(r result.Ranked) bool { return is(r.Row) })
	})
}

func (p *page) list(title string, items []string, most, width int) {
	if len(items) == 0 {
		return
	}
	if len(items) > most {
		title = fmt.Sprintf("%s: %d of %d", title, most, len(items))
	}
	p.heading("%s", title)
	for _, item := range items[:min(len(items), most)] {
		p.paragraph(plain, 0, "- %s", columns.Truncate(item, width, "…"))
	}
}

// breaks words the harm that rows would do, the worst of each. Those of the rows that are shown
// come first, and then losses and leaks before refusals.
func breaks(d *result.Document, shown []result.Group) []string {
	type item struct {
		rank int
		text string
	}
	var items []item
	add := func(rank int, covers func(result.Row) bool, text string) {
		if anyShown(shown, covers) {
			rank = 0
		}
		items = append(items, item{rank, text})
	}
	for _, f := range Findings(d) {
		who, remedy := printable.List(f.names(d), 4), ""
		if f.Mender != "" {
			remedy = " " + f.Mender + " mends it."
		}
		if f.Status == result.Lossy {
			c, others, _ := result.WorstLoss(f.Changes)
			add(1, f.Covers, fmt.Sprintf("%s: loses data at %s in %s%s, as in %s → %s.%s", who, c.Path, printable.Count(c.Records, "record"), result.AndOthers(others), c.Was, c.Got+inRecord(c.Record), remedy))
		} else if !f.Status.Works() {
			add(3, f.Covers, fmt.Sprintf("%s: %s: %s.%s", who, f.Status, f.Reason, remedy))
		}
	}
	rows := checked(d)
	among := func(r Remark) func(result.Row) bool {
		return func(row result.Row) bool { return slices.Contains(r.Codecs, row.Codec) }
	}
	for _, r := range share(rows, func(r result.Row) []string { return nonEmpty(printable.List(r.Exposes, 3)) }) {
		add(1, among(r), fmt.Sprintf("%s: writes %s, which %s leaves out.", printable.List(printable.Strings(r.Codecs), 4), r.Points[0], d.Baseline.Codec))
	}
	for _, r := range share(rows, func(r result.Row) []string {
		if r.Switch == nil || r.Switch.Verdict != result.Differs {
			return nil
		}
		return differences(r.Switch, d.Baseline.Codec, false)[:1]
	}) {
		add(2, among(r), fmt.Sprintf("%s: differs from %s at %s.", printable.List(printable.Strings(r.Codecs), 4), d.Baseline.Codec, r.Points[0]))
	}
	var onEdges []string
	for _, r := range rows {
		if r.Switch != nil && r.Switch.Verdict.Rank() <= result.Compatible.Rank() && len(r.Switch.Unnoticed()) > 0 {
			onEdges = append(onEdges, r.Codec.String())
		}
	}
	if onEdges != nil {
		items = append(items, item{4, fmt.Sprintf("%s: the same as %s on your records, but silently not on some edge input; see `serbench check`.", printable.List(onEdges, 6), d.Baseline.Codec)})
	}
	if items == nil {
		return []string{"No row loses or exposes anything in these records."}
	}

	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.rank, b.rank) })
	var texts []string
	for _, it := range items {
		texts = append(texts, it.text)
	}
	return texts
}
