package redact

import (
	_ "embed"
	"regexp"
	"strings"
	"unicode"
)

// errorWords are the words of libraries' error messages. Any other word in a message may be a value.
//
//go:embed words.txt
var errorWords string

// valueWords are those with which serbench itself describes a value.
const valueWords = `nil null missing none true false NaN Inf UTC any bool byte string int int8 int16 int32 int64 uint uint8 uint16
	uint32 uint64 float32 float64 map time Time json Number bson no error a an value not written by the baseline key keys order`

// A masker replaces the words of a text with their shapes, except for those that it knows are not data.
type masker struct{ values, errors map[string]bool }

// newMasker returns one that also keeps the given names, of the user's types and fields.
func newMasker(names []string) masker {
	m := masker{map[string]bool{}, map[string]bool{}}
	for word := range strings.FieldsSeq(valueWords) {
		m.values[word], m.errors[strings.ToLower(word)] = true, true
	}
	for _, word := range word.FindAllString(errorWords+" "+strings.Join(names, " "), -1) {
		m.errors[strings.ToLower(word)] = true
	}
	return m
}

var (
	// An escape counts as a word, so that \n stays and \xff does not.
	word      = regexp.MustCompile(`\\[abfnrtv"\\]|(?:\\[xuU])?[\pL\pN\pM\p{So}_]+`)
	quoted    = regexp.MustCompile(`"(?:[^"\\]|\\.)*(?:"|$)`)
	timestamp = regexp.MustCompile(`^\d+T\d+$|^\d+Z$`)
	// position matches a number that tells where something is, or what a limit was.
	position = regexp.MustCompile(`\b(?:record|line|offset|status) \d+\b|\b(?:for|after|than) [\d.hms]+(?:s\b| GB)`)
)

// shape replaces each digit with # and each letter with x.
func shape(text string) string {
	escape := ""
	if strings.HasPrefix(text, `\`) {
		escape, text = text[:2], text[2:]
	}
	isTime := timestamp.MatchString(text)
	return escape + strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '#'
		case isTime || r == '_':
			return r
		}
		return 'x'
	}, text)
}

// outside applies other to the parts of text that a pattern does not match, and inside to those that it does.
func outside(pattern *regexp.Regexp, text string, other, inside func(string) string) string {
	var out strings.Builder
	end := 0
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		out.WriteString(other(text[end:at[0]]) + inside(text[at[0]:at[1]]))
		end = at[1]
	}
	return out.String() + other(text[end:])
}

func shapes(text string) string { return word.ReplaceAllStringFunc(text, shape) }

func keeping(isKept func(word string) bool) func(string) string {
	return func(text string) string {
		return word.ReplaceAllStringFunc(text, func(w string) string {
			if isKept(w) {
				return w
			}
			return shape(w)
		})
	}
}

// value returns the shape of an example.
func (m masker) value(text string) string {
	return outside(quoted, text, keeping(func(w string) bool { return m.values[w] }), shapes)
}

// message returns a library's error, which may have a value anywhere.
func (m masker) message(text string) string {
	known := keeping(func(w string) bool { return m.errors[strings.ToLower(w)] })
	same := func(text string) string { return text }
	return outside(quoted, text, func(text string) string { return outside(position, text, known, same) }, shapes)
}
