package sample

import (
	"slices"
	"strconv"
	"strings"

	"serbench/internal/schema"
)

// This file reads a table's columns into the fields of a type that the user gave.

// findField returns the field of a struct that a header names, in any case and
// with any punctuation.
func findField(t *schema.Type, header string) *schema.JSONField {
	if t == nil {
		return nil
	}
	bare := func(name string) string { return strings.ToLower(strings.Join(schema.Words(name), "")) }
	for _, f := range schema.JSONFields(t) {
		if f.Key == header || bare(header) != "" && (bare(f.Key) == bare(header) || bare(f.Path[len(f.Path)-1].Name) == bare(header)) {
			return &f
		}
	}
	return nil
}

// wants returns what the column's field must be read as: "bools", "numbers" or
// "dates". It is "" if the field takes text, or there is none.
func (c *column) wants() string {
	if c.target == nil {
		return ""
	}
	switch t := c.targetType(); {
	case t.Kind == schema.Time:
		return "dates"
	case t.Methods.Has(schema.TextMethods | schema.JSONMethods):
		return ""
	case t.Kind == schema.Bool:
		return "bools"
	case t.IsNumeric():
		return "numbers"
	}
	return ""
}

func (c *column) targetType() *schema.Type {
	if t := c.target.Type(); t.Kind == schema.Optional {
		return t.Elem
	}
	return c.target.Type()
}

// targetReadings returns the readings that give values for the column's field. The
// field says what the cells are, so they may be spelled more freely.
func (c *column) targetReadings() []reading {
	all := slices.DeleteFunc(readings(), func(r reading) bool { return r.what != c.wants() })
	for i, r := range all {
		all[i].parse = func(cell string) (string, bool) {
			value, ok := r.parse(cell)
			switch t := c.targetType(); t.Kind {
			case schema.Bool:
				value, ok = spelledBool(cell)
			case schema.Int, schema.Uint:
				if !ok && strings.Trim(cell, "0123456789") == "" {
					value, ok = r.parse(strings.TrimLeft(cell[:len(cell)-1], "0") + cell[len(cell)-1:])
				}
				// 1,200 is not 1.2 here, and 1.0 is 1.
				whole, fraction, _ := strings.Cut(value, ".")
				value, ok = whole, ok && strings.Trim(fraction, "0") == "" && len(fraction) != 3
			}
			if c.target.Quoted {
				value = strconv.Quote(value)
			}
			return value, ok
		}
	}
	return all
}

func spelledBool(cell string) (string, bool) {
	switch strings.ToLower(cell) {
	case "true", "t", "yes", "y", "1":
		return "true", true
	case "false", "f", "no", "n", "0":
		return "false", true
	}
	return "", false
}

// misfit returns the index of a cell that keeps the column from filling its field,
// and why, or -1.
func (c *column) misfit() (int, string) {
	if c.wants() == "" || len(c.options) == 1 || !slices.ContainsFunc(c.cells, hasText) {
		return -1, ""
	}
	if len(c.options) > 1 {
		return c.ambiguity()
	}
	furthest := 0
	for _, r := range c.targetReadings() {
		_, at := c.parse(r, 0)
		furthest = max(furthest, at)
	}
	return furthest, "is not a value for a field of type " + c.targetType().String()
}
