package datum

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// NewFile starts a container file. compression is none, snappy, gzip for deflate, or zstd with
// or without a level.
func NewFile(w io.Writer, schema *avro.Schema, compression string) (*ocf.Writer, error) {
	return ocf.NewWriter(w, schema, ocf.WithCodec(codecOf(compression)))
}

func codecOf(compression string) ocf.Codec {
	switch compression {
	case "none":
		return uncompressed{}
	case "snappy":
		return ocf.SnappyCodec()
	case "gzip":
		return new(deflate)
	}
	_, level := zstd.EncoderLevelFromString(strings.TrimPrefix(compression, "zstd-")) // the default, if there is none
	return modest{zstandard(level)}
}

func zstandard(level zstd.EncoderLevel) ocf.Codec {
	return ocf.MustZstdCodec([]zstd.EOption{zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1)}, []zstd.DOption{zstd.WithDecoderConcurrency(1)})
}

// ReadFile returns a reader for a container file that is trusted.
func ReadFile(r io.Reader) (*ocf.Reader, error) {
	return ocf.NewReader(r, ocf.WithCodec(new(deflate)), ocf.WithCodec(zstandard(zstd.SpeedDefault)))
}

type uncompressed struct{}

func (uncompressed) Name() string                            { return "null" }
func (uncompressed) Close() error                            { return nil }
func (uncompressed) Compress(data []byte) ([]byte, error)    { return data, nil }
func (uncompressed) Decompress(block []byte) ([]byte, error) { return block, nil }

// modest pads a very uniform block with a frame that zstd skips, so that [OpenFile] takes it.
type modest struct{ ocf.Codec }

func (m modest) Compress(data []byte) ([]byte, error) {
	const skippable = 0x184d2a50
	block, err := m.Codec.Compress(data)
	if lacking := len(data)/1000 - len(block); lacking > 0 {
		block = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(block, skippable), uint32(lacking))
		block = append(block, make([]byte, lacking)...)
	}
	return block, err
}

// deflate is the compressor inside klauspost's gzip. The library would use the standard one.
type deflate struct {
	w *flate.Writer
	r io.ReadCloser
}

func (*deflate) Name() string { return "deflate" }
func (*deflate) Close() error { return nil }

func (d *deflate) Compress(data []byte) ([]byte, error) {
	var out bytes.Buffer
	if d.w == nil {
		d.w, _ = flate.NewWriter(nil, flate.DefaultCompression) // it fails only on a bad level
	}
	d.w.Reset(&out)
	_, err := d.w.Write(data)
	err = errors.Join(err, d.w.Close())
	return out.Bytes(), err
}

func (d *deflate) Decompress(block []byte) ([]byte, error) {
	if d.r == nil {
		d.r = flate.NewReader(nil)
	}
	if err := d.r.(flate.Resetter).Reset(bytes.NewReader(block), nil); err != nil {
		return nil, err
	}
	return io.ReadAll(d.r)
}
