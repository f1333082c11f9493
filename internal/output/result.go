package output

import (
	"cmp"
	"slices"

	"serbench/internal/report"
	"serbench/internal/report/html"
	"serbench/internal/result"
)

// SaveResult saves a document and its renderings, as [Save] does.
func SaveResult(dir string, d *result.Document) ([]string, error) {
	document, err := d.JSON()
	if err != nil {
		return nil, err
	}
	page, pageErr := html.Render(d) // which is no reason to lose the rest
	files := []File{
		{Prefix: "result_", Suffix: ".json", Data: document},
		{Prefix: "report_", Suffix: ".html", Data: page},
		{Prefix: "benchmarks_", Suffix: ".txt", Data: report.Benchfmt(d)},
		{Prefix: "serialization_results_", Suffix: ".csv", Data: report.SerializationCSV(d)},
		{Prefix: "redis_results_", Suffix: ".csv", Data: report.RedisCSV(d)},
		{Prefix: "symmetry_results_", Suffix: ".csv", Data: report.SymmetryCSV(d)},
	}
	paths, err := Save(dir, d.Started, slices.DeleteFunc(files, func(f File) bool { return f.Data == nil }))
	return paths, cmp.Or(err, pageErr)
}
