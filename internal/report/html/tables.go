package html

import (
	"slices"
	"strings"

	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// A grid has a row for each codec and a column for each compression.
type grid struct {
	Columns []unit.Compression
	Rows    []gridLine
}

type gridLine struct {
	Codec unit.Codec
	Cells []gridCell
}

type gridCell struct {
	result.Row
	Size, Write, Read string
	Smallest, Fastest bool
}

func compressionGrid(g result.Group) *grid {
	var out grid
	var codecs []unit.Codec
	var smallest result.Row
	for _, r := range g.Rows {
		if !slices.Contains(out.Columns, r.Compression) {
			out.Columns = append(out.Columns, r.Compression)
		}
		if !slices.Contains(codecs, r.Codec) {
			codecs = append(codecs, r.Codec)
		}
		if r.Status.Works() && (smallest.Codec == unit.Codec{} || r.TotalBytes < smallest.TotalBytes) {
			smallest = r.Row
		}
	}
	if len(out.Columns) < 2 {
		return nil
	}
	slices.SortFunc(out.Columns, func(a, b unit.Compression) int {
		return strings.Compare(unit.Choice{Compression: a}.String(), unit.Choice{Compression: b}.String()) // none comes first
	})
	for _, codec := range codecs {
		row := gridLine{Codec: codec}
		for _, compression := range out.Columns {
			var cell gridCell
			if r, ok := g.Find(unit.Choice{Codec: codec, Compression: compression}); ok {
				cell.Row, cell.Smallest = r, r.Name() == smallest.Name()
				if r.Status.Works() {
					cell.Size = report.Size(sizeOf(r))
				}
				if r.Rounds() > 0 {
					cell.Write, cell.Read = report.Duration(r.Encoding().MedianNS*report.ShownFor(r.Setting)), report.Duration(r.Decoding().MedianNS*report.ShownFor(r.Setting))
					cell.Fastest = r.ID() == g.Rows[0].ID()
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		// A codec that was tried in only one way has nothing to compare.
		if len(slices.DeleteFunc(slices.Clone(row.Cells), func(c gridCell) bool { return c.Status == "" })) > 1 {
			out.Rows = append(out.Rows, row)
		}
	}
	if len(out.Rows) == 0 {
		return nil
	}
	return &out
}

// A probeTable has a row for each probe and a column for each codec.
type probeTable struct {
	Codecs    []unit.Codec
	Rows      []probeLine
	AnyNotRun bool
}

type probeLine struct {
	Name  unit.Probe
	Cells []result.Probe
}

func probes(d *result.Document) (t probeTable) {
	for _, p := range d.Probes {
		t.AnyNotRun = t.AnyNotRun || p.Verdict == result.NotRun
		if !slices.Contains(t.Codecs, p.Codec) {
			t.Codecs = append(t.Codecs, p.Codec)
		}
	}
	for _, p := range d.Probes {
		i := slices.IndexFunc(t.Rows, func(r probeLine) bool { return r.Name == p.Probe })
		if i < 0 {
			i, t.Rows = len(t.Rows), append(t.Rows, probeLine{p.Probe, make([]result.Probe, len(t.Codecs))})
		}
		t.Rows[i].Cells[slices.Index(t.Codecs, p.Codec)] = p
	}
	return t
}
