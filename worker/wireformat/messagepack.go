package wireformat

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"
)

// This file follows github.com/msgpack/msgpack/blob/master/spec.md.

func (p *Parser) messagePack() (n Node) {
	start := p.at
	c := p.next()
	// sized reads the number after c, in a family of types that starts with a width of least bytes.
	sized := func(first byte, least uint64) uint64 { return p.bigEndian(least << (c - first)) }
	switch {
	case c <= 0x7f || c >= 0xe0:
		n = p.int(int64(int8(c)))
	case c <= 0x8f:
		n = p.counted(Map, 2*uint64(c&0xf), p.messagePack)
	case c <= 0x9f:
		n = p.counted(List, uint64(c&0xf), p.messagePack)
	case c <= 0xbf:
		n = Node{Kind: String, Value: p.take(uint64(c & 0x1f))}
	case c == 0xc0:
	case c == 0xc1:
		p.fail("the type 0xc1 is never used")
	case c <= 0xc3:
		n = p.bool(c == 0xc3)
	case c <= 0xc6:
		n = Node{Kind: Bytes, Value: p.take(sized(0xc4, 1))}
	case c <= 0xc9:
		n = p.extension(sized(0xc7, 1))
	case c == 0xca:
		n = p.float(float64(math.Float32frombits(uint32(p.bigEndian(4)))))
	case c == 0xcb:
		n = p.float(math.Float64frombits(p.bigEndian(8)))
	case c <= 0xcf:
		n = p.uint(sized(0xcc, 1))
	case c <= 0xd3:
		unused := 64 - 8<<(c-0xd0)
		n = p.int(int64(sized(0xd0, 1)) << unused >> unused)
	case c <= 0xd8:
		n = p.extension(1 << (c - 0xd4))
	case c <= 0xdb:
		n = Node{Kind: String, Value: p.take(sized(0xd9, 1))}
	case c <= 0xdd:
		n = p.counted(List, sized(0xdc, 2), p.messagePack)
	default:
		n = p.counted(Map, 2*sized(0xde, 2), p.messagePack)
	}
	n.raw = p.data[start:p.at]
	return n
}

func (p *Parser) extension(size uint64) Node {
	const timestamp = -1
	if kind := int8(p.next()); kind != timestamp {
		return p.private(fmt.Sprint("extension ", kind), p.take(size))
	}
	var seconds, nanos uint64
	switch size {
	case 4:
		seconds = p.bigEndian(4)
	case 8:
		both := p.bigEndian(8)
		seconds, nanos = both&(1<<34-1), both>>34
	case 12:
		nanos = p.bigEndian(4)
		seconds = p.bigEndian(8)
	default:
		p.fail("a timestamp has 4, 8 or 12 bytes")
	}
	if nanos > 999_999_999 {
		p.fail("a timestamp has too many nanoseconds")
	}
	return p.time(time.Unix(int64(seconds), int64(nanos)))
}

// appendMessagePack writes numbers and lengths in their widest forms.
func appendMessagePack(b []byte, n Node) []byte {
	if n.raw != nil {
		return append(b, n.raw...)
	}
	head := func(c byte, length int) []byte { return binary.BigEndian.AppendUint32(append(b, c), uint32(length)) }
	switch n.Kind {
	case Bool:
		if string(n.Value) == "true" {
			return append(b, 0xc3)
		}
		return append(b, 0xc2)
	case Number:
		bits, _, isInteger := n.asInteger()
		switch {
		case !isInteger:
			return binary.BigEndian.AppendUint64(append(b, 0xcb), math.Float64bits(n.asFloat()))
		case n.asFloat() > math.MaxInt64:
			return binary.BigEndian.AppendUint64(append(b, 0xcf), bits)
		}
		return binary.BigEndian.AppendUint64(append(b, 0xd3), bits)
	case String:
		return append(head(0xdb, len(n.Value)), n.Value...)
	case Bytes:
		return append(head(0xc6, len(n.Value)), n.Value...)
	case List:
		b = head(0xdd, len(n.Items))
	case Map:
		b = head(0xdf, len(n.Items)/2)
	default:
		return append(b, 0xc0)
	}
	for _, item := range n.Items {
		b = appendMessagePack(b, item)
	}
	return b
}
