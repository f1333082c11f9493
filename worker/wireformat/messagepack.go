package wireformat

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"serbench/support/guard/msgpackguard"
)

// This file follows github.com/msgpack/msgpack/blob/master/spec.md.

func (p *Parser) messagePack() (n Node) {
	start, c := p.at, p.peek()
	t, err := msgpackguard.Next(p.data, start)
	p.check(err)
	content := p.data[t.Content:t.End:t.End]
	switch p.at = t.End; {
	case t.IsMap:
		n = p.counted(Map, t.Items, p.messagePack)
	case t.IsExtension:
		n = p.extension(int8(p.data[t.Content-1]), content)
	case c <= 0x7f || c >= 0xe0:
		n = p.int(int64(int8(c)))
	case c <= 0x9f || c >= 0xdc:
		n = p.counted(List, t.Items, p.messagePack)
	case c <= 0xbf || c >= 0xd9:
		n = Node{Kind: String, Value: content}
	case c == 0xc0:
	case c <= 0xc3:
		n = p.bool(c == 0xc3)
	case c <= 0xc6:
		n = Node{Kind: Bytes, Value: content}
	case c == 0xca:
		n = p.float(float64(math.Float32frombits(uint32(bigEndian(content)))))
	case c == 0xcb:
		n = p.float(math.Float64frombits(bigEndian(content)))
	case c <= 0xcf:
		n = p.uint(bigEndian(content))
	default:
		unused := 64 - 8*len(content)
		n = p.int(int64(bigEndian(content)) << unused >> unused)
	}
	n.raw = p.data[start:p.at]
	return n
}

func (p *Parser) extension(kind int8, content []byte) Node {
	const timestamp = -1
	if kind != timestamp {
		return p.private(fmt.Sprint("extension ", kind), content)
	}
	var seconds, nanos uint64
	switch len(content) {
	case 4, 8:
		both := bigEndian(content)
		seconds, nanos = both&(1<<34-1), both>>34
	case 12:
		nanos, seconds = bigEndian(content[:4]), bigEndian(content[4:])
	default:
		p.fail("a timestamp does not have 4, 8 or 12 bytes")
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
