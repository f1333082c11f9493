package differ

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"time"

	"serbench/support/values"
)

// compare dispatches on two values, which differ in type only if they came
// out of an interface.
func (c *Comparer) compare(was, got reflect.Value) {
	if was.Type() != got.Type() {
		c.acrossTypes(was, got)
		return
	}
	if c.Ignores != nil && c.Ignores(was.Type()) {
		return
	}
	switch was.Kind() {
	case reflect.Float32, reflect.Float64:
		c.floats(was, got)
	case reflect.Pointer:
		c.pointers(was, got)
	case reflect.Interface:
		c.interfaces(was, got)
	case reflect.Slice, reflect.Array:
		c.lists(was, got)
	case reflect.Map:
		c.maps(was, got)
	case reflect.Struct:
		c.structures(was, got)
	case reflect.Chan, reflect.Func, reflect.UnsafePointer:
		if was.IsNil() != got.IsNil() {
			c.differs(was, got)
		}
	default:
		if !was.Equal(got) {
			c.scalars(was, got)
		}
	}
}

// differs reports a loss for which there is no closer description.
func (c *Comparer) differs(was, got reflect.Value) {
	if got.IsZero() {
		c.report(dropped, was, got)
	} else {
		c.report(otherValue, was, got)
	}
}

func (c *Comparer) scalars(was, got reflect.Value) {
	w, isNumber := exactNumber(was)
	g, bothAre := exactNumber(got)
	switch {
	case was.Type() == reflect.TypeFor[json.Number]() && was.String() == "" && got.String() == "0": // its zero value
		c.report(representation, was, got)
	case !isNumber || !bothAre:
		c.differs(was, got)
	case w.Cmp(g) == 0: // two spellings of a json.Number
		c.report(representation, was, got)
	default:
		c.numbers(w, g, was, got)
	}
}

func (c *Comparer) floats(was, got reflect.Value) {
	switch w, g := was.Float(), got.Float(); {
	case w != g && (!math.IsNaN(w) || !math.IsNaN(g)):
		c.scalars(was, got)
	case w == 0 && math.Signbit(w) != math.Signbit(g):
		c.report(negativeZero, was, got)
	}
}

func (c *Comparer) pointers(was, got reflect.Value) {
	switch {
	case was.IsNil() && got.IsNil():
	case was.IsNil():
		c.report(nilToValue, was, got)
	case got.IsNil():
		c.report(pointerToNil, was, got)
	default:
		c.compare(was.Elem(), got.Elem())
	}
}

func (c *Comparer) interfaces(was, got reflect.Value) {
	switch {
	case was.IsNil() && got.IsNil():
	case was.IsNil():
		c.report(nilToValue, was, got)
	case got.IsNil() && values.IsNil(was.Elem()):
		c.report(dynamicType, was, got)
	case got.IsNil():
		c.report(dropped, was, got)
	default:
		c.inAny++
		c.compare(was.Elem(), got.Elem())
		c.inAny--
	}
}

// sameSize compares the lengths of two collections and whether they are nil.
func (c *Comparer) sameSize(was, got reflect.Value) bool {
	switch {
	case was.Len() > 0 && got.Len() == 0:
		c.report(dropped, was, got)
	case was.Len() != got.Len():
		c.report(length, was, got)
	case values.IsNil(was) && !values.IsNil(got):
		c.report(nilToEmpty, was, got)
	case !values.IsNil(was) && values.IsNil(got):
		c.report(emptyToNil, was, got)
	default:
		return true
	}
	return false
}

func (c *Comparer) lists(was, got reflect.Value) {
	if isBytes(was) && isBytes(got) && !bytes.Equal(was.Bytes(), got.Bytes()) {
		if was.Type() == reflect.TypeFor[json.RawMessage]() && sameJSON(was.Bytes(), got.Bytes()) {
			c.report(representation, was, got)
		} else {
			c.differs(was, got)
		}
		return
	}
	if !c.sameSize(was, got) || isBytes(was) && isBytes(got) {
		return
	}
	for i := range was.Len() {
		c.below("[]", was.Index(i), got.Index(i))
	}
}

func (c *Comparer) maps(was, got reflect.Value) {
	if !c.sameSize(was, got) {
		return
	}
	// Keys that hold pointers, times or NaN don't equal their own copies.
	var byText map[string]reflect.Value
	for key, w := range values.Entries(was) {
		var g reflect.Value
		if key.Type() == got.Type().Key() {
			g = got.MapIndex(key)
		}
		if !g.IsValid() {
			if byText == nil {
				byText = make(map[string]reflect.Value, got.Len())
				for k, v := range got.Seq2() {
					byText[keyText(k)] = v
				}
			}
			g = byText[keyText(key)]
		}
		if g.IsValid() {
			c.below("[]", w, g)
		} else {
			c.report(mapKey, key, reflect.Value{})
		}
	}
}

// typeInfo is what a Comparer has worked out about a struct type.
type typeInfo struct {
	time   bool
	opaque bool
	sealed bool // it has hidden state, and neither fields nor methods to show it
	fields []field
	forms  []values.Form // set if the type has hidden state that its methods may show
}

type field struct {
	index int
	step  string
}

