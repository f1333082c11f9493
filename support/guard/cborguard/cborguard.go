// Package cborguard weighs CBOR. Its decoder checks lengths and nesting by itself.
package cborguard

import (
	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// The major types that have more than a head, from RFC 8949.
const (
	byteString, textString = 2, 3
	array, table, tag      = 4, 5, 6
)

const (
	indefinite = 31
	stop       = 0xff
	deepest    = 65_535 // as the decoder is set up
)

// Weigh is the [memory.Weigher] for CBOR.
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	s := scanner{data: data, budget: b}
	for i := 0; len(s.data) > 0 && s.ok(); i++ {
		s.item(b.Element(in, i), 0, false)
	}
	return s.err
}

type scanner struct {
	data   []byte
	budget *memory.Budget
	err    error
}

func (s *scanner) ok() bool { return s.err == nil && s.budget.Err() == nil }

func (s *scanner) take(n uint64) (taken []byte) {
	if n > uint64(len(s.data)) {
		s.err = guard.ErrLength
		return nil
	}
	taken, s.data = s.data[:n], s.data[n:]
	return taken
}

// item passes over one, and returns its content if it is a string.
func (s *scanner) item(place *memory.Place, depth int, isKey bool) []byte {
	head := s.take(1)
	if depth > deepest {
		s.err = guard.ErrDepth
	}
	if !s.ok() {
		return nil
	}
	major, info := head[0]>>5, head[0]&31
	n := uint64(info)
	if 24 <= info && info < 28 {
		n = 0
		for _, c := range s.take(1 << (info - 24)) {
			n = n<<8 | uint64(c)
		}
	}
	switch {
	case major == tag:
		s.budget.Spend(1, 2*memory.PerValue)
		return s.item(place, depth+1, false)
	case major < byteString || major > tag:
		return nil
	case major <= textString && info != indefinite:
		text := s.take(n)
		if !isKey {
			s.budget.Text(place, text)
		}
		return text
	}
	for i := 0; s.ok() && s.continues(info, n, i); i++ {
		switch major {
		case table:
			key := s.item(s.budget.Fields(place, "", 0), depth+1, true) // a key can be any value
			s.item(s.budget.Member(place, key, i), depth+1, false)
		case array:
			s.item(s.budget.Element(place, i), depth+1, false)
		default: // a string in pieces
			s.budget.Spend(1, memory.PerValue)
			s.item(place, depth+1, false)
		}
	}
	return nil
}

func (s *scanner) continues(info byte, n uint64, i int) bool {
	if info != indefinite {
		return uint64(i) < n
	}
	if len(s.data) > 0 && s.data[0] == stop {
		s.take(1)
		return false
	}
	return true
}
