package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Namespace hands out names that differ in more than case and underscores.
// The zero value is ready to use.
type Namespace struct {
	taken map[string]bool
	tried map[string]int // the last number appended to each name
}

// Claim returns name, with a number appended if it is taken. The same name with
// each of the suffixes is claimed along with it.
func (n *Namespace) Claim(name string, suffixes ...string) string {
	if n.taken == nil {
		n.taken, n.tried = map[string]bool{}, map[string]int{}
	}
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	suffixes = append(slices.Clip(suffixes), "")
	free := name
	for slices.ContainsFunc(suffixes, func(s string) bool { return n.taken[fold(free+s)] }) {
		n.tried[name] = max(n.tried[name]+1, 2)
		free = name + strconv.Itoa(n.tried[name])
	}
	for _, s := range suffixes {
		n.taken[fold(free+s)] = true
	}
	return free
}

// Words splits an identifier or a key at punctuation and at changes of case:
// "userID_v2" is "user", "ID", "v2".
func Words(s string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			// A lone s after capitals is a plural, as in "URLs".
			opensWord := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes))
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || opensWord) {
				words, start = append(words, string(runes[start:i])), i
			}
		}
		words = append(words, string(runes[start:]))
	}
	return words
}

// Snake returns an ASCII snake_case form of a Go field name, in which every
// word starts with a letter.
func Snake(name string) string {
	var out strings.Builder
	for _, word := range Words(name) {
		word = strings.ToLower(ascii(word))
		switch {
		case word == "":
		case word[0] <= '9' && out.Len() == 0:
			out.WriteString("field")
		case word[0] > '9' && out.Len() > 0:
			out.WriteByte('_')
		}
		out.WriteString(word)
	}
	if out.Len() == 0 {
		return "field"
	}
	return out.String()
}

// Camel returns an ASCII name as the protobuf generators spell it in Go: without
// underscores, and with a capital wherever a run of letters starts.
func Camel(name string) string {
	var out strings.Builder
	inWord := false
	for _, r := range name {
		if !inWord {
			r = unicode.ToUpper(r)
		}
		if inWord = unicode.IsLetter(r); r != '_' {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ascii keeps only the ASCII letters and digits of s.
func ascii(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, s)
}