func (c *Comparer) info(t reflect.Type) *typeInfo {
	if info := c.types[t]; info != nil {
		return info
	}
	info := &typeInfo{time: values.IsTime(t), opaque: values.IsOpaque(t)}
	data := values.FieldsOf(t)
	for _, f := range data {
		if f.Tag.Get(c.Tag) != "-" {
			info.fields = append(info.fields, field{f.Index[0], values.Step(f)})
		}
	}
	if len(data) < t.NumField() && (info.opaque || len(info.fields) == len(data)) {
		info.forms = values.Forms(t)
	}
	for f := range values.AllFields(t) {
		if (c.WithHidden || c.Only != nil) && f.IsExported() && !values.IsData(f) && f.Tag.Get(c.Tag) != "-" {
			info.fields = append(info.fields, field{f.Index[0], values.Step(f)})
		}
	}
	if c.Only != nil {
		info.fields = slices.DeleteFunc(info.fields, func(f field) bool { return !c.Only(t.Field(f.index)) })
	}
	info.sealed = len(data) == 0 && len(info.forms) == 0 && values.HiddenFields(t) > 0
	if c.types == nil {
		c.types = map[reflect.Type]*typeInfo{}
	}
	c.types[t] = info
	return info
}

// messages compares as proto.Equal does.
func (c *Comparer) messages(m values.Messages, was, got reflect.Value) {
	m.Diff(values.Addressable(was), values.Addressable(got), func(steps string, was, got reflect.Value) {
		c.path = append(c.path, steps)
		switch {
		case !got.IsValid():
			c.report(dropped, was, got)
		case !was.IsValid():
			c.report(nilToValue, was, got)
		default:
			c.compare(was, got)
		}
		c.path = c.path[:len(c.path)-1]
	})
}

func (c *Comparer) structures(was, got reflect.Value) {
	if m, ok := values.Message(was.Type()); ok {
		c.messages(m, was, got)
		return
	}
	info := c.info(was.Type())
	if info.time && was.CanInterface() {
		c.times(was, got)
		return
	}
	if (info.opaque || info.sealed) && was.CanInterface() && reflect.DeepEqual(was.Interface(), got.Interface()) {
		return // whatever order a set's method lists it in
	}
	before := c.reports
	switch {
	case info.sealed && was.CanInterface():
		c.differs(was, got)
	case !info.opaque:
		c.fields(info.fields, was, got)
	default:
		// Its methods may tidy its exported fields, but they can't vouch for one that is gone.
		c.fields(slices.DeleteFunc(slices.Clone(info.fields), func(f field) bool { return !got.Field(f.index).IsZero() }), was, got)
	}
	if c.reports == before && was.CanInterface() {
		c.ownForms(info.forms, was, got)
	}
}

func (c *Comparer) fields(fields []field, was, got reflect.Value) {
	// A recursive type is folded onto its first appearance. Otherwise a tree
	// would have as many paths as nodes.
	path := c.path
	if i := slices.IndexFunc(c.structs, func(s openStruct) bool { return s.typ == was.Type() }); i >= 0 {
		structs := c.structs
		c.path, c.structs = slices.Clip(path[:structs[i].depth]), slices.Clip(structs[:i+1])
		defer func() { c.path, c.structs = path, structs }()
	} else {
		c.structs = append(c.structs, openStruct{was.Type(), len(path)})
		defer func() { c.structs = c.structs[:len(c.structs)-1] }()
	}
	for _, f := range fields {
		c.below(f.step, was.Field(f.index), got.Field(f.index))
	}
}

// ownForms compares two values by what their marshaling methods return. The
// first form decides whether they are the same value; a difference that only a
// later one shows, such as a decimal's trailing zeros, is one of representation.
func (c *Comparer) ownForms(forms []values.Form, was, got reflect.Value) {
	for i, form := range forms {
		w, wasErr := form(was)
		g, gotErr := form(got)
		switch {
		case bytes.Equal(w, g) && (wasErr == nil) == (gotErr == nil):
			continue
		case i == 0:
			c.differs(was, got)
		default:
			c.report(representation, was, got)
		}
		return
	}
}

func (c *Comparer) times(was, got reflect.Value) {
	w, g := values.Time(was), values.Time(got)
	wasZone, wasOffset := w.Zone()
	gotZone, gotOffset := g.Zone()
	switch {
	case !w.Equal(g) && w.Sub(g).Abs() < time.Second:
		c.report(timePrecision, was, got)
	case !w.Equal(g):
		c.differs(was, got)
	case wasOffset != gotOffset:
		c.report(timeZone, was, got)
	case wasZone != gotZone && wasZone != "" && wasZone != "UTC":
		c.report(zoneName, was, got)
	}
}

// sameJSON reports whether two texts spell the same JSON value. No text is null.
func sameJSON(a, b []byte) bool {
	parse := func(text []byte) (v any, ok bool) {
		d := json.NewDecoder(bytes.NewReader(text))
		d.UseNumber()
		ok = len(text) == 0 || json.Valid(text) && d.Decode(&v) == nil
		return v, ok
	}
	x, okA := parse(a)
	y, okB := parse(b)
	return okA && okB && reflect.DeepEqual(x, y)
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}
