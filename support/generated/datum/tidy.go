package datum

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"sync"

	"github.com/twmb/avro"

	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// The library believes the length of each nested array as far as all the bytes that are left, and
// copies an array anew for each of its blocks. Both take the square of the input's size. So every
// length is checked first, and an array in several blocks is rewritten as one.

type kind int

const (
	fixed kind = iota
	varint
	sized
	record
	union
	array
	table
)

// A node is a type in a schema.
type node struct {
	kind  kind
	size  int     // of a fixed value
	parts []*node // its fields, branches or element
	names []string
}

var compiled sync.Map // from an adapter's *avro.Schema to its *node

func ownNode(s *avro.Schema) *node {
	n, ok := compiled.Load(s)
	if !ok {
		n, _ = compiled.LoadOrStore(s, compile(s))
	}
	return n.(*node)
}

// compile goes by the canonical form, in which every name is a full one.
func compile(s *avro.Schema) *node {
	var tree any
	_ = json.Unmarshal(s.Canonical(), &tree) // the library has written it
	named := map[string]*node{
		"null": {}, "boolean": {size: 1}, "float": {size: 4}, "double": {size: 8},
		"int": {kind: varint}, "long": {kind: varint}, "string": {kind: sized}, "bytes": {kind: sized},
	}
	lookUp := func(name string) *node {
		if named[name] == nil {
			named[name] = new(node) // its definition follows
		}
		return named[name]
	}
	var convert func(t any) *node
	convert = func(t any) *node {
		n := new(node)
		switch t := t.(type) {
		case string:
			return lookUp(t)
		case []any:
			n.kind = union
			for _, branch := range t {
				n.parts = append(n.parts, convert(branch))
			}
		case map[string]any:
			if name, ok := t["name"].(string); ok {
				n = lookUp(name)
			}
			fields, _ := t["fields"].([]any)
			size, _ := t["size"].(float64)
			switch t["type"] {
			case "array":
				n.kind, n.parts = array, []*node{convert(t["items"])}
			case "map":
				n.kind, n.parts = table, []*node{convert(t["values"])}
			case "enum":
				n.kind = varint
			case "fixed":
				n.size = int(size)
			default:
				n.kind = record
				for _, f := range fields {
					f, _ := f.(map[string]any)
					name, _ := f["name"].(string)
					n.parts, n.names = append(n.parts, convert(f["type"])), append(n.names, name)
				}
			}
		}
		return n
	}
	return convert(tree)
}

// tidy checks a sequence of values, and returns it with every array in one block.
func tidy(n *node, data []byte) ([]byte, error) {
	s := scanner{data: data}
	if s.sequence(n, nil); s.err != nil || !s.hasBlocks {
		return data, s.err
	}
	s = scanner{data: data, out: make([]byte, 0, 2*len(data))}
	s.sequence(n, nil)
	return append(s.out, data[s.copied:]...), s.err
}

// Weigh charges b for decoding a sequence of values, which are the elements of in.
func Weigh(schema *avro.Schema, data []byte, in *memory.Place, b *memory.Budget) error {
	s := scanner{data: data, budget: b}
	s.sequence(ownNode(schema), in)
	return s.err
}

type scanner struct {
	data       []byte
	at         int
	err        error
	weightless int // the elements so far that take no bytes
	hasBlocks  bool

	budget *memory.Budget // set while weighing
	out    []byte         // set while rewriting: data up to copied
	copied int
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.at, s.err = len(s.data), err
	}
}

func (s *scanner) long() int64 {
	if s.at < len(s.data) && s.data[s.at] < 0x80 {
		s.at++
		return int64(s.data[s.at-1]>>1) ^ -int64(s.data[s.at-1]&1)
	}
	x, n := binary.Varint(s.data[s.at:])
	if n <= 0 {
		s.fail(guard.ErrLength)
		return 0
	}
	s.at += n
	return x
}

func (s *scanner) skip(n int64) {
	if n < 0 || n > int64(len(s.data)-s.at) {
		s.fail(guard.ErrLength)
		return
	}
	s.at += int(n)
}

func (s *scanner) sequence(n *node, in *memory.Place) {
	for i, start := 0, -1; s.at < len(s.data) && s.at != start; i++ {
		start = s.at
		s.value(n, s.element(in, i), 0)
	}
}

// element charges twice, since a value may be decoded into its mirror first.
func (s *scanner) element(of *memory.Place, i int) *memory.Place {
	if s.budget == nil {
		return nil
	}
	s.budget.Spend(1, 2*memory.PerValue)
	if place := s.budget.Element(of, i); s.budget.Err() == nil {
		return place
	}
	s.fail(memory.ErrBudget)
	return of
}

func (s *scanner) value(n *node, place *memory.Place, depth int) {
	switch n.kind {
	case fixed:
		s.skip(int64(n.size))
	case varint:
		s.long()
	case sized:
		s.skip(s.long())
	default:
		if depth > guard.MaxDepth {
			s.fail(guard.ErrDepth)
		} else if s.err == nil {
			s.composite(n, place, depth+1)
		}
	}
}

func (s *scanner) composite(n *node, place *memory.Place, depth int) {
	switch n.kind {
	case record:
		for i, part := range n.parts {
			inner := place
			if s.budget != nil {
				inner = s.budget.Fields(place, n.names[i], 1)
			}
			s.value(part, inner, depth)
		}
	case union:
		if i := s.long(); i < 0 || i >= int64(len(n.parts)) {
			s.fail(guard.ErrSyntax)
		} else {
			s.value(n.parts[i], place, depth)
		}
	default:
		s.collection(n, place, depth)
	}
}

// countSize is that of the count of a rewritten array, which is padded so that it can be filled in last.
const countSize = 5

var errWeightless = errors.New("the data has too many elements that take no bytes")

func (s *scanner) collection(n *node, place *memory.Place, depth int) {
	const mostWeightless = 1 << 20
	total, countAt := 0, 0
	for blocks := 0; s.err == nil; blocks++ {
		header := s.at
		count := s.long()
		if count == 0 {
			break
		}
		if count < 0 { // the block's size follows
			count = -count
			s.long()
		}
		s.hasBlocks = s.hasBlocks || blocks > 0
		if s.out != nil {
			if s.out, s.copied = append(s.out, s.data[s.copied:header]...), s.at; blocks == 0 {
				countAt, s.out = len(s.out), append(s.out, make([]byte, countSize)...)
			}
		}
		for ; count != 0 && s.err == nil; count-- {
			start := s.at
			if n.kind == table {
				s.skip(s.long())
			}
			s.value(n.parts[0], s.element(place, total), depth)
			if total++; s.at == start {
				if s.weightless++; s.weightless > mostWeightless {
					s.fail(errWeightless)
				}
			}
		}
	}
	for i := 0; i < countSize && s.out != nil && total > 0; i++ {
		if s.out[countAt+i] = byte(uint64(total) << 1 >> (7 * i) & 0x7f); i < countSize-1 {
			s.out[countAt+i] |= 0x80
		}
	}
}
