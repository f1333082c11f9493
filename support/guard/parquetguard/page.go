package parquetguard

import (
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/delta"

	"serbench/support/guard"
	"serbench/support/guard/thrift"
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

func (c *checker) page(header thrift.Value, body []byte, column leaf) {
	size := header.Get(pageExpanded).N
	const uuid = 16 // the longest fixed length that the weight of a value covers
	c.spend(max(0, column.length-uuid) * (header.Get(pageV1).Get(headerValues).N + header.Get(pageV2).Get(headerValues).N))
	switch v1, v2 := header.Get(pageV1), header.Get(pageV2); header.Get(pageType).N {
	case typeDictionary:
		encoding := header.Get(pageDictionary).Get(v1Encoding).N
		c.require(encoding == plain || encoding == plainDictionary, guard.ErrSyntax)
		c.decompress(body, size, column.codec)
	case typeV1:
		p := pageParser{c, c.reader(c.decompress(body, size, column.codec)), v1.Get(headerValues).N}
		if column.repetition > 0 {
			p.levels(p.prefixed(), column.repetition, v1.Get(v1Repetitions).N)
		}
		if column.definition > 0 {
			p.levels(p.prefixed(), column.definition, v1.Get(v1Definitions).N)
		}
		p.values(v1.Get(v1Encoding).N)
	case typeV2:
		p := pageParser{c, c.reader(body), v2.Get(headerValues).N}
		p.levels(p.Take(uint64(v2.Get(v2Repetitions).N)), column.repetition, rle)
		p.levels(p.Take(uint64(v2.Get(v2Definitions).N)), column.definition, rle)
		if v2.Get(v2IsCompressed).N != thrift.False {
			p.Data = c.decompress(p.Data, size, column.codec)
		}
		p.values(v2.Get(v2Encoding).N)
	}
}

// A pageParser reads a data page whose header says that it has count values.
type pageParser struct {
	*checker
	*thrift.Reader
	count int64
}

// prefixed returns the bytes behind a length of four bytes.
func (p *pageParser) prefixed() []byte {
	if length := p.Take(4); length != nil {
		return p.Take(uint64(binary.LittleEndian.Uint32(length)))
	}
	return nil
}

func (p *pageParser) levels(data []byte, highest uint, encoding int64) {
	if highest > 0 && encoding != bitPacked {
		p.runs(data, uint64(bits.Len(highest)))
	}
}

func (p *pageParser) values(encoding int64) {
	if len(p.Data) == 0 {
		return
	}
	switch encoding {
	case plainDictionary, rleDictionary:
		p.runs(p.Data[1:], uint64(p.Data[0]))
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
	start := p.Data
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
	for r := p.reader(data); len(r.Data) > 0 && p.err == nil; {
		head := r.Uint()
		count, size := min(head>>1, 1<<32), (width+7)/8
		if isPacked := head&1 != 0; isPacked {
			count, size = 8*count, width*count
		}
		if count > 0 && p.require(count <= left, guard.ErrLength) {
			left -= count
			r.Take(size)
		}
	}
}

// deltas passes over numbers in the DELTA_BINARY_PACKED encoding.
func (p *pageParser) deltas() {
	const largestBlock, widest = 1 << 16, 64
	block, parts, count, _ := p.Uint(), p.Uint(), p.Uint(), p.Int()
	p.require(0 < parts && parts <= block && block <= largestBlock, guard.ErrSyntax)
	p.require(count <= uint64(p.count), guard.ErrLength)
	for left := int64(count) - 1; left > 0 && p.err == nil; {
		p.Int() // the least delta
		for _, width := range p.Take(parts) {
			if left <= 0 || !p.require(width <= widest, guard.ErrSyntax) {
				break
			}
			left -= int64(block / parts)
			// Some writers leave out the padding of the last part, which the library then allocates.
			size := block / parts * uint64(width) / 8
			p.spend(int64(size) - int64(len(p.Take(min(size, uint64(len(p.Data)))))))
		}
	}
}
