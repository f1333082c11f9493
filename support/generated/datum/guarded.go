package datum

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"

	"github.com/klauspost/compress/zstd"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// This file holds the container files of an exported package, whose input cannot be trusted.

// countKey is where a file's metadata has the number of its records. The format has no end mark, so
// nothing else shows that a file was cut after its header, or between two blocks.
const countKey = "serbench.records"

// A Writer makes a file that [OpenFile] accepts whole, and refuses cut.
type Writer struct {
	*ocf.Writer
	weighed
	allowance int64
}

// CreateFile is [NewFile] for so many records, whose reader will have the given limits.
func CreateFile(w io.Writer, schema *avro.Schema, compression string, count int, records *memory.Place, allowance int64) (*Writer, error) {
	f := &Writer{weighed: weighed{schema: ownNode(schema), records: records, tally: memory.NewTally()}, allowance: allowance}
	var err error
	f.Writer, err = ocf.NewWriter(w, schema, ocf.WithCodec(weighing{codecOf(compression), &f.weighed}), ocf.WithMetadata(map[string][]byte{countKey: []byte(strconv.Itoa(count))}))
	return f, err
}

// Close finishes the file, and returns an error if it is too small for what its records take in memory.
func (f *Writer) Close() error {
	if err := f.Writer.Close(); err != nil {
		return err
	}
	return f.tally.Within(f.size, f.allowance)
}

// weighed is what the blocks so far take in memory, and their size in the file.
type weighed struct {
	schema  *node
	records *memory.Place
	tally   *memory.Tally
	size    int
}

type weighing struct {
	ocf.Codec
	*weighed
}

func (w weighing) Compress(data []byte) ([]byte, error) {
	weighBlock(w.schema, data, w.records, &w.tally.Budget)
	block, err := w.Codec.Compress(data)
	w.size += len(block)
	return block, err
}

func weighBlock(schema *node, data []byte, records *memory.Place, b *memory.Budget) scanner {
	s := scanner{data: data, budget: b}
	b.Spend(len(data), memory.Growth)
	s.sequence(schema, records)
	return s
}

// A File is a reader that knows how many records to expect.
type File struct {
	*ocf.Reader
	lacking int
}

// Decode reads the next record, or returns [io.EOF] after the last.
func (f *File) Decode(v any) error {
	err := f.Reader.Decode(v)
	if errors.Is(err, io.EOF) && f.lacking > 0 {
		return io.ErrUnexpectedEOF
	}
	f.lacking--
	return err
}

// weightless matches, in a canonical schema, the types that take no bytes.
var weightless = regexp.MustCompile(`"fields":\[\]|"type":"null"|"size":0`)

// OpenFile returns a reader for a container file that can't be trusted. Such a file brings
// its own schema, and a few lines of one can describe billions of values in no bytes.
func OpenFile(r io.Reader, own *avro.Schema, records *memory.Place, allowance int64) (*File, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	all := &blocks{left: int64(guard.Expanded(len(data))), records: records, budget: memory.NewBudget(len(data), allowance)}
	options := []ocf.ReaderOpt{ocf.WithMaxBlockBytes(int64(len(data))), ocf.WithMaxDecompressedBlockBytes(all.left)}
	for _, c := range []ocf.Codec{uncompressed{}, new(deflate), ocf.SnappyCodec(), zstandard(zstd.SpeedDefault)} {
		options = append(options, ocf.WithCodec(checked{c, all}))
	}
	in, err := ocf.NewReader(bytes.NewReader(data), options...)
	if err != nil {
		return nil, err
	}
	// The header and every block end with the same marker.
	const markerSize = 16
	marker := data[len(data)-markerSize:]
	if end := bytes.Index(data, marker) + markerSize; end == len(data) && !isHeader(data) {
		return nil, errors.Join(io.ErrUnexpectedEOF, in.Close())
	}
	if schema := in.Schema().Canonical(); weightless.Match(schema) && !bytes.Equal(schema, own.Canonical()) {
		return nil, errors.Join(errors.New("the file has another schema, with values that take no bytes"), in.Close())
	}
	all.schema = compile(in.Schema())
	count, _ := strconv.Atoi(string(in.Metadata()[countKey])) // another writer gives none
	return &File{in, count}, nil
}

// isHeader reports whether data, which starts with a header, ends there too.
func isHeader(data []byte) bool {
	_, err := ocf.NewReader(bytes.NewReader(data[:len(data)-1]))
	return err != nil
}

// blocks is what all of a file's blocks may expand to, and take in memory.
type blocks struct {
	left    int64
	schema  *node
	records *memory.Place
	budget  *memory.Budget
}

// checked hands the library only the blocks that are within those limits.
type checked struct {
	ocf.Codec
	*blocks
}

func (c checked) DecompressBounded(block []byte, limit int64) (data []byte, err error) {
	if bounded, ok := c.Codec.(ocf.BoundedDecompressor); ok {
		data, err = bounded.DecompressBounded(block, limit)
	} else {
		data, err = c.Decompress(block)
	}
	if c.left -= int64(len(data)); err != nil || c.left < 0 {
		return nil, cmp.Or(err, guard.ErrExpansion)
	}
	if s := weighBlock(c.schema, data, c.records, c.budget); s.err != nil || !s.hasBlocks {
		return data, s.err
	}
	return tidy(c.schema, data)
}
