package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"serbench/support/compress"
	"serbench/support/compress/brotli"
	"serbench/support/compress/gzip"
	"serbench/support/compress/lz4"
	"serbench/support/compress/s2"
	"serbench/support/compress/xz"
	"serbench/support/compress/zstd"
	"serbench/support/guard"
)

func TestABombIsRefusedButUniformDataIsKept(t *testing.T) {
	if testing.Short() {
		t.Skip("compresses 40 MB")
	}
	zeros := make([]byte, 40<<20)
	for name, create := range map[string]func() compress.Compressor{
		"zstd": zstd.New, "s2": s2.New, "snappy": s2.Snappy, "lz4": lz4.New, "gzip": gzip.New, "brotli": brotli.New, "xz": xz.New,
	} {
		p := New(create)
		for _, way := range []struct {
			unbounded    func(buf, data []byte) ([]byte, error)
			pack, unpack func([]byte) ([]byte, error)
		}{{create().Packer(), anySize(p.Pack), p.Unpack}, {create().StreamPacker(), anySize(p.PackStream), p.UnpackStream}} {
			bomb, err := way.unbounded(nil, zeros)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := way.unpack(bomb); errors.Is(err, guard.ErrExpansion) != (len(zeros) > guard.Expanded(len(bomb))) {
				t.Errorf("%s: %d bytes give %v", name, len(bomb), err)
			}
			packed, err := way.pack(zeros)
			if err != nil {
				t.Fatal(err)
			}
			if back, err := way.unpack(packed); err != nil || !bytes.Equal(back, zeros) {
				t.Errorf("%s: its own %d bytes give %d: %v", name, len(packed), len(back), err)
			}
		}
	}
}

func anySize(pack func([]byte, Fits) ([]byte, error)) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) { return pack(data, func(int) error { return nil }) }
}

// A zstd stream does not tell its size, so its reader has to find that out by trying.
func TestAZstdStreamOfAnySizeIsRead(t *testing.T) {
	var text []byte
	for i := 0; len(text) < 6<<20; i++ {
		text = fmt.Appendf(text, `{"id":%d,"note":"the same in every record"}`+"\n", i/1000)
	}
	p := New(zstd.New)
	for size := 1<<20 - 200_000; size < len(text); size += 299_993 {
		packed, err := anySize(p.PackStream)(text[:size])
		if err != nil {
			t.Fatal(err)
		}
		if back, err := p.UnpackStream(packed); err != nil || !bytes.Equal(back, text[:size]) {
			t.Errorf("%d bytes come back as %d: %v", size, len(back), err)
		}
		if _, err := p.UnpackStream(packed[:len(packed)-5]); err == nil {
			t.Errorf("%d bytes are read though they are cut", size)
		}
	}
}
