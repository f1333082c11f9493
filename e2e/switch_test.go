package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

const helpdesk = `
-- go.mod --
module example.com/helpdesk

go 1.26
-- types.go --
package helpdesk

import (
	"encoding/json"
	"time"
)

type Case struct {
	Number   int       ´json:"number"´
	Subject  string    ´json:"SUBJECT"´
	Score    float64   ´json:"score"´
	Resolved time.Time ´json:"resolved,omitzero"´
	Agents   []*Agent  ´json:"agents"´
	Extra    any       ´json:"extra"´
}

type Agent struct {
	Name     string ´json:"name"´
	Password string ´json:"-"´
}

func Cases() []Case {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	return []Case{{Number: 1, Subject: "<b>\x1b[1m"}, {Number: 2, Resolved: at}}
}

func WithTimeInAny() Case { return Case{Extra: map[string]any{"at": []any{time.Unix(1, 0).UTC()}}} }

type Packed struct {
	Code  string ´json:"code"´
	Level int    ´json:"level" bson:"-"´
}

func (p Packed) MarshalBinary() ([]byte, error) {
	data, err := json.Marshal(p)
	return append([]byte{1}, data...), err
}

func (p *Packed) UnmarshalBinary(data []byte) error { return json.Unmarshal(data[1:], p) }
-- cases.jsonl --
{"number":1,"subject":"in lower case","resolved":"2026-01-02T03:04:05Z","agents":[]}
`

func checkCases(t *testing.T, data string, flags ...string) *result.Document {
	t.Helper()
	return call{}.document(t, append([]string{"check", ".Case", "-data", data, "-mode=message"}, flags...)...)
}

// wantSwitch checks a row's verdict, and that some difference has each of the descriptions.
func wantSwitch(t *testing.T, d *result.Document, codec string, verdict result.SwitchVerdict, differences ...string) {
	t.Helper()
	s := row(t, d, codec, bench.Message).Switch
	var got string
	for _, d := range s.Differences {
		got += fmt.Sprintln(d.Effect, d.Step, d.Path, d.Kind, d.Input)
	}
	if s.Verdict != verdict || slices.ContainsFunc(differences, func(want string) bool { return !strings.Contains(got, want) }) {
		t.Errorf("%s is %s, want %s with %q:\n%s", codec, s.Verdict, verdict, differences, got)
	}
}

func TestSwitchingFromJSON(t *testing.T) {
	slow(t, "this checks every JSON codec on every edge case")
	enter(t, helpdesk)
	d := checkCases(t, ".Cases", "-codecs=all")
	wantSwitch(t, d, "json", result.Identical)
	wantSwitch(t, d, "gojson", result.Identical)
	wantSwitch(t, d, "sonic", result.Compatible, "silent writes Subject value invalid UTF-8")
	wantSwitch(t, d, "sonic:compat", result.Identical)
	wantSwitch(t, d, "jsonv2", result.Differs, "silent writes Agents type", "a key in another case", "refusal reads Number error a repeated key")
	wantSwitch(t, d, "jsonv2:compat", result.Identical)
	wantSwitch(t, d, "cbor", result.OtherFormat)
	for _, codec := range []string{"segmentio", "jsoniter"} {
		wantSwitch(t, d, codec, result.Differs, "silent writes Resolved added-key")
	}
	wantSwitch(t, d, "fastjson", result.Identical)
	wantSwitch(t, d, "gojay", result.Compatible)

	var exposing []string
	for _, r := range d.Rows {
		if slices.Equal(r.Exposes, []string{"Agents[].Password"}) {
			exposing = append(exposing, r.Name())
		} else if len(r.Exposes) > 0 || r.InvalidText != "" || r.Unchecked != "" {
			t.Errorf("got %+v", r)
		}
		ours := r.Codec.Library == "fastjson" || r.Codec.Library == "gojay"
		for _, d := range r.Switch.Differences {
			strict := d.Input == "trailing bytes" || ours && slices.Contains([]string{"a key in another case", "null", "NaN or infinity", "invalid UTF-8"}, d.Input)
			if strict && (ours || r.Codec.Variant == unit.Safe) || ours && d.Effect == finding.Lenient && d.Input == "a number that may not fit" && d.Path == "Number" {
				t.Errorf("%s: %+v", r.Codec, d)
			}
		}
	}
	for _, codec := range []string{"gob", "msgpack", "shamaton", "bson"} {
		if !slices.Contains(exposing, codec) || slices.Contains(exposing, codec+":compat") {
			t.Errorf("the password is exposed by %q", exposing)
		}
	}
	if r := row(t, d, "msgp", bench.Message); !strings.HasPrefix(r.NotPortable, "Resolved: ") || r.GoNames == "" {
		t.Errorf("msgp is %+v", r)
	}

	d = checkCases(t, ".WithTimeInAny", "-codecs=msgp,msgp:safe")
	if safe := row(t, d, "msgp:safe", bench.Message); safe.NotPortable != "" || safe.Status == result.Lossy {
		t.Errorf("msgp:safe is %+v", safe)
	}

	d = checkCases(t, "cases.jsonl", "-codecs=easyjson,jsonv2,fastjson")
	wantSwitch(t, d, "easyjson", result.Differs, "silent reads-sample Subject dropped")
	wantSwitch(t, d, "jsonv2", result.Differs, "silent reads-sample Subject dropped")
	wantSwitch(t, d, "fastjson", result.Identical)
	if len(d.Rows) != 3 {
		t.Errorf("the default baseline got a row: %+v", d.Rows)
	}
}

