package e2e

import (
	"slices"
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

const ownCodecs = `
-- go.mod --
module example.com/own

go 1.26
-- order/order.go --
package order

import "strings"

type Order struct {
	ID   string ´json:"id"´
	Note string ´json:"note"´
}

type Stored struct {
	A, B, C string
	balance byte
}

type stored struct{}

var StoredCodec stored

func (stored) Marshal(s *Stored) []byte { return append([]byte{s.balance}, s.A+"|"+s.B+"|"+s.C...) }

func (stored) Unmarshal(data []byte, s *Stored) error {
	parts := strings.Split(string(data[1:]), "|")
	*s = Stored{parts[0], parts[1], parts[2], data[0]}
	return nil
}

func (o Order) MarshalBinary() ([]byte, error) { return []byte(o.ID + "\x00" + o.Note), nil }

func (o *Order) UnmarshalBinary(data []byte) error {
	o.ID, o.Note, _ = strings.Cut(string(data), "\x00")
	return nil
}
-- orders.jsonl --
{"id":"a","note":"first"}
{"id":"bb","note":"second"}
-- internal/wire/wire.go --
package wire

import (
	"encoding/json"
	"strings"
	"unsafe"

	"example.com/own/order"
)

func Marshal(o order.Order) ([]byte, error) { return o.MarshalBinary() }

func Unmarshal(data []byte) (o order.Order, err error) { return o, o.UnmarshalBinary(data) }

type codec struct{ Unmarshal func(data []byte, o *order.Order) error }

func (codec) Marshal(o *order.Order) []byte { return []byte(o.ID + "|" + o.Note) }

var (
	Drops  = codec{func(data []byte, o *order.Order) error { o.ID, _, _ = strings.Cut(string(data), "|"); return nil }}
	Panics = codec{func([]byte, *order.Order) error { panic("boom") }}
	keeps  = codec{func(data []byte, o *order.Order) error {
		o.ID, o.Note, _ = strings.Cut(unsafe.String(&data[0], len(data)), "|")
		return nil
	}}
	Misfit = struct{ Marshal func(int) string }{}
)

type indented struct{}

var Indented indented

func (indented) Marshal(v any) ([]byte, error) { return json.MarshalIndent(v, "", " ") }

func (indented) Unmarshal(data []byte, v any, _ ...bool) error { return json.Unmarshal(data, v) }
`

func wantNote(t *testing.T, d *result.Document, text string) {
	t.Helper()
	if !slices.ContainsFunc(d.Notes, func(note string) bool { return strings.Contains(note, text) }) {
		t.Errorf("no note has %q: %q", text, d.Notes)
	}
}

func TestOwnCodecsAreRowsLikeAnyOther(t *testing.T) {
	dir := enter(t, ownCodecs)
	defer unchanged(t, dir)()
	d := call{}.document(t, "./order.Order", "-data=orders.jsonl", "-baseline=ours", "-mode=message,batch,file", "-compress=none,zstd", "-iterations=1", "-output", t.TempDir(),
		"-codecs=json,binary,ours=./internal/wire,./internal/wire.Drops,./internal/wire.Panics,./internal/wire.keeps,./internal/wire.Indented,encoding/xml")
	for _, codec := range []string{"ours", "binary", "keeps", "indented", "xml"} {
		wantStatus(t, d, codec, result.Exact, "")
	}
	wantStatus(t, d, "drops", result.Lossy, "Note dropped")
	wantStatus(t, d, "panics", result.Failed, "panic: boom")
	if r := row(t, d, "keeps", bench.Message); !r.InputCopied || r.Switch.Verdict != result.OtherFormat {
		t.Errorf("keeps is %+v", r)
	}
	for mode, want := range map[unit.Mode]int64{bench.Message: 7 + 9, bench.Batch: 8 + 10, bench.File: 8 + 10} {
		if r := row(t, d, "ours", mode); r.TotalBytes != want || r.Encoding().Ratio.Median != 1 {
			t.Errorf("in %s: %+v", mode, r)
		}
	}
	if got := row(t, d, "binary", bench.Message).Switch.Verdict; got != result.Identical {
		t.Errorf("the same bytes under another name are %s", got)
	}
	wantNote(t, d, "length prefix: binary, ours, drops, panics, keeps, xml.")
	for _, p := range d.Probes {
		// Deep nesting, once indented, would take gigabytes.
		runs := p.Codec.Library == "json" || p.Codec.Library == "indented" && p.Probe != "hostile_nesting"
		if (p.Verdict == result.NotRun) == runs && p.Codec.Library != "xml" {
			t.Errorf("%+v", p)
		}
	}
	if p, _ := d.Probe(unit.ParseCodec("xml"), unit.FalseLengths); p.Verdict != result.NotRun {
		t.Errorf("xml, which has no maps, gets %+v", p)
	}
}

func TestAnOwnCodecOnASample(t *testing.T) {
	enter(t, ownCodecs)
	d := call{}.document(t, "check", "orders.jsonl", "-codecs=./internal/wire.Indented")
	if r := row(t, d, "indented", bench.Message); r.Status != result.Exact || r.Switch.Verdict != result.Compatible || d.Codec(r.Codec).Format != "JSON" {
		t.Errorf("%+v", r)
	}
	for want, args := range map[string][]string{
		"name that as the INPUT":                             {"orders.jsonl", "-codecs=./internal/wire"},
		"has a Marshal that is a func(int) string; it needs": {"./order.Order", "-codecs=./internal/wire.Misfit"},
		"fmt has no Marshal":                                 {"colors", "-codecs=ours=fmt"},
		`did you mean "Drops"`:                               {"./order.Order", "-codecs=./internal/wire.Drop"},
		"codec absent: cannot load":                          {"./order.Order", "-codecs=./absent"},
		"there is a codec called json already":               {"./order.Order", "-codecs=encoding/json"},
	} {
		if out := (call{}).run(t, append([]string{"check"}, args...)...); out.status != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("%q: %+v, want exit 2 and %s", args, out, want)
		}
	}
}

func TestWhatOnlyAnOwnCodecStoresIsLostByTheOthers(t *testing.T) {
	enter(t, ownCodecs)
	d := call{}.document(t, "check", "./order.Stored", "-codecs=json", "-baseline=ours=./order.StoredCodec")
	wantStatus(t, d, "json", result.Lossy, "balance left-out")
}
