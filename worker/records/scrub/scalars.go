package scrub

import (
	"encoding/base64"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"serbench/support/values"
)

// mostCuts is how many words at each end of a text may be kept.
const mostCuts = 16

// text keeps the start and the end of a rare text as far as each is common, as the host of a URL and
// the domain of an address may be. So whatever stays in one piece is in enough records.
func (s *Scrubber) text(value string, isNumber bool) string {
	if s.isHidden(value) {
		return ""
	}
	cuts, start, end := boundaries(value), 0, len(value)
	for _, cut := range cuts[:min(len(cuts), mostCuts)] {
		if s.isCommon('<', value[:cut]) {
			start = cut
		}
	}
	for i := len(cuts) - 1; i >= max(0, len(cuts)-mostCuts); i-- {
		if s.isCommon('>', value[cuts[i]:]) && cuts[i] > start {
			end = cuts[i]
		}
	}
	if s.isCommon('t', value) {
		return value
	}
	// A short middle can by chance make another record's value.
	for range tries {
		if made := value[:start] + s.alike(value[start:end], isNumber) + value[end:]; made != value && !s.hasRareEnd(made) {
			return made
		}
	}
	if isNumber {
		return "0"
	}
	return value[:start] + "~" + value[end:]
}

// tries is how often a random value is drawn before a fixed one is taken.
const tries = 8

// hasRareEnd reports whether text is one of the records' rare values, or starts or ends with one.
func (s *Scrubber) hasRareEnd(text string) bool {
	cuts := boundaries(text)
	return s.isRare('t', text) || slices.ContainsFunc(cuts[:min(len(cuts), 2*mostCuts)], func(cut int) bool {
		return s.isRare('t', text[:cut]) || s.isRare('t', text[cut:])
	})
}

// boundaries returns the places inside text at which a word starts or ends.
func boundaries(text string) (cuts []int) {
	inWord := false
	for i, r := range text {
		if isWord(r) != inWord && i > 0 {
			cuts = append(cuts, i)
		}
		inWord = isWord(r)
	}
	return cuts
}

func isWord(r rune) bool { return r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) }

// alike returns text with another digit for each digit, and another letter for each letter.
func (s *Scrubber) alike(text string, digitsOnly bool) string {
	other := func(r, first rune, n int) rune {
		for {
			if next := first + rune(s.rng.IntN(n)); next != r {
				return next
			}
		}
	}
	inExponent := false
	return strings.Map(func(r rune) rune {
		inExponent = inExponent || digitsOnly && (r == 'e' || r == 'E')
		switch {
		case '0' <= r && r <= '9' && !inExponent:
			return other(r, '1', 9)
		case digitsOnly || !isWord(r):
			return r
		case 'a' <= r && r <= 'f': // which keeps hexadecimal so
			return other(r, 'a', 6)
		case unicode.IsUpper(r):
			return other(r, 'A', 26)
		}
		return other(r, 'a', 26)
	}, text)
}

func (s *Scrubber) number(v reflect.Value) {
	var text string
	switch {
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	default:
		text = strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	}
	if !s.isHidden(text) && s.isCommon('n', text) {
		return
	}
	made := s.alike(text, true)
	for i := 0; i < tries && s.isRare('n', made); i++ {
		made = s.alike(text, true)
	}
	switch {
	case s.isHidden(text) || s.isRare('n', made) || marshalsItself(v.Type()): // which may refuse any other
		v.SetZero()
	case v.CanInt():
		n, _ := strconv.ParseInt(made, 10, v.Type().Bits()) // the nearest, if it is out of range
		v.SetInt(n)
	case v.CanUint():
		n, _ := strconv.ParseUint(made, 10, v.Type().Bits())
		v.SetUint(n)
	default:
		f, _ := strconv.ParseFloat(made, v.Type().Bits())
		v.SetFloat(max(min(f, math.MaxFloat32), -math.MaxFloat32))
	}
}

// time moves a rare one to another day of its month, if that is common, and keeps its precision.
func (s *Scrubber) time(v reflect.Value) {
	t := values.Time(v)
	year, month, zone := t.Year(), t.Month(), t.Location()
	if !s.isCommon('m', t.Format("2006-01 MST-07:00:00")) {
		year, month, zone = 2000+s.rng.IntN(30), time.January, time.UTC
	}
	if s.isHidden(t.Format(time.DateOnly)) {
		v.SetZero()
	} else if !s.isCommon('T', t.Format(time.RFC3339Nano)) {
		unit := time.Second
		for t.Nanosecond()%int(unit) != 0 {
			unit /= 1000
		}
		offset := time.Duration(s.rng.Int64N(int64(28 * 24 * time.Hour))).Truncate(unit)
		v.Set(reflect.ValueOf(time.Date(year, month, 1, 0, 0, 0, 0, zone).Add(offset)).Convert(v.Type()))
	}
}

func (s *Scrubber) bytes(data []byte) {
	if s.shown != nil && s.isHidden(base64.StdEncoding.EncodeToString(data)) || !s.isCommon('b', string(data)) {
		for i := range data {
			data[i] = byte(s.rng.Uint32())
		}
	}
}
