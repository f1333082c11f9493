package roundtrip

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/protocol"
)

func TestContract(t *testing.T) {
	encode := func(v *[]string) ([]byte, error) { return []byte((*v)[0]), nil }
	decode := func(data []byte, v *[]string) error { *v = []string{string(data)}; return nil }
	shared := make([]byte, 3)
	for name, c := range map[string]struct {
		codec.Codec[[]string]
		err           string
		lossy, copied bool
	}{
		"sound": {Codec: codec.Codec[[]string]{Marshal: encode, Unmarshal: decode}},
		"panics": {err: "decode record 1: panic: boom", Codec: codec.Codec[[]string]{
			Marshal: encode, Unmarshal: func([]byte, *[]string) error { panic("boom") },
		}},
		"errs": {err: "encode record 1: no", Codec: codec.Codec[[]string]{
			Marshal: func(*[]string) ([]byte, error) { return nil, errors.New("no") },
		}},
		"aliases its input": {copied: true, Codec: codec.Codec[[]string]{
			Marshal:   encode,
			Unmarshal: func(data []byte, v *[]string) error { *v = []string{unsafe.String(&data[0], len(data))}; return nil },
		}},
		"overwrites its input": {copied: true, Codec: codec.Codec[[]string]{
			Marshal:   encode,
			Unmarshal: func(data []byte, v *[]string) error { defer clear(data); return decode(data, v) },
		}},
		"keeps its output": {lossy: true, Codec: codec.Codec[[]string]{
			Marshal:   func(v *[]string) ([]byte, error) { return append(shared[:0], (*v)[0]...), nil },
			Unmarshal: decode,
		}},
		"changes the value to match": {lossy: true, Codec: codec.Codec[[]string]{
			Marshal:   func(v *[]string) ([]byte, error) { (*v)[0] = "new"; return encode(v) },
			Unmarshal: decode,
		}},
	} {
		v, err := Judge(differ.Comparer{}, func(cmp *differ.Comparer, copying bool) error {
			_, err := Run(c.CopyingIf(copying), [][]string{{"one"}, {"two"}}, func(was, got *[]string) { differ.Compare(cmp, was, got) })
			return err
		})
		if err != nil {
			v = Failure(err)
		}
		if v.Err != c.err || v.NeedsCopy != c.copied || (len(v.Findings) > 0) != c.lossy {
			t.Errorf("a codec that %s: got %+v", name, v)
		}
	}
}

func TestMissingRecordsAreNoticed(t *testing.T) {
	var c differ.Comparer
	differ.Slices(&c, &[]int{1, 2, 3}, &[]int{1, 2})
	if got := c.Changes(); len(got) != 1 || !got[0].Lossy || got[0].Was != "3" || got[0].Got != "2" {
		t.Errorf("got %+v", got)
	}
}

func TestAccessIsChecked(t *testing.T) {
	records := []struct{ ID int }{{1}, {2}}
	for want, ids := range map[string][]int64{"<nil>": {1, 2}, "access to ID: read 3 for 2": {1, 3}, "access to ID: 1 values for 2 records": {1}} {
		err := Access(protocol.Verdict{}, func() (reflect.Value, error) { return reflect.ValueOf(ids), nil }, records, []string{"ID"})
		if got := strings.NewReplacer("int64(", "", "int(", "", ")", "").Replace(fmt.Sprint(err)); got != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