func TestSwitchingWithinOtherFormats(t *testing.T) {
	enter(t, helpdesk)
	d := checkCases(t, ".Cases", "-baseline=msgpack", "-codecs=json,msgp,msgpack:compat")
	wantSwitch(t, d, "msgpack", result.Identical)
	wantSwitch(t, d, "json", result.OtherFormat)
	wantSwitch(t, d, "msgp", result.Differs, "silent writes Resolved type", "refusal baseline-reads")
	wantSwitch(t, d, "msgpack:compat", result.Differs, "silent writes Number renamed-key", "silent reads Number dropped")
	wantStatus(t, d, "json", result.Lossy, "Agents[].Password left-out")

	d = checkCases(t, ".Cases", "-baseline=protobuf+zstd", "-codecs=vtproto", "-compress=zstd")
	if s := row(t, d, "vtproto", bench.Message).Switch; s.Verdict.Rank() > result.Compatible.Rank() {
		t.Errorf("vtproto is %s", s.Verdict)
	} else {
		wantSwitch(t, d, "vtproto", s.Verdict, "refusal baseline-reads Subject error invalid UTF-8")
	}
}

func TestAdviceOnATypeThatPacksItself(t *testing.T) {
	enter(t, helpdesk)
	d := call{}.document(t, ".Packed", "-count=20", "-mode=message", "-iterations=1", "-codecs=cbor,bson,avro,json", "-require=cross-language")
	wantStatus(t, d, "bson", result.Lossy, "Level left-out")
	if got := row(t, d, "cbor", bench.Message).NotPortable; !strings.Contains(got, "opaque blob") {
		t.Errorf("cbor's flaw is %q", got)
	}
	for _, a := range d.Advice {
		if fmt.Sprint(a.Ranking) != "[json]" {
			t.Errorf("for %s: %s", a.Use, a.Why)
		}
	}
}

func TestALibrarysSwitchMakesItDeterministic(t *testing.T) {
	args := []string{"check", "-", "-mode=message", "-codecs=cbor,protobuf,sonic,jsonv2", "-require=deterministic"}
	for sample, want := range map[string]string{
		`{"a":1}`:            "[cbor protobuf jsonv2 sonic]",
		`{"a":[1,"x",null]}`: "[cbor:sorted protobuf:sorted jsonv2:sorted sonic:sorted]",
	} {
		rows := call{stdin: sample}.document(t, args...).Rows
		var got []unit.Codec
		for _, r := range rows {
			if r.Inspected && !r.Findings.Has(finding.NotDeterministic) {
				got = append(got, r.Codec)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: %v are deterministic", sample, got)
		}
	}
}

// Python's own libraries must get json's values from every row that is called portable.
func TestPythonReadsEveryPortableRow(t *testing.T) {
	slow(t, "this builds every codec in every mode")
	script := read(t, "testdata/portable.py")
	dir := t.TempDir()
	d := call{}.document(t, "check", "-count=50", "-mode=message,batch,file", "-compress=none", "-codecs=all", "-keep", dir)
	for _, language := range []string{"proto", "fbs", "avro"} {
		write(t, filepath.Join(dir, "users."+language), call{}.ok(t, "schema", "users", "-as", language).stdout)
	}
	runTool(t, dir, "", "protoc", "--include_imports", "--descriptor_set_out=users.descriptors", "users.proto")
	runTool(t, dir, "", "flatc", "--python", "--gen-object-api", "users.fbs")

	var rows, want strings.Builder
	for _, r := range d.Rows {
		format := d.Codec(r.Codec).Format
		file := fmt.Sprintf("encoded/%s.batch", r.Codec.FileName())
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil || format == "Avro" {
			file = "records." + strings.ToLower(format)
		}
		if r.NotPortable != "" || r.Mode == bench.Message || (r.Mode == bench.File) != strings.HasPrefix(file, "records.") {
			continue
		}
		var lost []string
		for _, c := range r.Changes {
			if c.Lossy {
				lost = append(lost, strings.TrimSuffix(c.Path, "[]"))
			}
		}
		fmt.Fprintln(&rows, r.Codec, format, file, strings.Join(lost, " "))
		fmt.Fprintln(&want, r.Codec, "same")
	}
	write(t, filepath.Join(dir, "rows.txt"), rows.String())
	if got := python(t, dir, script); got != strings.TrimSpace(want.String()) || !strings.Contains(got, "msgp:safe") || !strings.Contains(got, "arrow") {
		t.Errorf("of the rows\n%sPython says:\n%s", &rows, got)
	}
}
