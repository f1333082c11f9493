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
	d := sniff(src.head)
	r := &rowReader{src, d.reader(src)}

	var top []row
	var err error
	for len(top) < topRows && src.offset < headBytes && err == nil {
		var next row
		if next, err = r.next(); err == nil && (len(top) > 0 || !separatorLine.MatchString(strings.Join(next.cells, string(d.comma)))) {
			top = append(top, next)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(top) == 0 {
		return nil, src.fault(1, "the file is empty")
	}

	t, rest := newTable(top)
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
	if len(t.header) == 1 && src.name != Stdin && !slices.Contains(csvExtensions(), extension(src.name)) {
		return nil, src.fault(1, "this is neither JSON nor a table; if it is a table of one column, name it .csv")
	}
	s, fault := t.convert(rows.items(), d, o)
	if fault != nil {
		fault.File = src.name
		return nil, fault
	}
	s.Total = rows.seen
	return s, nil
}

var totalLabel = regexp.MustCompile(`(?i)^\s*(grand )?(totals?|sum):?\s*$`)

// sample reads the rest of the table, of which the rows in queue were read already.
func (r *rowReader) sample(t *table, queue []row, o Options) (*reservoir[row], error) {
	rows := newReservoir[row](o)
	keyBytes := len(strings.Join(t.header, `":,"`))
	totals := 0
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
		if !t.fits(this) {
			return nil, r.src.fault(this.line, "%s, but the header has %d", printable.Count(len(this.cells), "field"), len(t.header))
		}
		rows.offer(func() (row, int) { return this, keyBytes + len(strings.Join(this.cells, `""`)) })
	}
}

// next returns the next row that isn't blank, or io.EOF.
func (r *rowReader) next() (row, error) {
	afterBlank := false
	for {
		cells, err := r.csv.Read()
		mistake, isMistake := errors.AsType[*csv.ParseError](err)
		if err != nil && r.src.err != nil {
			return row{}, r.src.failure()
		} else if err != nil && !isMistake {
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

// A dialect is how a table's cells are set apart.
type dialect struct {
	comma  rune
	spaced bool // a space follows each separator
}

func (d dialect) reader(r io.Reader) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.TrimLeadingSpace, c.FieldsPerRecord = d.comma, d.spaced, -1
	return c
}

// separatorLine matches the first line with which a file can name its separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([,;\t|])"?\s*$`)

var oneColumnOfDecimals = regexp.MustCompile(`^[^,;\t|\n]+(\s+-?[\d.]+(,\d+)?)+\s*$`)

// sniff picks the separator that splits the most rows into equal numbers of cells.
func sniff(head string) dialect {
	candidates := []rune{'\t', ';', ',', '|'} // a comma is the likeliest to be data
	first, _, _ := strings.Cut(head, "\n")
	if m := separatorLine.FindStringSubmatch(first); m != nil {
		candidates = []rune(m[1])
	}

	if oneColumnOfDecimals.MatchString(head[:max(0, strings.LastIndex(head[:min(len(head), 4000)], "\n"))]) {
		return dialect{comma: ';'}
	}

	best, bestRows := dialect{comma: candidates[0]}, 0
	if len(candidates) > 1 {
		best.comma = ','
	}
	for _, comma := range candidates {
		d := dialect{comma: comma}
		rows, total := d.commonestRows(head)
		if comma != '\t' {
			spaced, _ := dialect{comma, true}.commonestRows(head)
			d.spaced = len(spaced) >= len(rows) && len(rows) > 0 && !slices.ContainsFunc(rows[:min(len(rows), 2)], func(cells []string) bool {
				return slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != "" && cell[0] != ' ' })
			})
			if d.spaced {
				rows = spaced
			}
		}
		if len(rows) > bestRows && 3*len(rows) >= total {
			best, bestRows = d, len(rows)
		}
	}
	return best
}

// commonestRows returns the first rows of text that have its commonest number of
// cells above one, and how many rows were looked at.
func (d dialect) commonestRows(text string) (rows [][]string, total int) {
	r := d.reader(strings.NewReader(text))
	r.LazyQuotes = true
	byWidth := map[int][][]string{}
	for ; total < topRows; total++ {
		cells, err := r.Read()
		if err != nil {
			break
		}
		width := len(cells)
		if byWidth[width] = append(byWidth[width], cells); width > 1 && len(byWidth[width]) > len(rows) {
			rows = byWidth[width]
		}
	}
	return rows, total
}
