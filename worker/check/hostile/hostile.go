// Package hostile makes bytes that are meant to kill a decoder: lengths that lie, nesting
// with no end, and offsets that share their target. It knows no library. The probes
// use it, and so do the tests of exported decoders.
package hostile

import (
	"bytes"
	"encoding/binary"
	"iter"
	"runtime/metrics"
	"slices"
	"strings"
)

// Lengths yields valid with a huge length at each position in turn, or at most positions
// that are spread evenly. The modest claims come first, so that a decoder which believes
// them can be caught before it dies.
func Lengths(valid []byte, most int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, n := range []uint32{1 << 22, 1 << 28} {
			for at := 0; at < len(valid); at += 1 + len(valid)/most {
				for _, claim := range spellings(n) {
					inserted := slices.Concat(valid[:at], claim, valid[at+1:])
					written := slices.Concat(valid[:at], claim, valid[min(at+len(claim), len(valid)):])
					if !yield(inserted) || !yield(written) {
						return
					}
				}
			}
		}
	}
}

// spellings returns a length as the formats write it.
func spellings(n uint32) [][]byte {
	all := [][]byte{
		binary.LittleEndian.AppendUint32(nil, n),
		binary.AppendUvarint(nil, uint64(n)<<1), // plain, or in zigzag
	}
	// The heads of a list, a map and a string in MessagePack and in CBOR, and of gob's number.
	for _, head := range []byte{0xdd, 0xdf, 0xdb, 0x9a, 0xba, 0xfc} {
		all = append(all, binary.BigEndian.AppendUint32([]byte{head}, n))
	}
	return all
}

// Deep returns the bytes of a chain of values so deep. encode gives those of any depth, but
// an encoder may have a limit that its decoder lacks. So where each level just adds the
// same bytes before and after, those are repeated instead.
func Deep(encode func(depth int) ([]byte, error), depth int) ([]byte, error) {
	const short = 3
	base, err := encode(short)
	if err != nil {
		return nil, err
	}
	longer, err := encode(short + 2)
	if err != nil {
		return nil, err
	}
	level := (len(longer) - len(base)) / 2
	for opening := 0; opening <= level; opening++ {
		for i := 0; i+opening <= len(base); i++ {
			for j := i + opening; j+level-opening <= len(base); j++ {
				add := func(levels int) []byte {
					before, after := bytes.Repeat(base[i:i+opening], levels), bytes.Repeat(base[j:j+level-opening], levels)
					return slices.Concat(base[:i], before, base[i:j], after, base[j:])
				}
				if bytes.HasPrefix(longer[i:], base[i:i+opening]) && bytes.HasPrefix(longer, base[:i]) && bytes.Equal(add(2), longer) {
					return add(depth - short), nil
				}
			}
		}
	}
	return encode(depth)
}

// Skipped yields values that nest so deep in a field that no type has, which a decoder skips by
// another path than it decodes. They are in JSON, MessagePack, CBOR and, as groups, Protobuf.
func Skipped(depth int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, f := range [][2]string{{`{"z":`, "["}, {"\x81\xa1z", "\x91"}, {"\xa1\x61z", "\x81"}, {"", "\x7b"}} {
			if !yield([]byte(f[0] + strings.Repeat(f[1], depth))) {
				return
			}
		}
	}
}

// SharedTables returns a FlatBuffer of so many tables, in each of which the first two fields
// are both the next table. It stands for a tree of 2 to that power.
func SharedTables(n int) []byte {
	const forked, empty, first = 4, 12, 16 // where the two vtables and the first table are
	data := []byte{first, 0, 0, 0, 8, 0, 12, 0, 4, 0, 8, 0, 4, 0, 4, 0}
	for range n {
		for _, word := range []int{len(data) - forked, 8, 4} {
			data = binary.LittleEndian.AppendUint32(data, uint32(word))
		}
	}
	return binary.LittleEndian.AppendUint32(data, uint32(len(data)-empty))
}

// Allocated returns about how many bytes f allocates.
func Allocated(f func()) uint64 {
	total := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(total)
	before := total[0].Value.Uint64()
	f()
	metrics.Read(total)
	return total[0].Value.Uint64() - before
}

// Allowance returns the most that decoding size bytes may allocate: some buffers, and a
// fair-sized Go value for every byte.
func Allowance(size int) uint64 { return 32<<20 + 1000*uint64(size) }
