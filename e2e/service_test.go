package e2e

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"serbench/internal/result"
	"serbench/worker/bench"
)

// A record has a few bytes of data under long keys.
const wordy = `
-- go.mod --
module example.com/wordy

go 1.26
-- wordy.go --
package wordy

type Record struct {
	Name  string ´json:"name"´
	Count int64  ´json:"` + longKey + `"´
}

func Named() []Record {
	all := make([]Record, 500)
	for i := range all {
		all[i] = Record{"sixteen letters.", int64(i)}
	}
	return all
}
-- shared.go --
package wordy

import (
	"encoding/json"
	"runtime"
)

type shared struct{ last Record }

// Shared works only if one goroutine calls it at a time.
var Shared = new(shared)

func (s *shared) Marshal(r *Record) ([]byte, error) {
	s.last = *r
	runtime.Gosched()
	return json.Marshal(&s.last)
}

func (*shared) Unmarshal(data []byte, r *Record) error { return json.Unmarshal(data, r) }
`

const longKey = "a_key_that_is_so_long_that_it_takes_several_times_the_memory_of_the_record_which_it_belongs_to_once_that_has_been_decoded_into_a_struct"

func TestLoadModeFindsADecoderThatKeepsItsInput(t *testing.T) {
	enter(t, wordy)
	profiles := t.TempDir()
	d := call{}.document(t, ".Record", "-data=.Named", "-codecs=json,sonic,ours=.Shared", "-mode=load", "-heap=8MB", "-iterations=1", "-output", t.TempDir(), "-cpuprofile", profiles)
	if r := row(t, d, "ours", bench.Load); r.Status.Works() || !strings.Contains(r.Reason, "several goroutines") {
		t.Errorf("a codec that goroutines can't share is %s: %s", r.Status, r.Reason)
	}
	if _, err := os.Stat(filepath.Join(profiles, "json.load.cpu.pprof")); err != nil {
		t.Error(err)
	}
	// The struct takes 24 bytes, and its text 16.
	if got := row(t, d, "json", bench.Load).RetainedBytes; got < 40 || got > 50 {
		t.Errorf("a record from json retains %v bytes", got)
	}
	if row(t, d, "sonic", bench.Load).Status == result.Unsupported {
		t.Skip("sonic does not support this machine")
	}
	if got := row(t, d, "sonic", bench.Load).RetainedBytes; got < float64(24+len(longKey)) {
		t.Errorf("a record from sonic retains %v bytes", got)
	}
	for _, r := range d.Rows {
		if op := r.Decoding(); r.Codec.Library != "ours" && (op.P99NS < op.P50NS || op.P50NS <= 0 || op.CPUNS <= 0 || op.Allocs < 0.9 || !slices.Equal(op.SamplesNS, op.SamplesRawNS)) {
			t.Errorf("%s decodes with %+v", r.Codec, op)
		}
	}
	if len(d.Advice) != 2 || d.Advice[0].Mode != bench.Load || d.LiveHeap != 8e6 {
		t.Errorf("the advice is %+v", d.Advice)
	}
}

// writeProfile saves one whose samples are given by their stacks, outermost first, and their time in seconds.
// A frame is a function, and perhaps its file and line.
func writeProfile(t *testing.T, kind string, seconds map[string]int64) string {
	t.Helper()
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: kind, Unit: "nanoseconds"}}}
	for stack, n := range seconds {
		sample := &profile.Sample{Value: []int64{n * 1e9}}
		for _, frame := range slices.Backward(strings.Fields(stack)) {
			name, file, _ := strings.Cut(frame, "@")
			file, number, _ := strings.Cut(file, ":")
			line, _ := strconv.ParseInt(number, 10, 64)
			f := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name, Filename: "/build/" + file}
			l := &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f, Line: line}}}
			p.Function, p.Location, sample.Location = append(p.Function, f), append(p.Location, l), append(sample.Location, l)
		}
		p.Sample = append(p.Sample, sample)
	}
	f, err := os.Create(filepath.Join(t.TempDir(), "cpu.pprof"))
	if err == nil {
		defer f.Close()
		err = p.Write(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f.Name()
}

const profiledFiles = `
-- order/strict.go --
package order

import (
	"encoding/json"
	"io"
)

func LoadStrictly(r io.Reader) (o Order, err error) {
	dec := json.NewDecoder(r)
	dec.DisallowUnknownFields()
	return o, dec.Decode(&o)
}
-- billing/send.go --
package billing
-- cmd/server/main.go --
package main

func handle() {}

func main() { handle() }
`

func TestAProfileIsDividedAmongTheCalls(t *testing.T) {
	enter(t, storeModule+profiledFiles)
	const save = "example.com/shop/order.Save@order.go example.com/shop/order/internal/wire.Encode@wire.go:9 encoding/json.Marshal "
	// This is how a closure is named once its function has been inlined.
	const load = "main.routes.Load.func1@order/order.go encoding/json.(*Decoder).Decode "
	cpu := writeProfile(t, "cpu", map[string]int64{
		save: 10,
		save + "example.com/shop/order.Lines.MarshalJSON@order.go encoding/json.Marshal": 10, // counts once
		load + "runtime.mallocgc":                                                       10,
		load + "encoding/json.(*Decoder).refill net.(*conn).Read":                       10, // is not JSON's time
		"example.org/client.Call encoding/json.Unmarshal":                               5,
		"example.com/shop/order.Other[go.shape.[]int]@order.go runtime.mallocgc":        30,
		"runtime.gcBgMarkWorker":                                                        20, // of which JSON's allocations cause a quarter
		"example.com/shop/order.LoadStrictly@strict.go encoding/json.(*Decoder).Decode": 3,
		"example.com/shop/billing.Send@send.go encoding/json.Marshal":                   2,
	})
	out := call{}.run(t, "swap", "./order/...", "./cmd/...", "-to=jsonv2", "-json", "-profile", cpu)
	s := decode[result.Swap](t, out.stdout)
	near := func(got, want float64) bool { return math.Abs(got-want) < 1e-6 }
	if p := s.Profile; p == nil || !near(p.JSON, 0.45) || !near(p.Dependencies, 0.05) || !near(p.Left, 0.03) || !near(p.Unnamed, 0.02) ||
		len(p.Types) != 1 || !near(p.Types[0].Share, 0.35) || p.Types[0].Real {
		t.Fatalf("got %+v, with %s", p, out.stderr)
	}
	if c := s.Candidates[0]; c.CPUSaved == nil || *c.CPUSaved > 0.35 || c.CPUSavedLow > *c.CPUSaved || *c.CPUSaved > c.CPUSavedHigh {
		t.Errorf("got %+v", c)
	}

	for want, name := range map[string]string{
		"not a CPU profile":           writeProfile(t, "inuse_space", map[string]int64{save: 1}),
		"another program":             writeProfile(t, "cpu", map[string]int64{"example.org/client.Call encoding/json.Unmarshal": 1}),
		"not those of these packages": writeProfile(t, "cpu", map[string]int64{"main.serve@cmd/server/main.go main.handle@cmd/server/main.go main.reply@cmd/server/main.go": 1}),
	} {
		if out := (call{}).run(t, "swap", "-to=jsonv2", "-profile", name); out.status != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("no %q in %+v", want, out)
		}
	}
}
