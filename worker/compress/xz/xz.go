// Package xz adapts ulikunitz/xz. It has no encoder or decoder to reuse.
package xz

import (
	"bytes"
	"errors"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"serbench/worker/compress"
)

// New returns the compressor.
func New() compress.Compressor {
	return compress.Compressor{
		Writer: func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
		// The reader takes the larger of this size and the one that the data asks for.
		Reader: func(r io.Reader) (io.Reader, error) { return xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(r) },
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
