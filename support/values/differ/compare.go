package differ

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"time"

	"serbench/support/values"
)

// compare dispatches on two values, which differ in type only if they came
// out of an interface.
func (c *Comparer) compare(was, got reflect.Value) {
	if !was.IsValid() || !got.IsValid() {
		c.unset(was, got)
		return
	}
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

// unset compares a message's field that one side lacks, or both.
func (c *Comparer) unset(was, got reflect.Value) {
	if was.IsValid() {
		c.report(dropped, was, got)
	} else if got.IsValid() {
		c.report(nilToValue, was, got)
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
	case c.IgnoresJSONSpelling && was.Kind() == reflect.String && strings.HasPrefix(was.String(), "{") && sameJSON([]byte(was.String()), []byte(got.String())):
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
					byText[c.keyText(k)] = v
				}
			}
			g = byText[c.keyText(key)]
		}
		if g.IsValid() {
			c.below("[]", w, g)
		} else {
			c.report(mapKey, key, reflect.Value{})
		}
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
