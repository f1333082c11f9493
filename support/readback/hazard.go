package readback

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"
	"time"
	"unicode/utf8"
)

// A Hazard is a set of the kinds of unusual value that some codec mishandles.
type Hazard uint32

// The kinds.
const (
	InvalidText Hazard = 1 << iota
	SpecialText
	OddNumber
	NotFinite
	Fraction
	LargeInteger
	ZeroTime
	OldTime
	FarTime
	OddZone
	NilPointer
	PointerToZero
	ZeroElement
	NilElement
	InvalidJSON
	DeepJSON
	// These two are too varied to try, so they are always looked for.
	Deep
	Foreign
)

const (
	// safeDepth is well within every decoder's limit, though a format may take several levels for one of Go's.
	safeDepth = 50
	// MaxDepth is where a value is given up on. Most that go so deep refer to themselves.
	MaxDepth = 10_000
)

// descriptions has the Go name and the words of each kind, in their order.
var descriptions = [...]struct{ name, words string }{
	{"InvalidText", "invalid UTF-8"},
	{"SpecialText", "text that needs escaping"},
	{"OddNumber", "a json.Number that is empty, long or not an integer"},
	{"NotFinite", "NaN or infinity"},
	{"Fraction", "a float that is not a small integer"},
	{"LargeInteger", "a large integer"},
	{"ZeroTime", "the zero time"},
	{"OldTime", "a time before 1970 or after 2037"},
	{"FarTime", "a time before 1678 or after 2261"},
	{"OddZone", "a time zone with an unusual offset"},
	{"NilPointer", "a nil pointer"},
	{"PointerToZero", "a pointer to a zero or empty value"},
	{"ZeroElement", "a zero or empty element or key"},
	{"NilElement", "a nil element"},
	{"InvalidJSON", "invalid JSON"},
	{"DeepJSON", "deeply nested JSON"},
	{"Deep", "a deeply nested value"},
	{"Foreign", "a type that only Go has"},
}

// Each yields the kinds in h one by one, with their names in this package.
func (h Hazard) Each() iter.Seq2[Hazard, string] {
	return func(yield func(Hazard, string) bool) {
		for i, d := range descriptions {
			if one := Hazard(1) << i; h&one != 0 && !yield(one, d.name) {
				return
			}
		}
	}
}

// String describes the first kind in h.
func (h Hazard) String() string {
	for i, d := range descriptions {
		if h&(1<<i) != 0 {
			return d.words
		}
	}
	return "nothing unusual"
}

func ofText(s string, wanted Hazard) (h Hazard) {
	if wanted&InvalidText != 0 && !utf8.ValidString(s) {
		h = InvalidText
	}
	for i := 0; i < len(s) && wanted&SpecialText != 0; i++ {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return h | SpecialText
		}
	}
	return h
}

func ofNumber(s string) Hazard {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' || i == 9 || i == 1 && s[0] == '0' {
			return OddNumber
		}
	}
	return when(s == "", OddNumber)
}

func ofFloat(f float64) Hazard {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return NotFinite
	}
	return when(f != math.Trunc(f) || math.Abs(f) > 1<<24, Fraction)
}

// ofInteger flags one that a float64 cannot hold, or that is at an end of a narrower type.
func ofInteger(magnitude uint64, bits int) Hazard {
	return when(magnitude >= min(1<<53, uint64(1)<<(bits-1)-1), LargeInteger)
}

func ofTime(t time.Time) (h Hazard) {
	const year = 31_556_952 // seconds, on average
	switch seconds := t.Unix(); {
	case t.IsZero() && t.Location() == time.UTC:
		h = ZeroTime
	case seconds < -292*year || seconds > 292*year: // the range of int64 nanoseconds
		h = FarTime
	case seconds <= 0 || seconds > math.MaxInt32:
		h = OldTime
	}
	_, offset := t.Zone()
	return h | when(offset%(15*60) != 0 || offset < -14*3600 || offset > 14*3600, OddZone)
}

func ofJSON(text []byte, wanted Hazard) (h Hazard) {
	if wanted&InvalidJSON != 0 && text != nil && (!json.Valid(text) || !utf8.Valid(text)) {
		h = InvalidJSON
	}
	if wanted&DeepJSON == 0 || bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= safeDepth {
		return h
	}
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= safeDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return h | when(depth > safeDepth, DeepJSON)
}

func when(found bool, h Hazard) Hazard {
	if found {
		return h
	}
	return 0
}
