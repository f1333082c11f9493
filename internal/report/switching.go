package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Remark is something to say of one or more codecs.
type Remark struct {
	Codecs []unit.Codec
	Points []string
}

// Who names the codecs.
func (r Remark) Who() string { return strings.Join(printable.Strings(r.Codecs), ", ") }

// A Topic is some remarks under a heading.
type Topic struct {
	Title   string
	Remarks []Remark
	// IsDifferences is set for the one that explains the verdicts.
	IsDifferences bool
}

// Switching is the outcome of the switch check, as every format shows it.
type Switching struct {
	Title  string
	Table  Grid   // the codecs in the baseline's format
	Legend string // of its last column
	Others string // the rest, in a sentence
	Topics []Topic
}

// checked returns one row for each codec that has findings, the one nearest the baseline.
func checked(d *result.Document) []result.Row {
	rank := func(r result.Row) int {
		if r.Switch == nil {
			return result.OtherFormat.Rank()
		}
		return r.Switch.Verdict.Rank()
	}
	var rows []result.Row
	for _, r := range d.Rows {
		if r.Deterministic == nil && r.Unchecked == "" {
			continue
		}
		switch i := slices.IndexFunc(rows, func(o result.Row) bool { return o.Codec == r.Codec }); {
		case i < 0:
			rows = append(rows, r)
		case rank(r) < rank(rows[i]):
			rows[i] = r
		}
	}
	slices.SortStableFunc(rows, func(a, b result.Row) int { return cmp.Compare(rank(a), rank(b)) })
	return rows
}

// Switches returns the outcome of the switch check, or nil if the result has none. Unless
// full is set, it gives no example for an edge input.
func Switches(d *result.Document, full bool) *Switching {
	rows := checked(d)
	if len(rows) == 0 {
		return nil
	}
	s := &Switching{Title: "Switching from " + d.Baseline.String()}
	s.Table.Rows = [][]string{{"codec", "on your records", "same bytes", "same document", "reads today's", "read by today's", "on edge inputs"}}
	s.Table.Right = make([]bool, len(s.Table.Rows[0]))
	var others []string
	for _, r := range rows {
		switch w := r.Switch; {
		case w == nil || r.ID() == d.Baseline:
		case w.Verdict == result.OtherFormat:
			others = append(others, r.Name())
		default:
			s.Table.Rows = append(s.Table.Rows, []string{
				r.Name(), string(w.Verdict), tick(w.SameBytes), tick(w.SameDocument), tick(w.ReadsBaseline), tick(w.BaselineReads), edgeSummary(w),
			})
		}
	}
	if len(s.Table.Rows) == 1 {
		s.Table = Grid{}
	}
	s.Legend = edgeLegend(s.Table)
	if len(others) > 0 {
		s.Others = "In another format, so that stored bytes and clients have to move: " + strings.Join(others, ", ") + "."
	}

	var failed []string
	for _, c := range d.Codecs {
		if !d.Works(c.Name) {
			failed = append(failed, c.Name.String())
		}
	}
	if len(failed) > 0 {
		s.Others = strings.TrimSpace(s.Others + " Not checked, since they cannot carry the records: " + strings.Join(failed, ", ") + ".")
	}

	differs := "What differs from " + d.Baseline.String()
	topic := func(title string, points func(result.Row) []string) {
		if remarks := share(rows, points); len(remarks) > 0 {
			s.Topics = append(s.Topics, Topic{title, remarks, title == differs})
		}
	}
	topic(fmt.Sprintf("Fields that %s leaves out, and these write", d.Baseline.Codec), func(r result.Row) []string {
		return nonEmpty(printable.List(r.Exposes, 12))
	})
	topic("Rows that could not be checked", func(r result.Row) []string { return nonEmpty(r.Unchecked) })
	topic(differs, func(r result.Row) []string {
		return append(differences(r.Switch, d.Baseline.Codec, full), mending(d, r)...)
	})
	topic("What other languages cannot read", func(r result.Row) []string { return nonEmpty(r.NotPortable, r.InvalidText) })
	topic("Keys that are Go's names, not the json ones, with one example", func(r result.Row) []string { return nonEmpty(r.GoNames) })
	return s
}

// mending names the variant, if any, that doesn't differ as a row does.
func mending(d *result.Document, r result.Row) []string {
	differs := func(r result.Row) bool { return r.Switch == nil || r.Switch.Verdict == result.Differs }
	if mender, ok := d.Mender(r, differs); ok && r.Switch != nil && differs(r) {
		return []string{mender.String() + " mends it on your records."}
	}
	return nil
}

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// share returns a remark on each row that has points. Rows with the same points share one.
func share(rows []result.Row, points func(result.Row) []string) []Remark {
	var remarks []Remark
	for _, r := range rows {
		says := points(r)
		if i := slices.IndexFunc(remarks, func(o Remark) bool { return slices.Equal(o.Points, says) }); i >= 0 {
			remarks[i].Codecs = append(remarks[i].Codecs, r.Codec)
		} else if len(says) > 0 {
			remarks = append(remarks, Remark{[]unit.Codec{r.Codec}, says})
		}
	}
	return remarks
}

