package sample

import (
	"regexp"
	"slices"
	"strings"
)

// CSV has no comments, but people write them with #. A header or a value may start with # too, as in
// "#,name" or "#ff0000", so each rule here also asks for other evidence.

// mayBeComment reports whether a row starts as a comment does.
func mayBeComment(cells []string) bool { return strings.HasPrefix(cells[0], "#") }

// valuesHaveHashes reports whether most of a table's rows start with #, which is then part of a value.
func valuesHaveHashes(rows []row) bool {
	return 2*count(rows, func(r row) bool { return mayBeComment(r.cells) }) > len(rows)
}

// commentLines matches those at the start of a file that are plainly comments.
var commentLines = regexp.MustCompile(`^(?:#+(?: .*)?\r?\n\s*)+`)

// withoutComments returns the text by which a file's separator is chosen. A licence above a short
// table would otherwise decide it.
func withoutComments(head string) string {
	if rest := commentLines.ReplaceAllString(head, ""); hasText(rest) {
		return rest
	}
	return head
}

// leadingComments returns how many of the first rows are comments. A header may start with #
// too, but not above another header, and it isn't a sentence.
func leadingComments(top []row) int {
	n := slices.IndexFunc(top, func(r row) bool { return !mayBeComment(r.cells) })
	if n <= 0 {
		return 0
	}
	last := top[n-1].cells
	switch {
	case slices.ContainsFunc(last, isValue) && !strings.HasPrefix(last[0], "# "):
		return 0 // values such as colours
	case len(last) != len(top[n].cells), headsColumns(top[n], top[n+1:]), len(strings.Fields(last[0])) > 3:
		return n
	}
	return n - 1
}

// isComment reports whether a row below the header is one.
func (t *table) isComment(r row) bool {
	if first := r.cells[0]; !mayBeComment(r.cells) || !strings.Contains(first, " ") || t.hashes && !strings.HasPrefix(first, "# ") {
		return false
	}
	return !t.fits(r) || len(t.typed) > 0 && !slices.ContainsFunc(t.typed, func(column int) bool {
		return column >= len(r.cells) || isValue(r.cells[column]) || isAbsent(r.cells[column])
	})
}
