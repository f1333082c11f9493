package compat

import (
	"encoding"
	"encoding/json"
	"errors"
	"go/token"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"serbench/support/values"
	"serbench/worker/finding"
	"serbench/worker/panics"
)

// Errors returns what a caller could find in the baseline's error, with errors.Is or errors.As, and
// cannot find in another codec's. mayBeOwn says whether the user's code had a part in the call.
func Errors(step finding.Step, want, got error, mayBeOwn bool) (found finding.List) {
	if errors.Is(want, panics.Err) || errors.Is(got, panics.Err) {
		return nil
	}
	gotChain := chain(got)
	for _, e := range chain(want) {
		t := reflect.TypeOf(e)
		named := values.Indirect(t)
		hasType := slices.ContainsFunc(gotChain, func(o error) bool { return reflect.TypeOf(o) == t })
		other := finding.Finding{Kind: finding.ErrorType, Step: step, Example: finding.Example{Was: typeName(e), Got: typeName(got)}}
		switch isPlain := named.PkgPath() == "errors" || named.PkgPath() == "fmt"; {
		case e == io.ErrUnexpectedEOF && !errors.Is(got, e): //nolint:errorlint // each link of the chain is looked at
			other.Cause = "io.ErrUnexpectedEOF"
			found = append(found, other)
		case e == io.EOF: //nolint:errorlint // as above
		case isLibrarys(named):
			// Why a method failed to write is of no use to the code that tests for a bad input.
			if !hasType && token.IsExported(named.Name()) && (step != finding.Writing || e == want) { //nolint:errorlint // as above
				other.Cause = named.String()
				found = append(found, other)
			}
		case !mayBeOwn || !isPlain && hasType:
		// An error that is made anew for each call can only be matched by its text, which is still there.
		case !isPlain || errors.Unwrap(e) == nil && !slices.ContainsFunc(gotChain, func(o error) bool { return o.Error() == e.Error() }):
			return append(found, finding.Finding{Kind: finding.LostError, Step: step, Cause: finding.Error, Example: outcomes(want, got)})
		}
	}
	return found
}

// typeName has the import path in it, since many libraries have a package json.
func typeName(err error) string {
	t := values.Indirect(reflect.TypeOf(err))
	if t.PkgPath() == "errors" || t.PkgPath() == "fmt" {
		return "an error of no particular type"
	}
	return t.PkgPath() + "." + t.Name()
}

// chain returns an error and all those that it wraps.
func chain(err error) []error {
	switch e := err.(type) { //nolint:errorlint // this is the unwrapping
	case nil:
		return nil
	case interface{ Unwrap() error }:
		return append([]error{err}, chain(e.Unwrap())...)
	case interface{ Unwrap() []error }:
		all := []error{err}
		for _, inner := range e.Unwrap() {
			all = append(all, chain(inner)...)
		}
		return all
	}
	return []error{err}
}

// isLibrarys reports whether an error's type is declared by a serializer or by the standard library.
func isLibrarys(t reflect.Type) bool {
	path := t.PkgPath()
	if path == "errors" || path == "fmt" {
		return false
	}
	first, _, _ := strings.Cut(path, "/")
	return slices.Contains(strings.Fields("encoding strconv time io net reflect"), first) || serializer.MatchString(path)
}

var serializer = regexp.MustCompile(`^[^/]+\.[^/]+/.*(json|sonic|cbor|msgpack|bson|protobuf|ugorji)`)

// hasMethods reports whether some part of a type, other than a time, encodes or decodes itself.
func hasMethods(root reflect.Type) bool {
	seen := map[reflect.Type]bool{}
	var visit func(t reflect.Type) bool
	visit = func(t reflect.Type) bool {
		if seen[t] || t == reflect.TypeFor[time.Time]() {
			return false
		}
		seen[t] = true
		switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
		case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler, encoding.BinaryMarshaler, encoding.BinaryUnmarshaler:
			return true
		}
		switch t.Kind() {
		case reflect.Map:
			return visit(t.Key()) || visit(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			return visit(t.Elem())
		case reflect.Struct:
			return slices.ContainsFunc(values.DataFields(t), func(f values.Field) bool { return visit(f.Type) })
		}
		return false
	}
	return visit(root)
}
