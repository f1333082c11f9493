package main

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	gojson "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	"github.com/vmihailenco/msgpack/v5"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/workloads/colors"
	"serbench/workloads/users"
)

// A library is called here as its README has it, through none of serbench's code.
type library struct {
	name      string
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func libraries() []library {
	compatible := jsoniter.ConfigCompatibleWithStandardLibrary
	return []library{
		{"json", json.Marshal, json.Unmarshal},
		{"cbor", cbor.Marshal, cbor.Unmarshal},
		{"gojson", gojson.Marshal, gojson.Unmarshal},
		{"jsoniter", compatible.Marshal, compatible.Unmarshal},
		{"msgpack", msgpack.Marshal, msgpack.Unmarshal},
		{"gob", func(v any) ([]byte, error) {
			var out bytes.Buffer
			err := gob.NewEncoder(&out).Encode(v)
			return out.Bytes(), err
		}, func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }},
	}
}

// truth sets serbench's figures beside those of plain testing.B loops.
func truth(l *lab) error {
	if err := flag.Set("test.benchtime", "60ms"); err != nil {
		return err
	}
	const count = 200
	return cmp.Or(agree(l, "users", users.Generate(count, 1)), agree(l, "colors", colors.Generate(count)))
}

func agree[T any](l *lab, workload string, records []T) error {
	var names []string
	for _, lib := range libraries() {
		names = append(names, lib.name)
	}
	d, _, err := l.run(workload, "-mode=message", fmt.Sprint("-count=", len(records)), "-codecs="+strings.Join(names, ","))
	if err != nil {
		return err
	}

	// The loops take turns too, or their ratios would be mostly noise.
	ns, allocs := map[string][]float64{}, map[string][]float64{}
	for range 9 {
		for _, op := range []string{result.Encode, result.Decode} {
			for _, lib := range libraries() {
				r := testing.Benchmark(loop(lib, op, records))
				if r.N == 0 {
					return fmt.Errorf("%s cannot %s %s", lib.name, op, workload)
				}
				key := lib.name + op
				ns[key], allocs[key] = append(ns[key], float64(r.T)/float64(r.N)), append(allocs[key], float64(r.MemAllocs)/float64(r.N))
			}
		}
	}
	var worstRatio, worstAllocs float64
	for _, name := range names {
		row, err := timed(d, name)
		if err != nil {
			return err
		}
		for _, op := range []string{result.Encode, result.Decode} {
			ours, plain, plainAllocs := row.Ops[op], stats.Ratio(ns[name+op], ns["json"+op]).Median, stats.Mean(allocs[name+op])
			fmt.Printf("         %s %s: %.3f×json and %.1f allocations; the loop has %.3f and %.1f\n", name, op, ours.Ratio.Median, ours.Allocs, plain, plainAllocs)
			worstRatio, worstAllocs = max(worstRatio, math.Abs(ours.Ratio.Median/plain-1)), max(worstAllocs, math.Abs(ours.Allocs-plainAllocs))
		}
	}
	verdict(workload+", the worst ratio is off by", 100*worstRatio, 10, "%")
	verdict(workload+", the worst allocation count is off by", worstAllocs, 0.5, "")
	return nil
}

func loop[T any](lib library, op string, records []T) func(*testing.B) {
	return func(b *testing.B) {
		var err error
		encoded, target := make([][]byte, len(records)), new(T)
		for i := range records {
			if encoded[i], err = lib.marshal(&records[i]); err != nil {
				b.FailNow()
			}
		}
		for i := 0; b.Loop(); i = (i + 1) % len(records) {
			if op == result.Encode {
				_, err = lib.marshal(&records[i])
			} else {
				var zero T
				*target = zero
				err = lib.unmarshal(encoded[i], target)
			}
			if err != nil {
				b.FailNow()
			}
		}
	}
}

// overhead times a codec that does nothing.
func overhead(l *lab) error {
	d, _, err := l.run("colors", "-codecs=empty")
	if err != nil {
		return err
	}
	r, err := timed(d, "empty")
	if err == nil {
		verdict("time for a record", max(r.There().MedianNS, r.Back().MedianNS), 3, " ns")
		verdict("allocations for a record", math.Round(1000*max(r.There().Allocs, r.Back().Allocs))/1000, 0, "")
	}
	return err
}
