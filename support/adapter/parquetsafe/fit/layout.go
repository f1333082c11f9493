// Package fit works out the Parquet schema of a Go type, and whether a file's columns fit it.
package fit

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go"
)

// A Layout is the library's schema for a type, except that the times in its fields are optional. The zero time is
// outside the range of a timestamp, and goes as null.
type Layout struct {
	Schema *parquet.Schema
	tags   []parquet.SchemaOption
	// hasNestedTime is set if such a time is inside a pointer, a list or a map.
	hasNestedTime bool
}

// WriterOptions returns those that write the schema. Given the tags, the library has a faster way
// than it has for a schema, but that takes a nested time for null whatever it is.
func (l Layout) WriterOptions() (options []parquet.WriterOption) {
	if l.hasNestedTime {
		return []parquet.WriterOption{l.Schema}
	}
	for _, tag := range l.tags {
		options = append(options, tag.(parquet.WriterOption))
	}
	return options
}

var layouts sync.Map // from a reflect.Type to its Layout

// LayoutOf returns that of a struct type.
func LayoutOf[T any]() Layout {
	t := reflect.TypeFor[T]()
	known, ok := layouts.Load(t)
	if !ok {
		var l Layout
		tags := l.options(t, nil, false)
		l.tags, l.Schema = tags, parquet.SchemaOf(new(T), tags...)
		known, _ = layouts.LoadOrStore(t, l)
	}
	return known.(Layout)
}

// options returns the tags that make the times in t optional. path is that of t's fields.
func (l *Layout) options(t reflect.Type, path []string, nested bool) (all []parquet.SchemaOption) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return l.options(t.Elem(), path, true)
	case reflect.Struct:
	default: // inside a map, the library writes every optional time as null
		return nil
	}
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("parquet")
		key, options, _ := strings.Cut(tag, ",")
		has := func(option string) bool { return slices.Contains(strings.Split(options, ","), option) }
		switch {
		case tag == "-" || !f.IsExported() && !f.Anonymous:
		case f.Anonymous && f.Type != reflect.TypeFor[time.Time]():
			all = append(all, l.options(f.Type, path, nested)...)
		case f.Type != reflect.TypeFor[time.Time]():
			// The library knows a field by its Go name, and the way to it by the names of the columns.
			inner := append(slices.Clip(path), cmp.Or(key, f.Name))
			if has("list") {
				inner = append(inner, "list", "element")
			}
			all = append(all, l.options(f.Type, inner, nested || has("optional"))...)
		case has("optional"):
			l.hasNestedTime = l.hasNestedTime || nested
		default:
			l.hasNestedTime = l.hasNestedTime || nested
			all = append(all, parquet.StructTag(reflect.StructTag(fmt.Sprintf("parquet:%q", tag+",optional")), append(slices.Clip(path), f.Name)...))
		}
	}
	return all
}
