package sample

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"serbench/internal/schema"
)

// A column is one column of the sampled rows.
type column struct {
	name  string
	cells []string
	// options are the readings that every cell allows and that give different
	// values. With none the column is text; with several it is ambiguous.
	options  []option
	target   *schema.JSONField // the field that it fills, if the type is given
	decimal  string            // the only decimal mark to try, if the user named one
	hasLists bool              // it stays text because its commas may separate numbers
}

type option struct {
	reading
	values []string // as JSON; null for an empty cell
}

// convert turns rows into JSON records, and types their columns.
func (t *table) convert(rows []row, d dialect, o Options) (*Sample, *Error) {
	var columns []*column
	for i, name := range t.header {
		c := newColumn(name, rows, i, o.Table.Nulls)
		if c.name == "" {
			if !slices.ContainsFunc(c.cells, hasText) {
				continue // left by a separator at the end of each line
			}
			c.name = fmt.Sprint("column ", i+1)
		}
		c.target, c.decimal = findField(o.Target, c.name), map[string]string{"point": decimalPoint, "comma": decimalComma}[o.Table.Decimal]
		c.read()
		columns = append(columns, c)
	}
	settle(columns, d)

	all := structs{pkg: o.Package, libraries: o.Libraries}
	record, keys := all.declare("Record"), map[string]bool{}
	objects := make([][]byte, len(rows))
	var renamed []string
	for _, c := range columns {
		if at, why := c.misfit(); at >= 0 {
			return nil, &Error{Line: rows[at].line, Reason: fmt.Sprintf("%s in column %s %s", quote(c.cells[at]), quote(c.name), why)}
		}
		key := c.key(keys)
		if key != c.name && c.target == nil {
			renamed = append(renamed, quote(c.name)+" as "+quote(key))
		}
		if note := c.whyText(rows); note != "" {
			t.notes = append(t.notes, note)
		}
		values, typ := c.values()
		record.add(record.name(key), key, typ, schema.OmitNever)
		for i, v := range values {
			objects[i] = fmt.Appendf(objects[i], ",%s:%s", jsonString(key), v)
		}
	}
	if len(renamed) > 0 {
		t.notes = append(t.notes, "Headers that repeat or cannot go in a struct tag are keyed differently: "+list(renamed)+".")
	}

	s := &Sample{Type: cmp.Or(o.Target, record.Type), Notes: t.notes}
	for i, r := range rows {
		s.Records = append(s.Records, Record{r.line, "{" + string(objects[i][1:]) + "}"})
	}
	return s, nil
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

func jsonString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // the text is known to be UTF-8
	return string(quoted)
}

// newColumn takes the i-th cells. Where the header is padded, so are they.
func newColumn(header string, rows []row, i int, nulls []string) *column {
	c := &column{name: strings.TrimSpace(header), cells: make([]string, len(rows))}
	for n, r := range rows {
		if i < len(r.cells) {
			c.cells[n] = r.cells[i]
		}
		if c.name != header {
			c.cells[n] = strings.TrimSpace(c.cells[n])
		}
		if slices.Contains(nulls, strings.TrimSpace(c.cells[n])) {
			c.cells[n] = ""
		}
	}
	return c
}

// read finds the column's options.
func (c *column) read() {
	all := readings()
	if c.target != nil && c.targetType().Kind != schema.Any {
		all = c.targetReadings()
	}
	for _, r := range all {
		if r.what == "numbers" && cmp.Or(c.decimal, r.how) != r.how {
			continue
		}
		values, misfit := c.parse(r, 0)
		if misfit < 0 && c.hasValues() && (c.target != nil || !c.blurs(values)) &&
			!slices.ContainsFunc(c.options, func(o option) bool { return slices.Equal(o.values, values) }) {
			c.options = append(c.options, option{r, values})
		}
	}
}

func (c *column) hasValues() bool {
	return slices.ContainsFunc(c.cells, func(cell string) bool { return !isAbsent(cell) || hasText(cell) && c.wants() != "" })
}

// lacks reports whether a cell, if it is read as anything but text, stands for no value. A
// field that is no pointer has no way to keep a marker apart from zero.
func (c *column) lacks(cell string) bool {
	return cell == "" || isMarker(cell) && (c.wants() == "" || c.target.Type().Kind == schema.Optional)
}

// parse reads the cells, and returns the index of the first that doesn't fit, or
// -1. If more than tolerance don't, it gives up and returns no values.
func (c *column) parse(r reading, tolerance int) (values []string, misfit int) {
	misfit = -1
	// Alone, (1) and 2- could be labels. Beside other numbers, or with a fraction,
	// they are an accountant's negatives.
	accounts := slices.ContainsFunc(c.cells, func(cell string) bool {
		return !isAbsent(cell) && !negative.MatchString(cell) || strings.ContainsAny(cell, ".,")
	})
	for i, cell := range c.cells {
		value, ok := "null", true
		if cell = strings.TrimSpace(cell); !c.lacks(cell) {
			if accounts && strings.ContainsAny(cell[len(cell)-1:], ")-") {
				cell = negative.ReplaceAllString(cell, "-$1$2")
			}
			value, ok = r.parse(cell)
		}
		if !ok {
			if misfit < 0 {
				misfit = i
			}
			if tolerance--; tolerance < 0 {
				return nil, misfit
			}
		}
		values = append(values, value)
	}
	return values, misfit
}

