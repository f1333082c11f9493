package records

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"serbench/worker/protocol"
)

func load[T any](t *testing.T, inferred bool, record string) (Loaded[T], error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "records")
	if err := os.WriteFile(path, Line("a.json:7", []byte(record)), 0o600); err != nil {
		t.Fatal(err)
	}
	return FromJSON[T](inferred).Load(protocol.Input{Path: path, Count: 10})
}

func TestFitsFloat(t *testing.T) {
	for number, want := range map[string]bool{
		"0": true, "-0.0": true, "0.1": true, "1e300": true, "5e-324": true, "9007199254740992": true,
		"0.30000000000000004": true, "-65.613616999999977": true, "1.500000000000000000000": true,
		"9007199254740993": false, "18446744073709551616": false, "1e400": false, "1e-400": false, "0.12345678901234567890123": false,
	} {
		if FitsFloat(number) != want {
			t.Errorf("FitsFloat(%s) = %t", number, !want)
		}
	}
}

func TestNumbersInAnyAreNotRounded(t *testing.T) {
	loaded, err := load[struct{ V map[string]any }](t, true, `{"V":{"k":[1,9007199254740993,18446744073709551615,1e999]}}`)
	if err != nil {
		t.Fatal(err)
	}
	want := []any{1.0, int64(9007199254740993), uint64(18446744073709551615), json.Number("1e999")}
	if diff := cmp.Diff(want, loaded.Records[0].V["k"]); diff != "" {
		t.Error(diff)
	}
	if _, err := loaded.Audit(); err != nil {
		t.Error(err)
	}
}

func TestAuditCatchesAWrongInference(t *testing.T) {
	for _, record := range []string{`{"F":9007199254740993}`, `{"F":1,"lost":true}`} {
		loaded, err := load[struct{ F float64 }](t, true, record)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := loaded.Audit(); err == nil || !strings.HasPrefix(err.Error(), "a.json:7: ") {
			t.Errorf("%s: got %v", record, err)
		}
	}
}

func TestUnknownKeysAreNamed(t *testing.T) {
	type Base struct{ ID int }
	type order struct {
		Base
		Lines []struct{ SKU string } `json:"lines"`
		Extra map[string]int
	}
	loaded, err := load[order](t, false, `{"id":1,"lines":[{"sku":"a","colour":null}],"extra":{"free":1},"coupon":""}`)
	if err != nil {
		t.Fatal(err)
	}
	if notes, _ := loaded.Audit(); len(notes) != 1 || !strings.HasSuffix(notes[0], `: "coupon", "lines[].colour".`) {
		t.Errorf("got %q", notes)
	}
	if loaded, _ = load[order](t, false, `{"data":[]}`); loaded.Audit != nil {
		if _, err := loaded.Audit(); err == nil {
			t.Error("a file with none of the type's keys was accepted")
		}
	}
}

func TestSampling(t *testing.T) {
	source := FromFunc("f", func(protocol.Input) ([]int, error) { return []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, nil })
	a, _ := source.Load(protocol.Input{Count: 4, Seed: 1})
	b, _ := source.Load(protocol.Input{Count: 4, Seed: 1})
	if len(a.Records) != 4 || !slices.IsSorted(a.Records) || !slices.Equal(a.Records, b.Records) {
		t.Errorf("got %v and %v", a.Records, b.Records)
	}
}
