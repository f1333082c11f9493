package sample

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// topRows is how many rows are looked at to learn a table's layout.
	topRows = 200
	// maxPreamble is how many of them may stand above the header.
	maxPreamble = 30
)

// A table is the layout of a CSV file.
type table struct {
	header     []string
	headerLine int
	named      int   // the header's length without empty cells at its end
	typed      []int // the columns that aren't text, going by the first rows
	hashes     bool  // the first column's values start with #
	notes      []string
}

// newTable finds the header among the first rows, and returns the rows after it. given is as
// [Table.Header].
func newTable(top []row, d dialect, given int) (*table, []row, *Error) {
	at := 0
	if given == 0 {
		at = leadingComments(top)
		title := findHeader(top[at:])
		if fault := doubtTitle(top[at:], title, d); fault != nil {
			return nil, nil, fault
		}
		at += title
	}
	t := &table{header: top[at].cells, headerLine: top[at].line}
	if at > 0 {
		t.notes = append(t.notes, fmt.Sprintf("The table starts at line %d; the text above it is skipped.", t.headerLine))
	}
	rest := top[at+1:]
	switch {
	case given > 0:
	case given == NoHeader || isData(top[at], rest) || isLikeItsColumn(top[at], rest):
		if given == 0 {
			t.notes = append(t.notes, fmt.Sprintf("Line %d holds values and not names, so the columns are numbered; -header %[1]d overrules that.", t.headerLine))
		}
		t.header, rest = make([]string, len(t.header)), top[at:]
		t.named = len(t.header)
	case len(rest) > 2 && isUnits(rest[0], rest[1:]):
		t.notes = append(t.notes, fmt.Sprintf("Line %d is taken for units, and is not a record; -header %d overrules that.", rest[0].line, t.headerLine))
		rest = rest[1:]
	}
	t.typed = typedColumns(rest, len(t.header))
	t.hashes = valuesHaveHashes(rest)
	for i, name := range t.header {
		if strings.TrimSpace(name) != "" {
			t.named = i + 1
		}
	}
	return t, rest, nil
}

func count[T any](all []T, test func(T) bool) int {
	n := 0
	for _, item := range all {
		if test(item) {
			n++
		}
	}
	return n
}

// doubtTitle returns an error if the rows above the header could as well start one column of
// text, whose later values have the separator in them.
func doubtTitle(top []row, header int, d dialect) *Error {
	if header == 0 || top[header].afterBlank || len(typedColumns(top[header+1:], len(top[header].cells))) > 0 ||
		slices.ContainsFunc(top[:header], func(r row) bool { return len(r.cells) > 1 || strings.ContainsAny(r.cells[0], " :") }) ||
		header == 1 && top[0].cells[0] != strings.ToLower(top[0].cells[0]) {
		return nil
	}
	return &Error{Line: top[0].line, Reason: fmt.Sprintf(
		"this could be a title above a table, or the name of one column whose values hold %q; give -header %d or -separator none", d.comma, top[header].line)}
}

// isUnits reports whether r has a short word over every column of numbers, and nothing that
// could be a value over the others.
func isUnits(r row, below []row) bool {
	typed, units, blanks := typedColumns(below, len(r.cells)), 0, 0
	for column, cell := range r.cells {
		switch cell = strings.TrimSpace(cell); {
		case cell == "" || cell == "-":
			blanks++
		case bracketed.MatchString(cell) && !isValue(strings.Trim(cell, "()")):
			units, blanks = units+1, blanks+1
		case !slices.Contains(typed, column) || isValue(cell) || isAbsent(cell) || len(cell) > 20 || startsAsNumber.MatchString(cell):
			return false
		default:
			units++
		}
	}
	return len(typed) > 0 && (units > 1 || units == 1 && blanks > 0)
}

var (
	bracketed      = regexp.MustCompile(`^(\(.*\)|\[.*\])$`)
	startsAsNumber = regexp.MustCompile(`^[-+<>(]?\d[^/^]*$`)
	// neverNames match text that is plainly a value: e-mail, web and IP addresses, UUIDs and
	// hashes, colours, paths, telephone numbers, times of day, and tokens.
	neverNames = regexp.MustCompile(`^(?:(\S+@\S+\.\w+)|(\w+://\S+)|(\d+(?:\.\d+){3})|([0-9a-fA-F-]{16,})|(#[0-9a-fA-F]{6})|(/\S+)|` +
		`(\+?\(?\d[\d ()-]{6,})|(\d\d?:\d\d\S*)|([A-Za-z]+[-_](?:[A-Za-z]*\d+[A-Za-z]+\w*|\d{3,})))$`)
)

