package records

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"serbench/support/values"
)

// matchFile checks that the records hold every value of the file at path.
// Inference is built to make that so; this catches it being wrong.
func matchFile[T any](path string, records []T) error {
	next := 0
	return EachLine(path, func(text []byte) error {
		var want, got any
		again, err := json.Marshal(&records[next])
		next++
		if err := cmp.Or(err, decode(text, &want), decode(again, &got)); err != nil {
			return err
		}
		if at, same := sameValue(want, got); !same {
			return fmt.Errorf("the inferred type cannot hold the value at %q; this is a bug in serbench", at)
		}
		return nil
	})
}

// sameValue compares JSON values, and says where they differ. An absent key is
// the same as a null.
func sameValue(want, got any) (path string, same bool) {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		for key := range want {
			if at, same := sameValue(want[key], got[key]); !same {
				return "." + key + at, false
			}
		}
		for key := range got {
			if want[key] == nil && got[key] != nil {
				return "." + key, false
			}
		}
		return "", ok
	case []any:
		got, ok := got.([]any)
		for i := range min(len(want), len(got)) {
			if at, same := sameValue(want[i], got[i]); !same {
				return "[]" + at, false
			}
		}
		return "", ok && len(want) == len(got)
	case json.Number:
		got, ok := got.(json.Number)
		w, _ := want.Float64()
		g, _ := got.Float64()
		return "", want == got || ok && w == g && FitsFloat(string(want))
	case string:
		got, ok := got.(string)
		if !ok || want == got {
			return "", ok
		}
		w, wantErr := time.Parse(time.RFC3339Nano, want)
		g, gotErr := time.Parse(time.RFC3339Nano, got)
		return "", wantErr == nil && gotErr == nil && w.Equal(g)
	}
	return "", want == got
}

// unknownKeys returns a note on the keys of the file at path that T has no field for.
func unknownKeys[T any](path string) ([]string, error) {
	k := &keyChecker{unknown: map[string]bool{}, fields: map[reflect.Type]map[string]reflect.Type{}}
	err := EachLine(path, func(text []byte) error {
		var v any
		err := decode(text, &v)
		k.check("", v, reflect.TypeFor[T]())
		return err
	})
	if err != nil || len(k.unknown) == 0 {
		return nil, err
	}
	const most = 12
	keys := slices.Sorted(maps.Keys(k.unknown))
	list := strings.Join(keys[:min(len(keys), most)], ", ")
	if len(keys) > most {
		list += fmt.Sprintf(" and %d more", len(keys)-most)
	}
	if !k.matched {
		return nil, fmt.Errorf("the type has none of the file's keys, such as %s; does the file need a header, or -records?", keys[0])
	}
	return []string{"The file has keys that the type lacks, so their values are not measured: " + list + "."}, nil
}

type keyChecker struct {
	matched bool // some key has a field
	unknown map[string]bool
	fields  map[reflect.Type]map[string]reflect.Type
}

func (k *keyChecker) check(path string, v any, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return // only the type knows which keys it reads
	}
	switch v := v.(type) {
	case []any:
		if t.Kind() == reflect.Array && len(v) > t.Len() {
			k.unknown[strconv.Quote(fmt.Sprintf("%s[%d]", strings.TrimPrefix(path, "."), t.Len()))] = true
		}
		for i := 0; i < len(v) && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array); i++ {
			k.check(path+"[]", v[i], t.Elem())
		}
	case map[string]any:
		for key, elem := range v {
			if t.Kind() == reflect.Map {
				k.check(path+"[]", elem, t.Elem())
			} else if t.Kind() != reflect.Struct {
				return
			} else if field, ok := k.fieldsOf(t)[strings.ToLower(key)]; ok {
				k.matched = true
				k.check(path+"."+key, elem, field)
			} else {
				k.unknown[strconv.Quote(strings.TrimPrefix(path+"."+key, "."))] = true
			}
		}
	}
}

// fieldsOf returns the types of a struct's fields by JSON key, in lower case.
func (k *keyChecker) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if fields, ok := k.fields[t]; ok {
		return fields
	}
	fields := map[string]reflect.Type{}
	k.fields[t] = fields
	for _, f := range values.FieldsOf(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if key != "" || !f.Anonymous || inner.Kind() != reflect.Struct {
			fields[strings.ToLower(cmp.Or(key, f.Name))] = f.Type
			continue
		}
		for key, promoted := range k.fieldsOf(inner) {
			if fields[key] == nil {
				fields[key] = promoted
			}
		}
	}
	return fields
}
