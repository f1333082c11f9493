// Package sample reads a JSON or CSV file as people really have it, and infers a
// type for its records.
//
// The file is streamed. What is held is a seeded sample of its records, and each record that
// was the first to show a field or a kind of value. A type that fits those fits them all.
package sample

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/schema"
)

// The limits on a sample. docs/your-data.md states them.
const (
	MaxRecordBytes  = 64_000_000
	MaxRecordValues = 4_000_000
	MaxDepth        = 200
	MaxFields       = 5000 // in all the structs of the inferred type
	MaxColumns      = 2000
)

// Options say how to read a sample.
type Options struct {
	Count    int // the most records to keep
	Bytes    int // the most JSON to keep, though one record is always kept
	Seed     uint64
	Records  string // the path to the records inside an envelope
	Encoding string // a WHATWG label; a byte-order mark overrides it
	Table    Table
	Stored   Stored

	// Target is the type that the records are for. If it is nil, one is inferred,
	// with its structs in the package that has the import path Package, and
	// with tags for the Libraries.
	Target    *schema.Type
	Package   string
	Libraries schema.Libraries
}

// Table settles what a CSV file leaves open. Its zero value leaves all to the file.
type Table struct {
	Header    int  // its line, or [NoHeader]
	Separator rune // or [NoSeparator]
	Nulls     []string
	Decimal   string // "point" or "comma"
}

// Flags returns the name and value of each flag that gives t.
func (t Table) Flags() (flags [][2]string) {
	if t.Header != 0 {
		flags = append(flags, [2]string{"-header", strings.Replace(strconv.Itoa(t.Header), strconv.Itoa(NoHeader), "none", 1)})
	}
	if t.Separator != 0 {
		flags = append(flags, [2]string{"-separator", strings.Replace(string(t.Separator), string(NoSeparator), "none", 1)})
	}
	return append(flags, [2]string{"-null", strings.Join(t.Nulls, ",")}, [2]string{"-decimal", t.Decimal})
}

// The settings for a file that has no such thing.
const (
	NoHeader    = -1
	NoSeparator = '\x1f'
)

// A Sample is the records that were kept from a file.
type Sample struct {
	Records []Record // in the file's order
	Total   int      // how many the file has
	IsJSON  bool     // the records are as the file has them, but for white space
	// IsBinary is set if they are protobuf's bytes, in base64. A Line is then a record's number.
	IsBinary bool
	// IsStored is set if the file was copied to [Stored.Path]. There are then no Records.
	IsStored bool
	// Compression names what that file was decompressed with, if anything.
	Compression string
	Type        *schema.Type
	Notes       []string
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
	src := &source{ctx: ctx, name: name, close: func() {}, line: 1, column: 1}
	raw, err := src.decompress(bufio.NewReader(r))
	if err != nil {
		return nil, src.fault(0, "%v", err)
	}
	defer src.close()
	in := bufio.NewReader(raw)
	if o.Target != nil && o.Target.Message != nil && o.Encoding == "" && isBinary(name, in) {
		return readMessages(src, in, o)
	}
	if isStored(name, in, o) {
		return copyStored(src, in, o)
	}
	if err := src.openText(in, o.Encoding); err != nil {
		return nil, err
	}

	start := strings.TrimSpace(src.head)
	if start == "" && src.whole {
		return nil, src.fault(1, "the file is empty")
	}
	if above, _, found := strings.Cut(src.head, "```"); found && strings.TrimSpace(above) == "" {
		return nil, src.fault(1+strings.Count(above, "\n"), "this is a Markdown code fence; remove it, and the one that closes it")
	}
	ext := extension(name)
	isTable := o.Table.Header != 0 || o.Table.Separator != 0 || o.Table.Nulls != nil
	if isTable && slices.Contains(jsonExtensions(), ext) {
		return nil, src.fault(0, "-header, -separator and -null are for CSV, and this file is JSON")
	}
	if slices.Contains(jsonExtensions(), ext) || !isTable &&
		!slices.Contains(csvExtensions(), ext) && (start == "" || opensJSON.MatchString(start)) {
		return readJSON(src, o)
	}
	if o.Records != "" {
		return nil, src.fault(0, "-records is for JSON, and this file is read as CSV")
	}
	return readCSV(src, o)
}

// opensJSON matches text that starts as JSON does, perhaps below comments
// or a log's first few lines. Those are errors in JSON, but read as CSV they
// would give nonsense.
var opensJSON = regexp.MustCompile(`^(?:(?:(?://|/\*|#).*\s+)*[{[]|(?:.*\n){1,10}\{")`)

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
	return slices.Contains(slices.Concat(jsonExtensions(), csvExtensions(), binaryExtensions(), others), strings.ToLower(filepath.Ext(name)))
}

// list joins the first few items for a note.
func list(items []string) string { return printable.List(items, 6) }
