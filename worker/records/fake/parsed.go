package fake

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"serbench/support/values"
	"serbench/worker/panics"
)

// A parser fills a value through its type's own unmarshaling method.
type parser func(v reflect.Value, name string) bool

// parsed fills a value whose type reads itself from a literal, such as a decimal,
// an address or an enumeration. Setting its insides at random would make values
// that the type itself never holds. It reports false for other types.
func (f *filler) parsed(v reflect.Value, name string) bool {
	t := v.Type()
	if t.PkgPath() == "" && t.Kind() != reflect.Struct {
		return false
	}
	parse, known := f.parsers[t]
	if !known {
		parse = f.findParser(t)
		f.parsers[t] = parse
	}
	if parse != nil {
		if !parse(v, name+t.Name()) {
			v.SetZero()
		}
		return true
	}
	if values.IsOpaque(t) {
		f.unfilled[t.String()] = true
		return true
	}
	return false
}

func (f *filler) findParser(t reflect.Type) parser {
	if !values.IsOpaque(t) && !isLiteral(t) {
		return nil
	}
	// A type that takes any JSON, like a RawMessage, nearly always holds an object.
	object := func(v reflect.Value, _ string) bool {
		return sets(v, func(p any) error { return json.Unmarshal(f.object(), p) })
	}
	if v := reflect.New(t); object(v.Elem(), "") && !marshalsToLiteral(v) {
		return object
	}
	for _, literal := range f.literals() {
		parse := func(v reflect.Value, name string) bool { return unmarshal(v, literal(name)) }
		works := true
		for range 4 {
			works = works && parse(reflect.New(t).Elem(), t.Name())
		}
		if works {
			return parse
		}
	}
	if reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint() {
		return f.smallNumber
	}
	return nil
}

// isLiteral reports whether t unmarshals itself, and is something other than an object
// or a list. A struct that only borrows its methods from one of several fields
// doesn't count: the other fields must be filled, for their loss to be seen.
func isLiteral(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	if !p.Implements(reflect.TypeFor[json.Unmarshaler]()) && !p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return false
	}
	if t.Kind() == reflect.Struct && len(values.DataFields(t)) > 1 {
		for _, field := range values.DataFields(t) {
			if field.Anonymous && len(values.Forms(field.Type)) > 0 {
				return false
			}
		}
	}
	return marshalsToLiteral(reflect.New(t))
}

func marshalsToLiteral(pointer reflect.Value) bool {
	var text []byte
	_ = panics.Catch(func() (err error) { text, err = json.Marshal(pointer.Interface()); return err })
	return !bytes.HasPrefix(text, []byte("{")) && !bytes.HasPrefix(text, []byte("["))
}

// literals returns makers of the kinds of text that types commonly parse.
func (f *filler) literals() []func(name string) string {
	return []func(string) string{
		f.Text,
		func(string) string { return f.faker.UUID() },
		func(string) string { return f.Time().Format(time.RFC3339) },
		func(string) string { return f.Time().Format(time.DateOnly) },
		func(string) string { return f.Time().Format(time.TimeOnly) },
		func(string) string { return f.faker.IPv4Address() },
		func(string) string { return f.faker.IPv4Address() + "/24" },
		func(string) string { return f.faker.IPv4Address() + ":8080" },
		func(string) string { return f.faker.MacAddress() },
		func(string) string {
			return fmt.Sprintf("%d.%d%d", f.Rand.IntN(1000), f.Rand.IntN(10), 1+f.Rand.IntN(9))
		},
		func(string) string { return strconv.Itoa(1 + f.Rand.IntN(1_000_000_000)) },
		func(string) string { return (time.Duration(1+f.Rand.IntN(3600)) * time.Second).String() },
		func(string) string { return f.faker.AppVersion() },
		func(string) string { return f.faker.Email() },
		func(string) string { return fmt.Sprintf("%016x%08x", f.Rand.Uint64(), f.Rand.Uint32()) },
		func(string) string { return fmt.Sprintf("%013d%013d", f.Rand.Int64N(1e12), f.Rand.Int64N(1e13)) },
	}
}

// unmarshal sets v from text, and reports whether that gave it a value.
func unmarshal(v reflect.Value, text string) bool {
	quoted, _ := json.Marshal(text)
	return sets(v, func(p any) error {
		switch p := p.(type) {
		case json.Unmarshaler, encoding.TextUnmarshaler:
			if json.Unmarshal(quoted, p) == nil {
				return nil
			}
			return json.Unmarshal([]byte(text), p)
		case encoding.BinaryUnmarshaler:
			return p.UnmarshalBinary([]byte(text))
		}
		return errors.ErrUnsupported
	})
}

// sets lets set at a pointer to v, and reports whether that gave it a value.
func sets(v reflect.Value, set func(pointer any) error) bool {
	v.SetZero()
	return panics.Catch(func() error { return set(v.Addr().Interface()) }) == nil && !v.IsZero()
}

// smallNumber fills an enumeration whose constants are unknown with a number that
// it has a name for.
func (f *filler) smallNumber(v reflect.Value, _ string) bool {
	for range 20 {
		v.Set(reflect.ValueOf(f.Rand.IntN(6)).Convert(v.Type()))
		if survives(v) {
			return true
		}
	}
	return false
}

// survives reports whether a scalar's own methods take it to JSON and back.
func survives(v reflect.Value) bool {
	back := reflect.New(v.Type())
	err := panics.Catch(func() error {
		text, err := json.Marshal(v.Addr().Interface())
		return errors.Join(err, json.Unmarshal(text, back.Interface()))
	})
	return err == nil && back.Elem().Equal(v)
}
