package sample

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"serbench/internal/printable"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// A row is a line of a table that isn't blank.
type row struct {
	line       int
	cells      []string
	afterBlank bool
}

// filled counts the cells that hold something.
func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// A rowReader reads the rows of a table.
type rowReader struct {
	src *source
	csv *csv.Reader
}

func readCSV(src *source, o Options) (*Sample, error) {
	if !strings.Contains(src.head, "\n") { // lines end as on the old Mac
		src.head = strings.ReplaceAll(src.head, "\r", "\n")
		src.text = transform.NewReader(src.text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		}))
	}
	d := sniff(src.head, o.Table)
	r := &rowReader{src: src, csv: d.reader(&narrowReader{src: src, comma: byte(d.comma)})}

	var top []row
	var err error
	for len(top) < topRows && src.offset < headBytes && err == nil {
		var next row
		if next, err = r.next(); err == nil && next.line >= o.Table.Header && (len(top) > 0 || !separatorLine.MatchString(strings.Join(next.cells, string(d.comma)))) {
			top = append(top, next)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(top) == 0 {
		return nil, src.fault(1, "the file is empty")
	}

	t, rest, fault := newTable(top, d, o.Table.Header)
	if fault != nil {
		fault.File = src.name
		return nil, fault
	}
	if len(t.header) > MaxColumns {
		return nil, src.fault(t.headerLine, "%d columns are more than the limit of %d", len(t.header), MaxColumns)
	}
	rows, err := r.sample(t, rest, o)
	if err != nil {
		return nil, err
	}
	if rows.seen == 0 {
		return nil, src.fault(t.headerLine, "there is a header but no records")
	}
	if len(t.header) == 1 && o.Table.Separator == 0 && src.name != Stdin && !slices.Contains(csvExtensions(), extension(src.name)) {
		return nil, src.fault(1, "this is neither JSON nor a table; if it is a table of one column, name it .csv")
	}
	sample, others := rows.items((&tableNovelty{nulls: o.Table.Nulls}).isNovel)
	s, fault := t.convert(slices.Concat(sample, others), d, o)
	if fault != nil {
		fault.File = src.name
		return nil, fault
	}
	s.Records, s.Total = s.Records[:len(sample)], rows.seen
	return s, nil
}

var totalLabel = regexp.MustCompile(`(?i)^\s*(grand )?(totals?|sum):?\s*$`)

// sample reads the rest of the table, of which the rows in queue were read already.
func (r *rowReader) sample(t *table, queue []row, o Options) (*reservoir[row], error) {
	rows := newReservoir[row](o)
	keyBytes := len(strings.Join(t.header, `":,"`))
	totals, comments, novelty := 0, 0, tableNovelty{nulls: o.Table.Nulls}
	for atEnd := false; ; queue = queue[1:] {
		// One row is held back, as a total is only known by being last.
		for len(queue) < 2 && !atEnd {
			next, err := r.next()
			if atEnd = errors.Is(err, io.EOF); err != nil && !atEnd {
				return nil, err
			} else if !atEnd {
				queue = append(queue, next)
			}
		}
		if len(queue) == 0 {
			return rows, nil
		}

		this := queue[0]
		if label := strings.TrimSpace(this.cells[0]); len(label) < 16 && totalLabel.MatchString(label) {
			if totals++; totals == 1 && len(queue) == 1 && rows.seen > 1 {
				t.notes = append(t.notes, fmt.Sprintf("Line %d is taken for a total, and is not a record.", this.line))
				continue
			}
		}
		if t.isComment(this) {
			if comments++; comments == 1 {
				t.notes = append(t.notes, fmt.Sprintf("Comments such as line %d are skipped.", this.line))
			}
			continue
		}
		if !t.fits(this) {
			return nil, r.src.fault(this.line, "%s, but the header has %d; if the file was misread, give -separator or -header",
				printable.Count(len(this.cells), "field"), len(t.header))
		}
		rows.offer(novelty.isNovel(this), func() (row, int) { return this, keyBytes + len(strings.Join(this.cells, `""`)) })
	}
}

// next returns the next row that isn't blank, or io.EOF.
func (r *rowReader) next() (row, error) {
	afterBlank := false
	for {
		cells, err := r.csv.Read()
		mistake, isMistake := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, errTooWide):
			blank := len(r.src.pending) - len(bytes.TrimLeft(r.src.pending, "\r\n"))
			r.src.release(r.src.offset + int64(blank))
			return row{}, r.src.fault(r.src.line, "%v", err)
		case err != nil && r.src.err != nil:
			return row{}, r.src.failure()
		case err != nil && !isMistake:
			return row{}, err
		}

		from := r.src.line
		text := r.src.release(r.csv.InputOffset())
		var line int
		if isMistake {
			line = mistake.StartLine
			if cells = r.reread(text, mistake); cells == nil {
				return row{}, r.src.fault(line, "a quoted field is not closed, or has text after its closing quote; is the file truncated?")
			}
		} else {
			line, _ = r.csv.FieldPos(0)
		}
		if next := (row{line, cells, afterBlank || line > from}); next.filled() > 0 {
			return next, nil
		}
		afterBlank = true
	}
}

// reread parses a row that breaks the quoting rules in a way that has only one
// meaning, as in 5" disk, or returns nil. Reading the whole file leniently would
// let one stray quote swallow the rows after it.
func (r *rowReader) reread(text []byte, mistake *csv.ParseError) []string {
	text = bytes.Trim(text, "\r\n")
	parse := func(text []byte, lazy bool) []string {
		again := dialect{r.csv.Comma, r.csv.TrimLeadingSpace}.reader(bytes.NewReader(text))
		again.LazyQuotes = lazy
		if cells, err := again.Read(); err == nil {
			return cells
		}
		return nil
	}
	if errors.Is(mistake, csv.ErrBareQuote) {
		return parse(text, true)
	}
	padding := regexp.MustCompile(`" +(` + regexp.QuoteMeta(string(r.csv.Comma)) + `|$)`)
	cells := parse(padding.ReplaceAll(text, []byte(`"$1`)), false)
	if cells == nil && r.csv.Comma == '\t' && !bytes.Contains(text, []byte("\n")) && bytes.Count(text, []byte(`"`))%2 == 0 {
		return strings.Split(string(text), "\t") // tab-separated text often has no quoting
	}
	return cells
}
