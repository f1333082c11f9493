package sample

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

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
func sniff(head string, given Table) dialect {
	if lines := strings.SplitAfterN(head, "\n", given.Header); given.Header > 0 {
		head = lines[len(lines)-1]
	}
	head = withoutComments(head)
	candidates := []rune{'\t', ';', ',', '|'} // a comma is the likeliest to be data
	first, _, _ := strings.Cut(head, "\n")
	if m := separatorLine.FindStringSubmatch(first); m != nil {
		candidates = []rune(m[1])
	}

	if given.Separator != 0 {
		candidates = []rune{given.Separator}
	} else if oneColumnOfDecimals.MatchString(head[:max(0, strings.LastIndex(head[:min(len(head), 4000)], "\n"))]) {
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
	if len(candidates) > 1 && best.isOneColumn(head) && !hasBlankLine.MatchString(head) {
		return dialect{comma: NoSeparator}
	}
	return best
}

// hasBlankLine matches text with a gap, as between a title and a table.
var hasBlankLine = regexp.MustCompile(`\S\s*\n\s*\n\s*\S`)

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

// isOneColumn reports whether the rows that the separator splits are only a few among a
// column's, and not a table below a title.
func (d dialect) isOneColumn(text string) bool {
	r := d.reader(strings.NewReader(text))
	r.LazyQuotes = true
	split, whole := 0, 0 // from the first row that is split
	for n := range topRows {
		cells, err := r.Read()
		switch {
		case err != nil:
			return split == 1 || whole > 1 || whole == 1 && split < 3
		case mayBeComment(cells) && len(cells) == 1, len(cells) == 1 && !hasText(cells[0]):
		case len(cells) > 1 && n == 0:
			return false
		case len(cells) > 1:
			split++
		case split > 0:
			whole++
		}
	}
	return whole > 1
}

// A narrowReader refuses a row of very many cells, each of which would take 40 bytes to hold.
type narrowReader struct {
	src   *source
	comma byte

	cells  int
	quoted bool
	last   byte
}

var errTooWide = fmt.Errorf("a row has more columns than the limit of %d", MaxColumns)

func (r *narrowReader) Read(p []byte) (int, error) {
	const mostCells = 1 << 15 // a spreadsheet may pad its rows to 16,384
	n, err := r.src.Read(p)
	for i, c := range p[:n] {
		switch {
		case c == '"' && (r.quoted || r.last == r.comma || r.last == '"' || r.last == '\n' || r.last == 0):
			r.quoted = !r.quoted
		case r.quoted:
		case c == '\n':
			r.cells = 0
		case c == r.comma:
			if r.cells++; r.cells > mostCells {
				return i, errTooWide
			}
		}
		r.last = c
	}
	return n, err
}