var negative = regexp.MustCompile(`^\s*(?:\((\d[\d.,]*)\)|(\d[\d.,]*)-)\s*$`)

// blurs reports whether values look like versions, among which 1.10 is not 1.1.
func (c *column) blurs(values []string) bool {
	named := strings.Contains(strings.ToLower(c.name), "version")
	seen := map[string]bool{}
	for _, v := range values {
		seen[v] = true
	}
	return slices.ContainsFunc(values, func(v string) bool {
		shorter := strings.TrimRight(v, "0")
		return strings.Contains(v, ".") && shorter != v && (named || seen[shorter])
	})
}

// settle resolves ambiguous columns by what the rest of the file does: one program
// wrote all its numbers, and all its dates, in the same way.
func settle(columns []*column, d dialect) {
	seen := map[string]bool{}
	var doubtful []*column
	for _, c := range columns {
		if c.couldBeLists(d.comma) {
			doubtful = append(doubtful, c)
			continue
		}
		if len(c.options) != 1 {
			continue
		}
		// A column that every reading agrees on is evidence for none.
		rivals := slices.DeleteFunc(readings(), func(r reading) bool { return r.what != c.options[0].what || r.how == c.options[0].how })
		if len(rivals) > 0 {
			if values, _ := c.parse(rivals[0], 0); values == nil {
				seen[c.options[0].how] = true
			}
		}
	}
	keepListsAsText(doubtful, seen, d.comma)
	for _, c := range columns {
		if len(c.options) < 2 {
			continue
		}
		known := slices.DeleteFunc(slices.Clone(c.options), func(o option) bool { return !seen[o.how] })
		// Where the decimal mark is a comma, the separator is a semicolon. But nothing
		// that writes 12.500 for twelve and a half writes a bare 950.
		some := func(test func(string) bool) bool { return slices.ContainsFunc(c.cells, test) }
		grouped := some(func(cell string) bool { return !isAbsent(cell) && !strings.Contains(cell, ".") }) &&
			some(func(cell string) bool { return strings.Contains(cell, ".") && strings.HasSuffix(cell, "0") })
		if len(known) == 0 && d.comma != ';' && c.options[0].how == decimalPoint && !grouped &&
			!some(func(cell string) bool { return strings.Contains(cell, ",") }) {
			known = c.options[:1]
		}
		if len(known) == 1 {
			c.options = known
		}
	}
}

// ambiguity returns the first cell on which the column's options differ, and how.
func (c *column) ambiguity() (at int, why string) {
	a, b := c.options[0], c.options[1]
	for a.values[at] == b.values[at] {
		at++
	}
	why = fmt.Sprintf("could have %s or %s, and nothing in the file says which", a.how, b.how)
	if a.what == "numbers" {
		why += "; give -decimal point or -decimal comma"
	}
	return at, why
}

// whyText returns a note if the column stays text though it looks like more.
func (c *column) whyText(rows []row) string {
	first := slices.IndexFunc(c.cells, hasText)
	note := func(i int, why string) string {
		return fmt.Sprintf("Column %s stays text: %s on line %d %s.", quote(c.name), quote(c.cells[i]), rows[i].line, why)
	}
	switch {
	case first < 0 || len(c.options) == 1 || c.target != nil:
		return ""
	case len(c.options) > 1:
		return note(c.ambiguity())
	case c.hasLists:
		at := slices.IndexFunc(c.cells, func(cell string) bool { return strings.Contains(cell, ",") })
		return note(at, "could be a list or a number; if the file has decimal commas, give -decimal comma")
	case shortDate.MatchString(strings.TrimSpace(c.cells[first])):
		return note(first, "has a two-digit year, so its century and order are ambiguous")
	}
	filled := len(c.cells) - count(c.cells, isAbsent)
	for _, r := range readings() {
		if values, misfit := c.parse(r, filled/3); values != nil && misfit >= 0 {
			return note(misfit, "cannot be read like the other "+r.what+" without loss; if it stands for no value, give -null")
		}
	}
	return ""
}

// values returns the cells as JSON, and their type.
func (c *column) values() (values []string, t *schema.Type) {
	t = schema.Basic(schema.String, 0)
	if len(c.options) == 1 {
		values = c.options[0].values
		switch present, kind, _ := survey(values); kind {
		case 't':
			t = schema.Basic(schema.Bool, 0)
		case '0':
			t = numberType(present)
		default:
			t = schema.Basic(schema.Time, 0)
		}
	} else {
		for _, cell := range c.cells {
			if cell == "" {
				values = append(values, "null")
			} else {
				values = append(values, jsonString(cell))
			}
		}
	}
	if slices.Contains(values, "null") {
		t = schema.OptionalOf(t)
	}
	return values, t
}

// key returns a key for the column that isn't yet taken, and takes it.
func (c *column) key(taken map[string]bool) string {
	base := c.name
	if c.target != nil {
		base = c.target.Key
	} else if !schema.FitsTag(base) {
		base = strings.Join(strings.FieldsFunc(base, func(r rune) bool { return r != '-' && (unicode.IsSpace(r) || !schema.FitsTag(string(r))) }), " ")
		if !schema.FitsTag(base) {
			base = "column"
		}
	}
	key := base
	for n := 2; taken[key]; n++ {
		key = fmt.Sprint(base, " ", n)
	}
	taken[key] = true
	return key
}
