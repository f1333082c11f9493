package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// enterSessions moves into a module with a sample whose records have 16 random bytes each.
func enterSessions(t *testing.T, count int) string {
	dir := enter(t, "-- go.mod --\nmodule example.com/sessions\n\ngo 1.26\n")
	var sample strings.Builder
	rng := rand.New(rand.NewPCG(1, 1))
	for range count {
		fmt.Fprintf(&sample, `{"token":"%016x%016x","agent":"Mozilla/5.0 (Macintosh; Intel Mac OS X) Safari/605.1.15","plan":"enterprise"}`+"\n", rng.Uint64(), rng.Uint64())
	}
	write(t, "sessions.jsonl", sample.String())
	return dir
}

func TestTheAnswerComesFirst(t *testing.T) {
	slow(t, "this times every codec")
	enterSessions(t, 200)
	out := call{}.ok(t, "sessions.jsonl", "-iterations=1", "-bandwidth=1MB/s").stdout
	if strings.Count(out, "\n") > 80 || strings.Count(out, "Next, run: serbench export -codec ") != 3 || !strings.Contains(out, "The smallest cached values are those of ") {
		t.Errorf("got:\n%s", out)
	}
	d := parse(t, read(t, "results/result_*.json"))
	for _, g := range d.Groups() {
		_, hasParquet := g.Find(unit.ParseChoice("parquet:safe+zstd"))
		if r, _ := g.Find(unit.ParseChoice("json+zstd-dict")); hasParquet != (g.Mode == bench.File) || (r.DictionaryBytes > 0) != g.Spec().PerRecord {
			t.Errorf("%s has parquet: %v, and %+v", g.Mode, hasParquet, r)
		} else if each := r.TotalBytes / 200; g.Spec().PerRecord && (each < 16+10 || each > 70) {
			t.Errorf("with a dictionary, a record takes %d bytes", each) // less only if it had seen them
		}
	}
	if a := d.Advice; len(a) != 3 || !a[1].Compression.HasDictionary() || a[2].Mode != bench.File || a[2].Compression == unit.None {
		t.Errorf("got %+v", a)
	}
	if token := read(t, "sessions.jsonl")[10:42]; strings.Contains(read(t, "results/result_*.json")+read(t, "results/*.html"), token) {
		t.Error("a record is in the result")
	}
}

func TestADictionaryIsShippedAndKept(t *testing.T) {
	dir := enterSessions(t, 200)
	export := []string{"export", "-codec=json+zstd-dict", "-output=wire", "sessions.jsonl"}
	out := call{}.ok(t, export...)
	if !strings.Contains(out.stderr, "holds only values that are in 10 or more") {
		t.Errorf("got %+v", out)
	}
	goGet(t, dir, out.stdout)
	write(t, "main.go", `package main
import ("os"; "example.com/sessions/wire")
func main() { data, _ := wire.Marshal(&wire.Record{Token: "t", Plan: "enterprise"}); os.Stdout.Write(data) }`)
	packed := runTool(t, dir, "", "go", "run", ".")
	if got := runTool(t, dir, packed, "zstd", "-d", "-D", "wire/dictionary.zstd"); got != `{"token":"t","agent":"","plan":"enterprise"}` {
		t.Errorf("zstd reads %s", got)
	}

	dictionary := read(t, "wire/dictionary.zstd")
	write(t, "sessions.jsonl", strings.Repeat(`{"token":"a","agent":"b","plan":"c"}`+"\n", 5))
	call{}.ok(t, export...)
	if read(t, "wire/dictionary.zstd") != dictionary {
		t.Error("stored bytes have lost their dictionary")
	}
	runTool(t, dir, "", "go", "test", "./wire")

	if out := (call{}).run(t, "export", "-codec=json+zstd", "-output=wire", "sessions.jsonl"); out.status != 1 || !strings.Contains(out.stderr, "earlier export") {
		t.Errorf("without the dictionary: %+v", out)
	}
	if out := (call{}).run(t, "export", "-codec=json+zstd-dict", "-output=other", "sessions.jsonl"); out.status != 1 || !strings.Contains(out.stderr, "too few records") {
		t.Errorf("of five records: %+v", out)
	}
	if _, err := os.Stat("other"); err == nil {
		t.Error("a refusal has written something")
	}
}

func TestOneUseMeasuresOnlyWhatItNeeds(t *testing.T) {
	enterSessions(t, 3)
	d := call{}.document(t, "sessions.jsonl", "-for=archive", "-codecs=json", "-iterations=1")
	for _, r := range d.Rows {
		if r.Mode != bench.File || r.Status != result.Exact {
			t.Errorf("%+v", r)
		}
	}
	if len(d.Rows) != 2 || len(d.Advice) != 1 {
		t.Errorf("got %+v", d)
	}
}
