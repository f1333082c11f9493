package differ

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"serbench/support/values"
)

// exampleRunes bounds an example.
const exampleRunes = 48

// shownLevels is how deep an example goes, and how many elements it has of a collection.
const shownLevels = 3

// examples renders two values so that they are short and their difference shows.
func (c *Comparer) examples(was, got reflect.Value) (string, string) {
	w, g := c.render(was, shownLevels), c.render(got, shownLevels)
	if was.IsValid() && got.IsValid() && was.Type() != got.Type() {
		return clip([]rune(typeName(was)+"("+w+")"), 0), clip([]rune(typeName(got)+"("+g+")"), 0)
	}
	return Excerpts(w, g)
}

// Excerpts cuts two texts so that they are short and their difference shows.
func Excerpts(was, got string) (string, string) {
	a, b := []rune(was), []rune(got)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := 0
	if same > exampleRunes-8 {
		from = same - 16
	}
	return clip(a, from), clip(b, from)
}

func clip(text []rune, from int) string {
	prefix := ""
	if from > 0 {
		prefix, text = "…", text[from:]
	}
	if len(text) > exampleRunes {
		return prefix + string(text[:exampleRunes-1]) + "…"
	}
	return prefix + string(text)
}

func typeName(v reflect.Value) string {
	return strings.NewReplacer("interface {}", "any", "[]uint8", "[]byte").Replace(v.Type().String())
}

// keyText renders a map key whole, and alike for all types that hold its value.
func (c *Comparer) keyText(v reflect.Value) string {
	for isIndirect(v) && !v.IsNil() {
		v = v.Elem()
	}
	if values.IsTime(v.Type()) {
		return values.Time(v).UTC().String()
	}
	return c.render(v, -1)
}

// render writes v much as Go source would, with control characters escaped. It shows up to limit levels and elements; a negative limit shows all.
func (c *Comparer) render(v reflect.Value, limit int) string {
	switch {
	case !v.IsValid():
		return "missing"
	case values.IsNil(v):
		return "nil"
	case limit == 0:
		return "…"
	case values.IsTime(v.Type()) && v.CanInterface():
		return renderTime(values.Time(v))
	case c.Model.IsOpaque(v.Type()) && v.CanInterface():
		text, _ := values.Forms(v.Type())[0](v)
		return strconv.Quote(strings.Trim(string(text), `"`))
	case isBytes(v) && v.Len() > 0:
		return strconv.Quote(string(v.Bytes()))
	}

	var parts []string
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Interface:
		return c.render(v.Elem(), limit)
	case reflect.Pointer:
		return "&" + c.render(v.Elem(), limit)
	case reflect.Chan, reflect.Func, reflect.UnsafePointer:
		if v.IsNil() {
			return "nil"
		}
		return v.Kind().String()
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && (limit < 0 || i <= limit); i++ {
			parts = append(parts, c.render(v.Index(i), limit-1))
		}
		return "[" + join(parts, limit) + "]"
	case reflect.Map:
		for key, elem := range v.Seq2() {
			parts = append(parts, c.render(key, limit-1)+": "+c.render(elem, limit-1))
		}
		slices.Sort(parts)
	case reflect.Struct:
		for _, f := range c.Model.Fields(v.Type()) {
			if f.IsData && !f.IsUnset(v) {
				parts = append(parts, cmp.Or(f.ProtoName, f.Name)+": "+c.render(valueOf(&f, v), limit-1))
			}
		}
		if parts == nil && !v.IsZero() && !c.Model.IsMessage(v.Type()) {
			return "{…}"
		}
	default:
		return renderScalar(v)
	}
	return "{" + join(parts, limit) + "}"
}

// renderScalar bypasses a String method, which may hide the difference.
func renderScalar(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	}
	return strconv.FormatBool(v.Bool())
}

func renderTime(t time.Time) string {
	text := t.Format(time.RFC3339Nano)
	if zone, _ := t.Zone(); zone != "" && zone != "UTC" {
		text += " " + strings.Trim(strconv.Quote(zone), `"`)
	}
	return text
}

func join(parts []string, limit int) string {
	if limit >= 0 && len(parts) > limit {
		parts = append(parts[:limit], "…")
	}
	return strings.Join(parts, ", ")
}
