// Package typehash tells whether a type is still the one that code was generated for.
//
// Generated code ignores a field that was added later, and may write one that has been hidden since. So an
// exported package compares a digest of its type when it starts, and refuses to write if that has changed.
package typehash

import (
	"crypto/sha256"
	"encoding"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// Of returns a digest of all that decides how a type is encoded: its exported fields, with
// the given tags, their types, and whether those marshal themselves.
func Of(t reflect.Type, tags ...string) string {
	h := sha256.New()
	describe(h, t, tags, map[reflect.Type]int{})
	return fmt.Sprintf("%.8x", h.Sum(nil))
}

// Check returns an error unless T's digest is still want.
func Check[T any](want string, tags ...string) error {
	if t := reflect.TypeFor[T](); Of(t, tags...) != want {
		return fmt.Errorf("%v has changed since its codec was written; run serbench export again, with go generate", t)
	}
	return nil
}

func describe(w io.Writer, t reflect.Type, tags []string, seen map[reflect.Type]int) {
	if n, ok := seen[t]; ok {
		fmt.Fprintf(w, "#%d;", n)
		return
	}
	seen[t] = len(seen)
	p := reflect.PointerTo(t)
	fmt.Fprint(w, t.Kind(), p.Implements(reflect.TypeFor[json.Marshaler]()), p.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		p.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()), t == reflect.TypeFor[json.Number](), "{")
	switch t.Kind() {
	case reflect.Map:
		describe(w, t.Key(), tags, seen)
		describe(w, t.Elem(), tags, seen)
	case reflect.Array:
		fmt.Fprint(w, t.Len())
		describe(w, t.Elem(), tags, seen)
	case reflect.Pointer, reflect.Slice:
		describe(w, t.Elem(), tags, seen)
	case reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			if !f.IsExported() && !f.Anonymous {
				continue
			}
			fmt.Fprintf(w, "%s %t", f.Name, f.Anonymous)
			for _, tag := range tags {
				fmt.Fprintf(w, "%q", f.Tag.Get(tag))
			}
			isKept := fieldnames.IsKept(f.Tag, nil)
			if isKept {
				fmt.Fprint(w, "keep")
			}
			isWritten := slices.ContainsFunc(tags, func(tag string) bool { return fieldnames.Writes(f.Tag, tag) })
			if !fieldnames.Hides(f.Tag, "json") || isKept || isWritten { // or it may be of any library's type, which changes with that
				describe(w, f.Type, tags, seen)
			}
		}
	}
	fmt.Fprint(w, "}")
}

// Marshalers names the types in t whose own method for JSON or text could hide a field or mask a string.
func Marshalers(t reflect.Type) (names []string) {
	seen := map[reflect.Type]bool{}
	var visit func(t reflect.Type)
	visit = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		hasData := t.Kind() == reflect.String && t.PkgPath() != "encoding/json"
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(t.Elem())
		case reflect.Struct:
			for i := range t.NumField() {
				if f := t.Field(i); (f.IsExported() || f.Anonymous) && !fieldnames.Hides(f.Tag, "json") {
					hasData = true
					visit(f.Type)
				}
			}
		}
		if hasData && values.Marshals(t) {
			names = append(names, t.String())
		}
	}
	visit(t)
	return names
}

// CheckMarshalers returns an error if T has other [Marshalers] than those that are known.
func CheckMarshalers[T any](known []string) error {
	for _, name := range Marshalers(reflect.TypeFor[T]()) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s has gained a method that may hide data from JSON; run serbench export again, with go generate", name)
		}
	}
	return nil
}
