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
	named      int // the header's length without empty cells at its end
	notes      []string
}

// newTable finds the header among the first rows, and returns the rows after it.
func newTable(top []row) (*table, []row) {
	at := findHeader(top)
	t := &table{header: top[at].cells, headerLine: top[at].line}
	if at > 0 {
		t.notes = append(t.notes, fmt.Sprintf("The table starts at line %d; the text above it is skipped.", t.headerLine))
	}
	rest := top[at+1:]
	if isData(top[at], rest) {
		t.notes = append(t.notes, fmt.Sprintf("Line %d holds values and not names, so the columns are numbered.", t.headerLine))
		t.header, rest = make([]string, len(t.header)), top[at:]
		t.named = len(t.header)
	}
	for i, name := range t.header {
		if strings.TrimSpace(name) != "" {
			t.named = i + 1
		}
	}
	return t, rest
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
		if strings.HasPrefix(r.cells[0], "#") && len(below) > 0 && len(r.cells) != len(below[len(below)-1].cells) {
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
			case column >= len(r.cells) || strings.TrimSpace(r.cells[column]) == "":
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
	return len(columns) > 0 && !slices.ContainsFunc(columns, func(column int) bool {
		cell, next := r.cells[column], below[0].cells
		return !isValue(cell) || yearLabel.MatchString(cell) && column < len(next) && !yearLabel.MatchString(next[column])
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