func tick(ok bool) string {
	if ok {
		return "✓"
	}
	return "✗"
}

// edgeGroups returns the differences on edge inputs that have an effect, by input.
func edgeGroups(s *result.Switch, effect protocol.Effect) [][]result.Difference {
	var groups [][]result.Difference
	for _, d := range s.With(effect) {
		if i := slices.IndexFunc(groups, func(g []result.Difference) bool { return g[0].Input == d.Input }); i >= 0 && d.Edge {
			groups[i] = append(groups[i], d)
		} else if d.Edge {
			groups = append(groups, []result.Difference{d})
		}
	}
	return groups
}

// edgeSummary names the worst effect on edge inputs, and counts the kinds of input that have it.
func edgeSummary(s *result.Switch) string {
	for _, effect := range protocol.Effects() {
		if n := len(edgeGroups(s, effect)); n > 0 {
			return fmt.Sprintf("%s: %d", effect, n)
		}
	}
	if !s.EdgesTried {
		return "not tried"
	}
	return "the same"
}

func differences(s *result.Switch, baseline unit.Codec, full bool) []string {
	if s == nil {
		return nil
	}
	most := 3
	if full {
		most = 12
	}
	onRecords := slices.DeleteFunc(slices.Clone(s.Differences), func(d result.Difference) bool { return d.Edge })
	var points []string
	for _, d := range onRecords[:min(len(onRecords), most)] {
		points = append(points, fmt.Sprintf("%s: %s when %s %s, as in %s → %s", d.Path, d.Kind, doing(d.Step, baseline), printable.Count(d.Records, "record"), d.Was, d.Got+inRecord(d.Record)))
	}
	if len(onRecords) > most {
		points = append(points, fmt.Sprintf("and %s more; the result document (-json) has them all", printable.Int(len(onRecords)-most)))
	}

	for _, effect := range protocol.Effects() {
		var inputs []string
		for _, group := range edgeGroups(s, effect) {
			d := group[0]
			if !full || effect == protocol.Lenient {
				inputs = append(inputs, d.Input)
				continue
			}
			var paths []string
			for _, d := range group {
				paths = append(paths, d.Path)
			}
			points = append(points, fmt.Sprintf("%s: %s %s, at %s, as in %s → %s", effect, doing(d.Step, baseline), d.Input, strings.Join(paths, ", "), d.Was, d.Got))
		}
		if len(inputs) > 0 && (full || effect == protocol.Crash || effect == protocol.Silent) {
			points = append(points, fmt.Sprintf("%s: %s", effect, strings.Join(inputs, "; ")))
		}
	}
	return points
}

// doing words a step, up to what is written or read.
func doing(step protocol.Step, baseline unit.Codec) string {
	switch step {
	case protocol.Writing:
		return "writing"
	case protocol.BaselineReads:
		return fmt.Sprintf("%s reads its bytes for", baseline)
	case protocol.ReadingSample:
		return "reading your file's"
	}
	return "reading"
}

func (p *page) switching(s *Switching) {
	if s == nil {
		return
	}
	if len(s.Table.Rows) > 0 || s.Others != "" {
		p.heading("%s", s.Title)
	}
	var rows [][]cell
	for i, texts := range s.Table.Rows {
		style := plain
		if i == 0 {
			style = faint
		}
		rows = append(rows, cells(style, texts...))
	}
	if len(rows) > 0 {
		p.grid("llLLLLl", rows)
		p.paragraph(faint, 0, "%s", s.Legend)
	}
	if s.Others != "" {
		p.paragraph(plain, 0, "%s", s.Others)
	}
	for _, topic := range s.Topics {
		p.heading("%s", topic.Title)
		for _, remark := range topic.Remarks {
			if len(remark.Points) == 1 {
				p.paragraph(plain, 0, "%s: %s", remark.Who(), remark.Points[0])
				continue
			}
			p.paragraph(plain, 0, "%s", remark.Who())
			for _, point := range remark.Points {
				p.paragraph(plain, 2, "%s", point)
			}
		}
	}
}

// edgeLegend explains the effects that a table's last column has.
func edgeLegend(table Grid) string {
	var parts []string
	for _, effect := range []string{"crash (a panic or a hang)", "silent (another result)", "refusal (a new error)", "lenient (an error less)"} {
		name, _, _ := strings.Cut(effect, " ")
		if slices.ContainsFunc(table.Rows, func(row []string) bool { return strings.HasPrefix(row[len(row)-1], name) }) {
			parts = append(parts, effect)
		}
	}
	if parts == nil {
		return "Edge inputs are made from your records."
	}
	return "Edge inputs are made from your records. The worst effect is shown, with how many kinds of input have it: " + strings.Join(parts, "; ") + "."
}