// isLikeItsColumn reports whether a supposed header of text has a cell that is plainly a value
// of its column's kind, or one that often recurs below it.
func isLikeItsColumn(r row, below []row) bool {
	if len(below) == 0 || headsColumns(r, below) {
		return false
	}
	kindOf := func(r row, column int) int {
		if column >= len(r.cells) {
			return -1
		}
		m := neverNames.FindStringSubmatch(strings.TrimSpace(r.cells[column]))
		return slices.IndexFunc(m[min(len(m), 1):], hasText)
	}
	for column, cell := range r.cells {
		kind := kindOf(r, column)
		if kind >= 0 && 2*count(below, func(other row) bool { return kindOf(other, column) == kind }) > len(below) {
			return true
		}
		recurs := count(below, func(other row) bool {
			return column < len(other.cells) && other.cells[column] == cell && !slices.Equal(other.cells, r.cells)
		})
		if hasText(cell) && recurs > 1 && 10*recurs >= len(below) {
			return true
		}
	}
	return false
}

// fits reports whether a row has the header's cells, give or take empty ones at the end.
func (t *table) fits(r row) bool {
	return len(r.cells) >= t.named && row{cells: r.cells[min(len(r.cells), len(t.header)):]}.filled() == 0
}

// findHeader returns the index of the header: the first row, unless a later one
// is wider than all before it and something else speaks for it too.
func findHeader(top []row) int {
	header, widest := 0, 0
	for i, r := range top[:min(len(top), maxPreamble)] {
		filled, below := r.filled(), top[i+1:]
		heads := headsColumns(r, below)
		switch {
		case i == 0:
		case i == 1 && filled == 2 && strings.TrimSpace(top[0].cells[0]) == "" && len(top[0].cells) == len(r.cells):
			// The first row heads a value column beside an unnamed index.
		case filled > widest && widest == 1,
			// Export details have far fewer cells than the table; its own rows don't.
			filled > widest && (2*widest <= filled || len(top[0].cells) < len(r.cells)) && (r.afterBlank || heads),
			filled >= widest && widest <= 2 && top[0].filled() == 1 && r.afterBlank && heads:
			if len(below) == 0 || len(below[0].cells) == len(r.cells) || heads {
				header = i
			}
		}
		if mayBeComment(r.cells) && len(below) > 0 && len(r.cells) != len(below[len(below)-1].cells) {
			filled = 1 // a comment, whatever separators it has
		}
		widest = max(widest, filled)
	}
	return header
}

// typedColumns returns the columns in which most of the rows' values aren't text.
func typedColumns(rows []row, width int) []int {
	var columns []int
	for column := range width {
		typed, text := 0, 0
		for _, r := range rows[:min(len(rows), 20)] {
			switch {
			case column >= len(r.cells) || isAbsent(r.cells[column]):
			case isValue(r.cells[column]):
				typed++
			default:
				text++
			}
		}
		if typed > 2*text {
			columns = append(columns, column)
		}
	}
	return columns
}

// headsColumns reports whether r is all text, and stands over a column that isn't.
func headsColumns(r row, below []row) bool {
	return !slices.ContainsFunc(r.cells, isValue) &&
		slices.ContainsFunc(typedColumns(below, len(r.cells)), func(column int) bool { return strings.TrimSpace(r.cells[column]) != "" })
}

var year = regexp.MustCompile(`^(19|20)\d\d$`)

var yearLabel = regexp.MustCompile(`^\s*(19|20)\d\d(-\d\d){0,2}\s*$`)

// isData reports whether the supposed header has a value over every typed column.
// Years and dates over other numbers are names all the same.
func isData(r row, below []row) bool {
	columns := typedColumns(below, len(r.cells))
	var cells []string
	for _, column := range columns {
		cells = append(cells, r.cells[column])
	}
	if len(cells) > 1 && len(columns) < len(r.cells) && slices.IsSorted(cells) && !slices.ContainsFunc(cells, func(cell string) bool { return !year.MatchString(cell) }) {
		return false
	}
	return slices.ContainsFunc(cells, isValue) && !slices.ContainsFunc(columns, func(column int) bool {
		cell, next := r.cells[column], below[0].cells
		// An empty first cell is the mark of an unnamed index.
		return !isValue(cell) && (!isAbsent(cell) || column == 0) || yearLabel.MatchString(cell) && column < len(next) && !yearLabel.MatchString(next[column])
	})
}

// isValue reports whether a cell is a number, date or bool in some spelling.
func isValue(cell string) bool {
	cell = strings.TrimSpace(cell)
	return slices.ContainsFunc(readings(), func(r reading) bool {
		_, ok := r.parse(cell)
		return ok
	})
}
