// Package sample reads a JSON or CSV file as people really have it, and infers a
// type for its records.
//
// The file is streamed: only a seeded sample of its records is held, and the type
// describes those. It is chosen by looking at every one of their values, so that
// all of them fit.
package sample

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/schema"
)

// The limits on a sample. docs/your-data.md states them.
const (
	MaxRecordBytes = 64_000_000
	MaxDepth       = 200
	MaxFields      = 5000 // in all the structs of the inferred type
	MaxColumns     = 2000
)

// Options say how to read a sample.
type Options struct {
	Count    int // the most records to keep
	Bytes    int // the most JSON to keep, though one record is always kept
	Seed     uint64
	Records  string // the path to the records inside an envelope
	Encoding string // a WHATWG label; a byte-order mark overrides it

	// Target is the type that the records are for. If it is nil, one is inferred,
	// with its structs in the package that has the import path Package, and
	// with tags for the Libraries.
	Target    *schema.Type
	Package   string
	Libraries schema.Libraries
}

// A Sample is the records that were kept from a file.
type Sample struct {
	Records []Record // in the file's order
	Total   int      // how many the file has
	IsJSON  bool     // the records are as the file has them, but for white space
	Type    *schema.Type
	Notes   []string
}

// A Record is one record as compact JSON.
type Record struct {
	Line int
	JSON string
}

// An Error is a fault in a file.
type Error struct {
	File         string
	Line, Column int // 0 if unknown
	Reason       string
}

func (e *Error) Error() string {
	place := e.File
	for _, n := range []int{e.Line, e.Column} {
		if n > 0 {
			place += fmt.Sprint(":", n)
		}
	}
	return place + ": " + e.Reason
}

// Read reads the file called name from r.
func Read(ctx context.Context, name string, r io.Reader, o Options) (*Sample, error) {
	src, err := open(ctx, name, r, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer src.close()

	start := strings.TrimSpace(src.head)
	if start == "" && src.whole {
		return nil, src.fault(1, "the file is empty")
	}
	ext := extension(name)
	if slices.Contains(jsonExtensions(), ext) ||
		!slices.Contains(csvExtensions(), ext) && (start == "" || opensJSON.MatchString(start)) {
		return readJSON(src, o)
	}
	if o.Records != "" {
		return nil, src.fault(0, "-records is for JSON, and this file is read as CSV")
	}
	return readCSV(src, o)
}

// opensJSON matches text that starts as JSON does, perhaps below comments, a code
// fence or a log's first few lines. Those are errors in JSON, but read as CSV they
// would give nonsense.
var opensJSON = regexp.MustCompile("^(?:(?:(?://|/\\*|#|```).*\\s+)*[{[]|(?:.*\\n){1,10}\\{\")")

// Stdin is the name of standard input.
const Stdin = "standard input"

func jsonExtensions() []string { return []string{".json", ".jsonl", ".ndjson", ".geojson"} }
func csvExtensions() []string  { return []string{".csv", ".tsv", ".tab"} }

// extension returns a file's extension, looking past one for compression.
func extension(name string) string {
	name = strings.ToLower(name)
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"))
}

// LooksLikeFile reports whether name ends as a data file's would.
func LooksLikeFile(name string) bool {
	others := []string{".gz", ".zst", ".txt", ".log", ".out", ".dat", ".xlsx", ".xml", ".yaml", ".yml", ".go"}
	return slices.Contains(slices.Concat(jsonExtensions(), csvExtensions(), others), strings.ToLower(filepath.Ext(name)))
}

// list joins the first few items for a note.
func list(items []string) string { return printable.List(items, 6) }
