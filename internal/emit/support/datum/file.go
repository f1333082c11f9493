package datum

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"serbench/worker/guard"
)

// NewFile starts a container file. compression is none, snappy, gzip for deflate, or zstd with
// or without a level.
func NewFile(w io.Writer, schema *avro.Schema, compression string) (*ocf.Writer, error) {
	switch compression {
	case "none":
		return ocf.NewWriter(w, schema)
	case "snappy":
		return ocf.NewWriter(w, schema, ocf.WithCodec(ocf.SnappyCodec()))
	case "gzip":
		return ocf.NewWriter(w, schema, ocf.WithCodec(new(deflate)))
	}
	_, level := zstd.EncoderLevelFromString(strings.TrimPrefix(compression, "zstd-")) // the default, if there is none
	return ocf.NewWriter(w, schema, ocf.WithCodec(modest{zstandard(level)}))
}

func zstandard(level zstd.EncoderLevel) ocf.Codec {
	return ocf.MustZstdCodec([]zstd.EOption{zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1)}, []zstd.DOption{zstd.WithDecoderConcurrency(1)})
}

// ReadFile returns a reader for a container file that is trusted.
func ReadFile(r io.Reader) (*ocf.Reader, error) {
	return ocf.NewReader(r, ocf.WithCodec(new(deflate)), ocf.WithCodec(zstandard(zstd.SpeedDefault)))
}

// weightless matches, in a canonical schema, the types that take no bytes.
var weightless = regexp.MustCompile(`"fields":\[\]|"type":"null"|"size":0`)

// OpenFile returns a reader for a container file that can't be trusted. Such a file brings
// its own schema, and a few lines of one can describe billions of values in no bytes.
func OpenFile(r io.Reader, own *avro.Schema) (*ocf.Reader, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	limit := int64(guard.Expanded(len(data)))
	in, err := ocf.NewReader(bytes.NewReader(data), ocf.WithMaxBlockBytes(int64(len(data))), ocf.WithMaxDecompressedBlockBytes(limit),
		ocf.WithCodec(new(deflate)), ocf.WithCodec(&budgeted{zstandard(zstd.SpeedDefault), limit}))
	if err != nil {
		return nil, err
	}
	if schema := in.Schema().Canonical(); weightless.Match(schema) && !bytes.Equal(schema, own.Canonical()) {
		return nil, errors.Join(errors.New("the file has another schema, with values that take no bytes"), in.Close())
	}
	return in, nil
}

// budgeted limits what all of a file's blocks expand to. Only zstd can go past [guard.Expanded].
type budgeted struct {
	ocf.Codec
	left int64
}

func (b *budgeted) DecompressBounded(block []byte, limit int64) ([]byte, error) {
	data, err := b.Codec.(ocf.BoundedDecompressor).DecompressBounded(block, limit)
	if b.left -= int64(len(data)); b.left < 0 {
		return nil, guard.ErrExpansion
	}
	return data, err
}

// modest pads a very uniform block with a frame that zstd skips, so that [budgeted] takes it.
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
