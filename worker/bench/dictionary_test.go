package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"serbench/support/compress"
	"serbench/worker/codec"
)

func TestNoRecordIsMeasuredWithADictionaryThatHasSeenIt(t *testing.T) {
	var records []string
	for i := range 140 {
		records = append(records, fmt.Sprintf("<%d>", i/14)) // each run's own, and common in it
	}
	c := codec.Codec[string]{Marshal: func(v *string) ([]byte, error) { return []byte(*v), nil }}
	z := compress.Compressor{Train: func(samples [][]byte) ([]byte, error) { return slices.Concat(samples...), nil }}
	parts, dictionaries, err := trained(c, z, records)
	if err != nil || len(parts[0].originals)+len(parts[1].originals) != len(records) {
		t.Fatalf("got %v, %v", parts, err)
	}
	for n, p := range parts {
		for _, record := range p.originals {
			if strings.Contains(string(dictionaries[n]), record) || !strings.Contains(string(dictionaries[1-n]), record) || !slices.Contains(fold(records, n), record) {
				t.Errorf("%s is in the wrong fold", record)
			}
		}
	}
	if _, _, err := trained(c, z, records[:99]); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("99 records give %v", err)
	}
}
