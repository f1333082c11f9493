package evolution

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
	"serbench/support/values/snapshot"
	"serbench/worker/protocol"
)

// A Misfit is a value in a snapshot that its field can no longer hold.
type Misfit struct {
	Path string
	Was  any
	Type reflect.Type
}

// Restore puts a snapshot's values into the addressable v, which is of another version of its type. The
// parts of v that the snapshot doesn't speak of stay as they are.
//
// A field is the same field if it has the same json key, or else the same name. One that
// has moved into an embedded struct, or out of one, is found there.
func Restore(m values.Model, v reflect.Value, snap any) []Misfit {
	r := restorer{model: m}
	r.set(v, snap, "")
	return r.misfits
}

type restorer struct {
	model values.Model
	moved protocol.Renumbering // the value that each named constant is to get, if it has another now

	misfits    []Misfit
	removed    []string // the paths of the snapshot's fields that the type lacks
	renumbered []string // the values that were given in that way
}

// constant returns the snapshot of a scalar as its named constant is now.
func (r *restorer) constant(t reflect.Type, snap string) string {
	kind, value, _ := strings.Cut(snap, ":")
	name := ""
	if kind == "int" {
		value, name, _ = strings.Cut(value, " ")
	}
	for _, c := range r.model.Constants(t) {
		if c.Name == name {
			return fmt.Sprint("int:", c.Value)
		}
	}
	if now, ok := r.moved[t.PkgPath()+"."+t.Name()][value]; ok {
		r.renumbered = append(r.renumbered, now)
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
		if !reflect.DeepEqual(snapshot.Take(r.model, v), snap) {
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
	entries, isMap := snap[snapshot.Entries].([]any)
	if byKey, ok := snap[snapshot.Entries].(map[string]any); ok { // as version 3 of an export has a message's map
		for key, elem := range byKey {
			entries = append(entries, []any{key, elem})
		}
		isMap = true
	}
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
	via             []values.Field // ends in the field itself
}

// fieldsOf lists the fields of a struct that a snapshot has, its own first.
func (r *restorer) fieldsOf(t reflect.Type) (all []field) {
	for _, via := range r.model.Flatten(t, fieldnames.Field[values.Field].IsPromoted) {
		next, isKept := field{via: via}, true
		for _, f := range via {
			var ok bool
			next.name, next.key, ok = snapshot.ID(f)
			next.path, isKept = next.path+f.Step, isKept && ok
		}
		if isKept {
			all = append(all, next)
		}
	}
	return all
}

func (r *restorer) fields(v reflect.Value, snap map[string]any, path string) {
	free := r.fieldsOf(v.Type())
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
				update(v, free[i].via, func(v reflect.Value) { r.set(v, snap[id], path+free[i].path) })
				free = slices.Delete(free, i, i+1)
			}
			return i >= 0
		})
	}
	for _, id := range waiting {
		if promoted, ok := snap[id].(map[string]any); ok && strings.HasSuffix(id, " ") {
			r.fields(v, promoted, path)
		} else if name, key, _ := strings.Cut(id, " "); key != "-" {
			r.removed = append(r.removed, values.Path(path+"."+name))
		}
	}
}

// update lets change set the field that via leads to, and makes the embedded structs on the way.
func update(v reflect.Value, via []values.Field, change func(reflect.Value)) {
	if len(via) == 0 {
		change(v)
		return
	}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	via[0].Update(v, func(inner reflect.Value) { update(inner, via[1:], change) })
}
