// Package restore puts a snapshot's values into a Go value of another version of its type.
//
// A field is the same field if it has the same json key, or else the same name. One that
// has moved into an embedded struct, or out of one, is found there.
package restore

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/snapshot"
	"serbench/worker/protocol"
)

// A Misfit is a value in a snapshot that its field can no longer hold.
type Misfit struct {
	Path string
	Was  any
	Type reflect.Type
}

// Onto sets what the addressable v still has a place for. The parts of v that the snapshot
// doesn't speak of stay as they are. A named constant gets the value that moved gives it, if any.
func Onto(v reflect.Value, snap any, moved protocol.Renumbering) []Misfit {
	r := restorer{moved: moved}
	r.set(v, snap, "")
	return r.misfits
}

type restorer struct {
	moved   protocol.Renumbering
	misfits []Misfit
}

// constant returns the snapshot of a scalar as its named constant is now.
func (r *restorer) constant(t reflect.Type, snap string) string {
	kind, value, _ := strings.Cut(snap, ":")
	if kind == "int" {
		value, _, _ = strings.Cut(value, " ")
	}
	if now, ok := r.moved[t.PkgPath()+"."+t.Name()][value]; ok {
		return kind + ":" + now
	}
	return snap
}

func (r *restorer) set(v reflect.Value, snap any, path string) {
	if snap == nil {
		v.SetZero()
		return
	}
	fits := true
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		r.set(v.Elem(), snap, path)
		return
	case reflect.Interface:
		if !reflect.DeepEqual(snapshot.Take(v), snap) {
			fits = setAny(v, snap)
		}
	default:
		switch snap := snap.(type) {
		case string:
			fits = setScalar(v, r.constant(v.Type(), snap))
		case []any:
			fits = r.list(v, snap, path)
		case map[string]any:
			fits = r.object(v, snap, path)
		}
	}
	if !fits {
		r.misfits = append(r.misfits, Misfit{values.Path(path), snap, v.Type()})
	}
}

func (r *restorer) list(v reflect.Value, items []any, path string) bool {
	switch {
	case v.Kind() == reflect.Slice:
		resized := reflect.MakeSlice(v.Type(), len(items), len(items))
		reflect.Copy(resized, v)
		v.Set(resized)
	case v.Kind() != reflect.Array || v.Len() < len(items):
		return false
	}
	for i, item := range items {
		r.set(v.Index(i), item, path+"[]")
	}
	return true
}

func (r *restorer) object(v reflect.Value, snap map[string]any, path string) bool {
	if m, ok := values.Message(v.Type()); ok {
		m.Restore(v, snap, func(v reflect.Value, snap any, steps string) { r.set(v, snap, path+steps) })
		return true
	}
	entries, isMap := snap[snapshot.Entries].([]any)
	if !isMap && v.Kind() == reflect.Struct && !values.IsTime(v.Type()) {
		r.fields(v, snap, path)
		return true
	}
	if !isMap || v.Kind() != reflect.Map {
		return false
	}
	m := reflect.MakeMapWithSize(v.Type(), len(entries))
	for _, entry := range entries {
		pair, _ := entry.([]any)
		if len(pair) != 2 {
			return false
		}
		key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		r.set(key, pair[0], path+"[]")
		if !key.Comparable() {
			return false
		}
		if held := v.MapIndex(key); held.IsValid() {
			elem.Set(held)
		}
		r.set(elem, pair[1], path+"[]")
		m.SetMapIndex(key, elem)
	}
	v.Set(m)
	return true
}

// A field is one of a struct's own, or of a struct that it embeds.
type field struct {
	name, key, path string
	index           []int
}

// fieldsOf lists a struct's fields, its own first.
func fieldsOf(t reflect.Type, outer field, open []reflect.Type) []field {
	var own, promoted []field
	for f := range t.Fields() {
		key, ok := snapshot.Key(f)
		if !ok {
			continue
		}
		next := field{f.Name, key, outer.path + values.Step(f), append(slices.Clip(outer.index), f.Index[0])}
		own = append(own, next)
		if inner := values.Indirect(f.Type); key == "" && !slices.Contains(open, inner) {
			promoted = append(promoted, fieldsOf(inner, next, append(open, inner))...)
		}
	}
	return append(own, promoted...)
}

func (r *restorer) fields(v reflect.Value, snap map[string]any, path string) {
	free := fieldsOf(v.Type(), field{}, []reflect.Type{v.Type()})
	ids := slices.Sorted(maps.Keys(snap))
	waiting := slices.Clone(ids)
	// A field that has taken another's key is still the field of its own name. That is so when two
	// swap their keys, and the bytes then show it.
	hadName := func(name string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, name+" ") })
	}
	for _, same := range []func(f field, name, key string) bool{
		func(f field, name, key string) bool {
			return f.key == key && key != "" && key != "-" && (f.name == name || !hadName(f.name))
		},
		func(f field, name, key string) bool { return f.name == name && (f.key != "-" || key == "-") },
	} {
		waiting = slices.DeleteFunc(waiting, func(id string) bool {
			name, key, _ := strings.Cut(id, " ")
			i := slices.IndexFunc(free, func(f field) bool { return same(f, name, key) })
			if i >= 0 {
				r.set(fieldOf(v, free[i].index), snap[id], path+free[i].path)
				free = slices.Delete(free, i, i+1)
			}
			return i >= 0
		})
	}
	for _, id := range waiting {
		if promoted, ok := snap[id].(map[string]any); ok && strings.HasSuffix(id, " ") {
			r.fields(v, promoted, path)
		}
	}
}

// fieldOf is FieldByIndex, which makes the embedded structs on the way. What it returns can
// be set, though it be an unexported embedded struct.
func fieldOf(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = values.Settable(v.Field(i))
	}
	return v
}
