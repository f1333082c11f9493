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
	"serbench/support/values/differ"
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
		for _, leaf := range differ.Trees(want, got) {
			if !sameScalar(leaf.Want, leaf.Got) {
				return fmt.Errorf("the inferred type cannot hold the value at %v; this is a bug in serbench", leaf.Steps)
			}
		}
		return nil
	})
}

// sameScalar reports whether two JSON values differ only in their spelling. An absent key is the
// same as a null.
func sameScalar(want, got any) bool {
	switch want := want.(type) {
	case json.Number:
		got, ok := got.(json.Number)
		w, _ := want.Float64()
		g, _ := got.Float64()
		return ok && w == g && FitsFloat(string(want))
	case string:
		got, _ := got.(string)
		w, wantErr := time.Parse(time.RFC3339Nano, want)
		g, gotErr := time.Parse(time.RFC3339Nano, got)
		return wantErr == nil && gotErr == nil && w.Equal(g)
	}
	return want == nil && got == nil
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
	for _, m := range values.JSONMembers(t) {
		fields[strings.ToLower(m.Key)] = m.Path[len(m.Path)-1].Type
	}
	return fields
}
