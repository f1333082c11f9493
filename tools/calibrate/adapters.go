package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"math"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// byHand has, for some libraries, the adapter that a careful person would write for
// users alone. Each is free to leave out whatever those records don't need.
//
//go:embed byhand
var byHand embed.FS

func handWritten() []string { return []string{"protobuf", "flatbuffers", "gojay", "fastjson", "avro"} }

// handRow returns a hand-written adapter as a row, so that it is verified and timed
// like the one that it is held against.
func handRow(library string) catalog.Entry {
	return ownRow(library+"-hand", func(emit.Request) (emit.Package, error) {
		source, err := byHand.ReadFile("byhand/" + library + "/codec.go")
		return emit.Package{Files: emit.Files{"codec.go": bytes.TrimPrefix(source, []byte("//go:build ignore\n"))}}, err
	})
}

// adapters sets the generated adapters beside the hand-written ones.
func adapters(l *lab) error {
	var names []string
	for _, library := range handWritten() {
		names = append(names, library, library+"-hand")
	}
	d, _, err := l.run("users", "-mode=message,batch", "-count=1000", "-iterations=60", "-codecs="+strings.Join(names, ","))
	if err != nil {
		return err
	}
	for _, g := range d.Groups() {
		worstTime, worstAllocs := math.Inf(-1), math.Inf(-1)
		for _, library := range handWritten() {
			ours, oursErr := timed(g, library)
			hand, handErr := timed(g, library+"-hand")
			if err := cmp.Or(oursErr, handErr); err != nil {
				return err
			} else if hand.Status == result.Lossy {
				return fmt.Errorf("%s loses %s", hand.Codec, hand.Findings.WorstFirst()[0].Path)
			}
			for _, op := range []unit.Op{unit.Encode, unit.Decode} {
				a, b := ours.Ops[op], hand.Ops[op]
				ratio := stats.Ratio(a.SamplesNS, b.SamplesNS).Median
				detail("%s %s: %.2f× the time, and %.1f allocations against %.1f", library, op, ratio, a.Allocs, b.Allocs)
				worstTime, worstAllocs = max(worstTime, ratio-1), max(worstAllocs, a.Allocs-b.Allocs)
			}
		}
		l.verdict(string(g.Mode)+", the most extra time", 100*worstTime, 10, "%")
		l.verdict(string(g.Mode)+", the most extra allocations", math.Round(10*worstAllocs)/10, 0, "")
	}
	return nil
}
