package parquetguard

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"serbench/support/guard"
)

// The numbers of the compression codecs, from parquet.thrift.
const (
	codecNone, codecSnappy, codecGzip = 0, 1, 2
	codecBrotli, codecZstd, codecLZ4  = 4, 6, 7
)

var errCodec = errors.New("a column is compressed with LZO, the deprecated LZ4 framing, or more than one codec")

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid
	return d
})

// A decompressor keeps its buffer and its readers from one page to the next.
type decompressor struct {
	buf    []byte
	gzip   gzip.Reader
	brotli *brotli.Reader
}

// decompress returns a page's content, which lasts until the next call. It must fit the size in the
// page's header, which the library takes only as a hint.
func (c *checker) decompress(data []byte, size, codec int64) []byte {
	if c.err != nil || codec == codecNone || len(data) == 0 {
		return data
	}
	d := &c.decompressor
	d.buf = slices.Grow(d.buf[:0], int(size)+1)
	content, err := d.into(d.buf[:size+1:size+1], data, codec)
	if !c.require(!errors.Is(err, errCodec), errCodec) || !c.require(err == nil && int64(len(content)) <= size, guard.ErrLength) {
		return nil
	}
	return content
}

func (d *decompressor) into(buf, data []byte, codec int64) ([]byte, error) {
	switch codec {
	case codecSnappy:
		if n, err := snappy.DecodedLen(data); err != nil || n > len(buf) {
			return nil, guard.ErrLength
		}
		return snappy.Decode(buf, data)
	case codecZstd:
		return zstdDecoder().DecodeAll(data, buf[:0])
	case codecLZ4:
		n, err := lz4.UncompressBlock(data, buf)
		return buf[:n], err
	case codecGzip:
		if err := d.gzip.Reset(bytes.NewReader(data)); err != nil {
			return nil, err
		}
		return fill(buf, &d.gzip)
	case codecBrotli:
		if d.brotli == nil {
			d.brotli = brotli.NewReader(nil)
		}
		if err := d.brotli.Reset(bytes.NewReader(data)); err != nil {
			return nil, err
		}
		return fill(buf, d.brotli)
	}
	return nil, errCodec
}

// fill reads until r ends or buf is full.
func fill(buf []byte, r io.Reader) ([]byte, error) {
	n, err := io.ReadFull(r, buf)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // the library reports a stream that is cut
	}
	return buf[:n], err
}
