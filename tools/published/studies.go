package main

import (
	"fmt"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// A study is one run of serbench, and the tables that are drawn from it.
type study struct {
	name, args string
	tables     []table
}

func studies() []study {
	const tenRows = "json,cbor,easyjson,flatbuffers,gob,gojson,jsoniter,msgp,msgpack,protobuf"
	inBatch := func(s result.Setting) bool { return s.Mode == bench.Batch }
	alone := func(s result.Setting) bool { return s.Mode == bench.Message }
	files := byRow(
		column{"MiB", total(1 << 20), nil}, column{"Write, s", seconds(unit.Write), nil}, column{"Read, s", seconds(unit.Read), nil},
		column{"One column, s", seconds(unit.Access), nil}, column{"Rounds", rounds, nil})
	return []study{
		{"users", "users -mode message,batch -iterations 30 -codecs " + tenRows, []table{byRow(
			column{"Batch, MB", total(1e6), inBatch}, column{"Encode", ratio(unit.Encode), inBatch}, column{"Decode", ratio(unit.Decode), inBatch},
			column{"Message, bytes", size, alone}, column{"Encode", ratio(unit.Encode), alone}, column{"Decode", ratio(unit.Decode), alone},
		), symmetry}},
		{"records", "records -count 1000000", []table{files}},
		{"zstd", "records -count 1000000 -codecs json -compress zstd,zstd-best -iterations 3 -budget 3m", []table{files}},
		{"colors", "colors -reuse -codecs protobuf,gogoproto,msgp,gencode-wire", []table{byRow(
			column{"Bytes", size, nil},
			column{"Encode, ns", nanoseconds(unit.Encode), nil}, column{"CPU", cpu(unit.Encode), nil}, column{"Allocations", allocations(unit.Encode), nil},
			column{"Decode, ns", nanoseconds(unit.Decode), nil}, column{"CPU", cpu(unit.Decode), nil}, column{"Allocations", allocations(unit.Decode), nil},
		)}},
		{"images", "images -codecs json,protobuf -iterations 20", []table{jsonOverProtobuf}},
		spans("spans"), spans("spans-unicode"), spans("spans-tagmap"),
	}
}

func spans(workload string) study {
	columns := []column{{"Bytes", size, nil}}
	for _, procs := range []int{1, 4} {
		at := func(s result.Setting) bool { return s.CPU == procs }
		columns = append(columns,
			column{fmt.Sprint("Encode, -cpu ", procs), ratio(unit.Encode), at}, column{fmt.Sprint("Decode, -cpu ", procs), ratio(unit.Decode), at})
	}
	columns = append(columns, column{"Encode allocations", allocations(unit.Encode), nil}, column{"Status", status, nil})
	return study{workload, workload + " -cpu 1,4 -codecs json,jsoniter,gojay,fastjson", []table{byRow(columns...)}}
}
