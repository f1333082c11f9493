// Package xz adapts ulikunitz/xz. It has no encoder or decoder to reuse.
package xz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"serbench/support/compress"
)

// New returns the compressor.
func New() compress.Compressor {
	return compress.Compressor{
		Writer: func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
		// The reader takes the larger of this size and the one that the data asks for.
		Reader: func(r io.Reader) (io.Reader, error) { return xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(r) },
		Check:  check,
		Pack: func(buf, data []byte) ([]byte, error) {
			// The default dictionary is 8 MiB, which a small value has no use for.
			out := bytes.NewBuffer(buf)
			w, err := xz.WriterConfig{DictCap: min(max(len(data), lzma.MinDictCap), 8<<20)}.NewWriter(out)
			if err != nil {
				return nil, err
			}
			_, err = w.Write(data)
			err = errors.Join(err, w.Close())
			return out.Bytes(), err
		},
	}
}

func check(data []byte) error {
	// The reader takes a cut at the start of a block for the end of the stream.
	if !bytes.HasSuffix(bytes.TrimRight(data, "\x00"), []byte("YZ")) {
		return io.ErrUnexpectedEOF
	}
	return checkDictionaries(data)
}

// checkDictionaries refuses a block that asks for a dictionary of more than 64 MiB, which the
// reader would allocate at once. A block's header is aligned, and is known by its checksum.
func checkDictionaries(data []byte) error {
	const largest = 28 // the code of that size
	for at := 0; at+4 <= len(data); at += 4 {
		size, flags := 4*int(data[at]), data[at+1]
		if size == 0 || flags&0x3f != 0 || at+size+4 > len(data) {
			continue
		}
		header := data[at : at+size]
		if crc32.ChecksumIEEE(header) != binary.LittleEndian.Uint32(data[at+size:]) {
			continue
		}
		// After its two optional sizes come the filter's ID, the number 1, and the code.
		rest := header[2:]
		for range bits.OnesCount8(flags) + 1 {
			_, n := binary.Uvarint(rest)
			rest = rest[max(n, 0):]
		}
		if len(rest) > 1 && rest[1] > largest {
			return errors.New("xz: a block asks for too large a dictionary")
		}
	}
	return nil
}
