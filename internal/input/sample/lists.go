package sample

import (
	"regexp"
	"slices"
	"strings"
)

// A cell such as 2,4 may be a number with a decimal comma, or a list of two numbers. Reading a
// list as a number would change it silently, so that takes some evidence.

var (
	// pairOfNumbers matches a cell that could be either.
	pairOfNumbers = regexp.MustCompile(`^\d+,(0|[1-9]\d*)$`)
	// longFraction and cents match cells that lists seldom look like, if all of a column does.
	longFraction = regexp.MustCompile(`^\d{1,3},\d{5,}$`)
	cents        = regexp.MustCompile(`^\d+,\d\d$`)
)

// couldBeLists reports whether the column has been read with a decimal comma, though nothing in it
// rules out lists of whole numbers.
func (c *column) couldBeLists(separator rune) bool {
	if c.target != nil || c.decimal != "" || len(c.options) != 1 || c.options[0].how != decimalComma {
		return false
	}
	var filled, withComma []string
	for _, cell := range c.cells {
		if cell = strings.TrimSpace(cell); !isAbsent(cell) {
			filled = append(filled, cell)
		}
		if strings.Contains(cell, ",") {
			withComma = append(withComma, cell)
		}
	}
	all := func(cells []string, pattern *regexp.Regexp) bool {
		return !slices.ContainsFunc(cells, func(cell string) bool { return !pattern.MatchString(cell) })
	}
	switch {
	case len(withComma) == 0 || !all(withComma, pairOfNumbers) || all(withComma, longFraction) || all(filled, cents):
		return false
	case separator == ',': // a program that writes decimal commas would rather use another
		return true
	}
	return separator == ';' || 2*len(withComma) <= len(filled)
}

// keepListsAsText takes the reading from each of the doubtful columns, unless the file shows that it
// has decimal commas. seen holds the readings that its other columns need.
func keepListsAsText(doubtful []*column, seen map[string]bool, separator rune) {
	for _, c := range doubtful {
		if seen[decimalComma] || separator == ';' && !seen[decimalPoint] {
			seen[decimalComma] = true
		} else {
			c.options, c.hasLists = nil, true
		}
	}
}
