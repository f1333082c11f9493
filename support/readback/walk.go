package readback

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"serbench/support/values"
)

// inspect returns the unusual values that the addressable v has. A value that no encoder should be
// given is an error.
func (p *plan) inspect(v reflect.Value) (Hazard, error) {
	if p.root == nil {
		return 0, nil
	}
	w := walker{plan: p}
	if !w.walk(p.root, v, 0) {
		return 0, fmt.Errorf("%s refers to itself, or is nested more than %d levels deep", w.path(), MaxDepth)
	}
	return w.found, nil
}

// places words where v first has each kind of unusual value.
func (p *plan) places(v reflect.Value) (all []string) {
	found, _ := p.inspect(v)
	for h := range found.Each() {
		w := walker{plan: p, stop: h}
		w.walk(p.root, v, 0)
		all = append(all, w.path()+" holds "+h.String())
	}
	return all
}

// A walker's methods report whether to go on.
type walker struct {
	*plan
	found, stop Hazard
	trail       []string // once it has stopped: the way there, innermost first
}

func (w *walker) path() string {
	const shown = 8
	steps := slices.Clone(w.trail)
	if slices.Reverse(steps); len(steps) > shown {
		steps = append(steps[:shown], "…")
	}
	return values.Path(strings.Join(steps, ""))
}

func (w *walker) note(h Hazard) bool {
	w.found |= h & w.wanted
	return h&w.stop == 0
}

func (w *walker) passed(step string) bool {
	w.trail = append(w.trail, step)
	return false
}

func (w *walker) enter(depth int) bool {
	return depth <= safeDepth || depth <= MaxDepth && w.note(Deep)
}

func (w *walker) walk(n *node, v reflect.Value, depth int) bool {
	if n == nil {
		return true
	}
	switch n.form {
	case text:
		return w.note(ofText(v.String(), w.wanted))
	case number:
		return w.note(ofNumber(v.String()))
	case float:
		return w.note(ofFloat(v.Float()))
	case integer:
		if v.CanUint() {
			return w.note(ofInteger(v.Uint(), v.Type().Bits()))
		}
		return w.note(ofInteger(magnitude(v.Int()), v.Type().Bits()))
	case instant:
		return w.note(ofTime(values.Time(v)))
	case rawJSON:
		return w.note(ofJSON(v.Bytes(), w.wanted))
	case pointer:
		return w.pointer(n, v, depth)
	case list:
		return w.enter(depth) && w.list(n, v, depth+1)
	case table:
		return w.enter(depth) && w.table(n, v, depth+1)
	case anyMap:
		return v.Len() == 0 || w.any(v.Interface(), depth)
	case textMap:
		for key, elem := range v.Interface().(map[string]string) {
			if !w.note(ofText(key, w.wanted) | ofText(elem, w.wanted) | when(key == "" || elem == "", ZeroElement)) {
				return w.passed("[]")
			}
		}
		return true
	case structure:
		for _, f := range n.fields {
			if !w.walk(f.node, v.Field(f.index), depth+1) {
				return w.passed(f.step)
			}
		}
		return w.enter(depth)
	}
	if v.NumMethod() > 0 || !v.CanInterface() { // a oneof, for example
		return v.IsNil() || w.foreign(v.Elem(), depth)
	}
	return w.any(v.Interface(), depth)
}

func (w *walker) pointer(n *node, v reflect.Value, depth int) bool {
	if v.IsNil() {
		return w.note(NilPointer)
	}
	v = v.Elem()
	if v.Kind() != reflect.Struct { // which counts as a level itself
		depth++
	}
	return w.enter(depth) && (w.wanted&PointerToZero == 0 || w.note(when(isEmpty(v), PointerToZero))) && w.walk(n.elem, v, depth)
}

func (w *walker) list(n *node, v reflect.Value, depth int) bool {
	for i := range v.Len() {
		if elem := v.Index(i); !w.element(n, elem) || !w.walk(n.elem, elem, depth) {
			return w.passed("[" + strconv.Itoa(i) + "]")
		}
	}
	return true
}

func (w *walker) table(n *node, v reflect.Value, depth int) bool {
	if v.Len() == 0 {
		return true
	}
	entries := v.Seq2()
	if v.CanInterface() {
		entries = values.Entries(v)
	}
	for key, elem := range entries {
		if !w.element(n, key) || !w.element(n, elem) || !w.walk(n.key, key, depth) || !w.walk(n.elem, elem, depth) {
			return w.passed("[]")
		}
	}
	return true
}

func (w *walker) element(of *node, v reflect.Value) bool {
	switch {
	case of.elements == 0:
		return true
	case values.IsNil(v):
		return w.note(NilElement)
	}
	return of.elements&ZeroElement == 0 || w.note(when(isEmpty(v), ZeroElement))
}

// any does without reflection for the types that encoding/json gives an interface.
func (w *walker) any(x any, depth int) bool {
	switch x := x.(type) {
	case nil, bool:
		return true
	case string:
		return w.note(ofText(x, w.wanted))
	case json.Number:
		return w.note(ofNumber(string(x)))
	case float64:
		return w.note(ofFloat(x))
	case int:
		return w.note(ofInteger(magnitude(int64(x)), 64))
	case int64:
		return w.note(ofInteger(magnitude(x), 64))
	case []any:
		if !w.enter(depth) || !w.note(when(len(x) == 0, ZeroElement)) {
			return false
		}
		for i, elem := range x {
			if !w.note(when(elem == nil, NilElement)) || !w.any(elem, depth+1) {
				return w.passed("[" + strconv.Itoa(i) + "]")
			}
		}
		return true
	case map[string]any:
		if !w.enter(depth) || !w.note(when(len(x) == 0, ZeroElement)) {
			return false
		}
		for key, elem := range x {
			if !w.note(ofText(key, w.wanted)|when(key == "", ZeroElement)|when(elem == nil, NilElement)) || !w.any(elem, depth+1) {
				return w.passed("[]")
			}
		}
		return true
	}
	return w.foreign(reflect.ValueOf(x), depth)
}

func (w *walker) foreign(v reflect.Value, depth int) bool {
	return w.note(Foreign) && w.enter(depth) && w.walk(w.held(v.Type()), v, depth+1)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// isEmpty reports whether v has nothing that a format would have to write.
func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Float32, reflect.Float64:
		return v.Float() == 0
	case reflect.Struct:
		if values.IsTime(v.Type()) {
			return v.CanInterface() && values.Time(v).IsZero()
		}
		for i := range v.NumField() {
			if !isEmpty(v.Field(i)) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}
