package parquetguard

import (
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/delta"

	"serbench/support/guard"
)

// The encodings inside a page have counts of their own, and the library allocates what they claim. This
// file requires those counts to agree with the page's header.

// The numbers of page types, header fields and encodings, from parquet.thrift.
const (
	pageType                                   = 1
	typeV1, typeDictionary, typeV2             = 0, 2, 3
	headerValues                               = 1
	v1Encoding, v1Definitions, v1Repetitions   = 2, 3, 4
	v2Encoding, v2Definitions, v2Repetitions   = 4, 5, 6
	v2IsCompressed                             = 7
	plain, plainDictionary, rle, bitPacked     = 0, 2, 3, 4
	deltaNumbers, deltaLengths, deltaByteArray = 5, 6, 7
	rleDictionary                              = 8
)

// A leaf is what a column's pages are decoded with.
type leaf struct {
	repetition, definition uint // the highest level of each kind
	codec                  int64
	length                 int64 // of each value, if that is fixed
}

func (c *checker) page(header value, body []byte, column leaf) {
	size := header.get(pageExpanded).n
	const uuid = 16 // the longest fixed length that the weight of a value covers
	c.spend(max(0, column.length-uuid) * (header.get(pageV1).get(headerValues).n + header.get(pageV2).get(headerValues).n))
	switch v1, v2 := header.get(pageV1), header.get(pageV2); header.get(pageType).n {
	case typeDictionary:
		encoding := header.get(pageDictionary).get(v1Encoding).n
		c.require(encoding == plain || encoding == plainDictionary, guard.ErrSyntax)
		c.decompress(body, size, column.codec)
	case typeV1:
		p := pageParser{parser{c, c.decompress(body, size, column.codec)}, v1.get(headerValues).n}
		if column.repetition > 0 {
			p.levels(p.prefixed(), column.repetition, v1.get(v1Repetitions).n)
		}
		if column.definition > 0 {
			p.levels(p.prefixed(), column.definition, v1.get(v1Definitions).n)
		}
		p.values(v1.get(v1Encoding).n)
	case typeV2:
		p := pageParser{parser{c, body}, v2.get(headerValues).n}
		p.levels(p.take(uint64(v2.get(v2Repetitions).n)), column.repetition, rle)
		p.levels(p.take(uint64(v2.get(v2Definitions).n)), column.definition, rle)
		if v2.get(v2IsCompressed).n != typeFalse {
			p.data = c.decompress(p.data, size, column.codec)
		}
		p.values(v2.get(v2Encoding).n)
	}
}

// A pageParser reads a data page whose header says that it has count values.
type pageParser struct {
	parser
	count int64
}

// prefixed returns the bytes behind a length of four bytes.
func (p *pageParser) prefixed() []byte {
	if length := p.take(4); length != nil {
		return p.take(uint64(binary.LittleEndian.Uint32(length)))
	}
	return nil
}

func (p *pageParser) levels(data []byte, highest uint, encoding int64) {
	if highest > 0 && encoding != bitPacked {
		p.runs(data, uint64(bits.Len(highest)))
	}
}

func (p *pageParser) values(encoding int64) {
	if len(p.data) == 0 {
		return
	}
	switch encoding {
	case plainDictionary, rleDictionary:
		p.runs(p.data[1:], uint64(p.data[0]))
	case rle:
		p.runs(p.prefixed(), 1)
	case deltaNumbers, deltaLengths:
		p.deltas()
	case deltaByteArray:
		p.lengths() // of the prefixes, which are copied from the value before
		p.lengths() // of the suffixes
	}
}

// lengths passes over some in the DELTA_BINARY_PACKED encoding, whose sum the library allocates.
func (p *pageParser) lengths() {
	start := p.data
	if p.deltas(); p.err != nil {
		return
	}
	lengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, start)
	p.require(err == nil, guard.ErrSyntax)
	for _, n := range lengths {
		p.spend(int64(n))
	}
}

// runs passes over values of so many bits in the hybrid of run-length encoding and bit packing.
func (p *pageParser) runs(data []byte, width uint64) {
	const padding = 1024 // writers fill up their last group, some to 256 values
	left := uint64(p.count) + padding
	for r := (parser{p.checker, data}); len(r.data) > 0 && p.err == nil; {
		head := r.uint()
		count, size := min(head>>1, 1<<32), (width+7)/8
		if isPacked := head&1 != 0; isPacked {
			count, size = 8*count, width*count
		}
		if count > 0 && p.require(count <= left, guard.ErrLength) {
			left -= count
			r.take(size)
		}
	}
}

// deltas passes over numbers in the DELTA_BINARY_PACKED encoding.
func (p *pageParser) deltas() {
	const largestBlock, widest = 1 << 16, 64
	block, parts, count, _ := p.uint(), p.uint(), p.uint(), p.int()
	p.require(0 < parts && parts <= block && block <= largestBlock, guard.ErrSyntax)
	p.require(count <= uint64(p.count), guard.ErrLength)
	for left := int64(count) - 1; left > 0 && p.err == nil; {
		p.int() // the least delta
		for _, width := range p.take(parts) {
			if left <= 0 || !p.require(width <= widest, guard.ErrSyntax) {
				break
			}
			left -= int64(block / parts)
			// Some writers leave out the padding of the last part, which the library then allocates.
			size := block / parts * uint64(width) / 8
			p.spend(int64(size) - int64(len(p.take(min(size, uint64(len(p.data)))))))
		}
	}
}
