package wireformat

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"time"
)

// This file follows RFC 8949.

// The major types.
const (
	cborUint byte = iota << 5
	cborNegative
	cborBytes
	cborText
	cborList
	cborMap
	cborTag
	cborSimple
)

const (
	cborIndefinite = 31
	cborBreak      = "\xff"
)

func (p *Parser) cbor() (n Node) {
	start := p.at
	c := p.next()
	major, info := c&0xe0, c&0x1f
	argument := uint64(info)
	if 24 <= info && info <= 27 {
		argument = bigEndian(p.take(1 << (info - 24)))
	}
	switch {
	case info == cborIndefinite && cborBytes <= major && major <= cborMap:
		n = p.cborUntilBreak(major)
	case info > 27:
		p.fail("reserved length")
	case major == cborUint:
		n = p.uint(argument)
	case major == cborNegative:
		n = p.bigInt(new(big.Int).SetUint64(argument), true)
	case major == cborBytes:
		n = Node{Kind: Bytes, Value: p.take(argument)}
	case major == cborText:
		n = Node{Kind: String, Value: p.take(argument)}
	case major == cborList:
		n = p.counted(List, argument, p.cbor)
	case major == cborMap:
		n = p.counted(Map, 2*min(argument, math.MaxUint32), p.cbor)
	case major == cborTag:
		n = p.cborTagged(argument)
	default:
		n = p.cborSimple(info, argument)
	}
	n.raw = p.data[start:p.at]
	return n
}

// bigInt returns x, or if it is negative -1-x.
func (p *Parser) bigInt(x *big.Int, negative bool) Node {
	if negative {
		x.Not(x)
	}
	return p.scalar(Number, x.Append(p.text, 10))
}

func (p *Parser) cborUntilBreak(major byte) Node {
	mark := p.begin()
	for !p.skip(cborBreak) {
		p.add(p.cbor())
	}
	n := p.end(List, mark)
	switch major {
	case cborList:
	case cborMap:
		n.Kind = Map
		if len(n.Items)%2 != 0 {
			p.fail("a key has no value")
		}
	default:
		joined := Node{Kind: String}
		if major == cborBytes {
			joined.Kind = Bytes
		}
		for _, chunk := range n.Items {
			joined.Value = append(joined.Value, chunk.Value...)
		}
		return joined
	}
	return n
}

func (p *Parser) cborTagged(tag uint64) Node {
	const firstUnreviewed = 32768 // tags from here on are handed out without a specification
	content := p.counted(List, 1, p.cbor).Items[0]
	switch {
	case tag == 0:
		t, err := time.Parse(time.RFC3339Nano, string(content.Value))
		if err != nil {
			p.fail("a time is not in RFC 3339")
		}
		return p.time(t)
	case tag == 1:
		seconds, fraction := math.Modf(content.asFloat())
		return p.time(time.Unix(int64(seconds), int64(fraction*1e9)))
	case tag == 2 || tag == 3:
		return p.bigInt(new(big.Int).SetBytes(content.Value), tag == 3)
	case tag >= firstUnreviewed:
		return p.private(fmt.Sprint("tag ", tag), content.raw)
	}
	return content
}

func (p *Parser) cborSimple(info byte, argument uint64) Node {
	switch info {
	case 20, 21:
		return p.bool(info == 21)
	case 22, 23:
		return Node{Kind: Null}
	case 25:
		return p.float(halfFloat(uint16(argument)))
	case 26:
		return p.float(float64(math.Float32frombits(uint32(argument))))
	case 27:
		return p.float(math.Float64frombits(argument))
	}
	return p.private("a simple value", []byte{byte(argument)})
}

func halfFloat(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	size := math.Ldexp(fraction+1024, exponent-25)
	switch {
	case exponent == 0:
		size = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		size = math.Inf(1)
	case exponent == 31:
		return math.NaN()
	}
	if bits>>15 == 1 {
		return -size
	}
	return size
}

// appendCBOR writes numbers and lengths in their widest forms.
func appendCBOR(b []byte, n Node) []byte {
	if n.raw != nil {
		return append(b, n.raw...)
	}
	head := func(major byte, argument uint64) []byte {
		return binary.BigEndian.AppendUint64(append(b, major|27), argument)
	}
	switch n.Kind {
	case Bool:
		if string(n.Value) == "true" {
			return append(b, cborSimple|21)
		}
		return append(b, cborSimple|20)
	case Number:
		bits, negative, isInteger := n.asInteger()
		switch {
		case !isInteger:
			return head(cborSimple, math.Float64bits(n.asFloat()))
		case negative:
			return head(cborNegative, ^bits)
		}
		return head(cborUint, bits)
	case String:
		return append(head(cborText, uint64(len(n.Value))), n.Value...)
	case Bytes:
		return append(head(cborBytes, uint64(len(n.Value))), n.Value...)
	case List:
		b = head(cborList, uint64(len(n.Items)))
	case Map:
		b = head(cborMap, uint64(len(n.Items)/2))
	default:
		return append(b, cborSimple|22)
	}
	for _, item := range n.Items {
		b = appendCBOR(b, item)
	}
	return b
}
