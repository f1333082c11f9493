package report_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"serbench/internal/compare"
	"serbench/internal/golden"
	"serbench/internal/report"
	"serbench/internal/report/html"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// document returns a released result in every mode, with few enough rows to read.
func document(t *testing.T) *result.Document {
	t.Helper()
	data, err := os.ReadFile("../result/testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	d, err := result.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	d.Rows = slices.DeleteFunc(d.Rows, func(r result.Row) bool { return r.ID().Compressed() && r.Mode != bench.File })
	return d
}

func TestFormats(t *testing.T) {
	for name, render := range map[string]func(*result.Document) []byte{
		"table.txt":         func(d *result.Document) []byte { return []byte(report.Table(d, report.Options{})) },
		"brief.txt":         func(d *result.Document) []byte { return []byte(report.Brief(d, report.Options{})) },
		"markdown.txt":      report.Markdown,
		"rows.csv":          report.CSV,
		"serialization.csv": report.SerializationCSV,
		"redis.csv":         report.RedisCSV,
		"symmetry.csv":      report.SymmetryCSV,
		"benchfmt.txt": func(d *result.Document) []byte {
			d.Rows = d.Rows[:2]
			return report.Benchfmt(d)
		},
		"check.txt": func(d *result.Document) []byte {
			d.Advice = nil
			for i := range d.Rows {
				d.Rows[i].Ops = nil
			}
			return []byte(report.Table(d, report.Options{Full: true}))
		},
		"comparison.txt": func(d *result.Document) []byte {
			d.Rows[0].TotalBytes *= 2
			d.Rows = d.Rows[:6]
			changes := compare.Results(document(t), d)
			changes.Conclude("")
			return []byte(report.Comparison(changes, false))
		},
		"page.html": func(d *result.Document) []byte {
			d.Rows = slices.DeleteFunc(d.Rows, func(r result.Row) bool { return r.Mode != bench.Message && r.Mode != bench.File })
			d.Probes = slices.DeleteFunc(d.Probes, func(p result.Probe) bool { return !slices.Contains(unit.NilProbes(), p.Probe) })
			page, err := html.Render(d)
			if err != nil {
				t.Fatal(err)
			}
			return page
		},
	} {
		golden.Check(t, "testdata/"+name, string(render(document(t))))
	}
}

func TestABriefFitsWhateverThereIsToSay(t *testing.T) {
	d := document(t)
	long := strings.Repeat("a long word ", 100)
	d.Input.Name, d.Interrupted = long, true
	for i := range d.Rows {
		r := &d.Rows[i]
		d.Notes = append(d.Notes, long)
		if r.Findings = append(r.Findings, finding.Finding{Kind: finding.Loss, Path: long + r.Name(), Records: 1}); i%3 == 0 {
			r.Findings = append(r.Findings, finding.Finding{Kind: finding.Exposure, Path: long})
		}
	}
	if text := report.Brief(d, report.Options{}); strings.Count(text, "\n") > report.BriefLines || !strings.Contains(text, "For archive") {
		t.Errorf("%d lines:\n%s", strings.Count(text, "\n"), text)
	}
}

func TestIfNoRowWorksThereIsSomethingToTry(t *testing.T) {
	d := document(t)
	d.Advice = nil
	for i, r := range d.Rows {
		d.Rows[i] = result.Row{Codec: r.Codec, Compression: r.Compression, Setting: r.Setting, Status: result.Unsupported, Reason: "Done: chan int is a channel"}
	}
	d.Complete()
	text := report.Brief(d, report.Options{})
	if !strings.Contains(text, "is a channel") || !strings.Contains(text, "What to try") || strings.Contains(text, "interval") {
		t.Error(text)
	}
}
