package edgecases

import (
	"slices"
	"strings"

	"serbench/worker/wireformat"
)

// mostDamaged is at how many bytes of a document damage is tried.
const mostDamaged = 24

// damaged returns a document cut short and, if it is text, with a byte of its punctuation replaced. In a
// binary format, that could make a length of anything.
func (m maker) damaged(whole written) (cases []*Case) {
	add := func(name string, data []byte) {
		cases = append(cases, &Case{Name: name, Control: whole.control, Data: data, IsDamaged: true})
	}
	add("bytes cut short", whole.data[:len(whole.data)/2])
	add("bytes cut short", whole.data[:max(0, len(whole.data)-1)])
	if m.Syntax != wireformat.JSON {
		return cases
	}
	for _, i := range m.rng.Perm(len(whole.data)) {
		if len(cases) < mostDamaged && strings.ContainsRune(`{}[]:,"`, rune(whole.data[i])) {
			add("a damaged byte", slices.Concat(whole.data[:i], []byte{"x\x00"[len(cases)%2]}, whole.data[i+1:]))
		}
	}
	return cases
}
