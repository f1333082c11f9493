// Package catalog lists the libraries. It is the only place that knows any of
// them by name.
package catalog

import (
	"serbench/internal/emit/easyjson"
	"serbench/internal/emit/flatbuffers"
	"serbench/internal/emit/msgp"
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
)

// Baseline is the row that ratios are taken to.
const Baseline = "json"

// All returns every row.
func All() []Entry {
	const jsonMethods = schema.JSONMethods | schema.TextMethods
	return []Entry{
		{
			Name: "json", Label: "JSON", Module: "encoding/json",
			Tags: []string{"json"}, Calls: jsonMethods, Refuse: []Rule{refuseInJSON},
		},
		{
			Name: "cbor", Label: "CBOR", Module: "github.com/fxamacker/cbor/v2",
			Tags: []string{"cbor", "json"}, Calls: schema.CBORMethods | schema.BinaryMethods,
		},
		{
			Name: "easyjson", Label: "EasyJSON", Module: "github.com/mailru/easyjson",
			Tags: []string{"json"}, Calls: jsonMethods | schema.EasyJSONMethods, Refuse: []Rule{refuseInJSON, easyjson.Refuse},
			Emit: easyjson.Emit, RefuseRoot: easyjson.RefuseRoot, Needs: []string{easyjson.Runtime, easyjson.Generator},
		},
		{
			Name: "flatbuffers", Label: "FlatBuffers", Module: "github.com/google/flatbuffers",
			Emit: flatbuffers.Emit, Needs: []string{flatbuffers.Runtime},
		},
		{
			Name: "gob", Label: "Gob", Module: "encoding/gob",
			Calls: schema.GobMethods | schema.BinaryMethods, Tolerates: []schema.Other{schema.Complex, schema.Chan, schema.Func},
		},
		{
			Name: "gojson", Label: "GoJSON", Module: "github.com/goccy/go-json",
			Tags: []string{"json"}, Calls: jsonMethods, Refuse: []Rule{refuseInJSON},
		},
		{
			Name: "jsoniter", Label: "JSONiter", Module: "github.com/json-iterator/go",
			Tags: []string{"json"}, Calls: jsonMethods,
		},
		{
			Name: "msgp", Label: "Msgp", Module: "github.com/tinylib/msgp",
			Tags: []string{"msg"}, Calls: schema.MsgpMethods, Tolerates: []schema.Other{schema.Complex},
			Refuse: []Rule{msgp.Refuse}, RefuseRoot: msgp.RefuseRoot,
			Emit: msgp.Emit, Needs: []string{msgp.Runtime, msgp.Generator},
		},
		{
			Name: "msgpack", Label: "MsgPack", Module: "github.com/vmihailenco/msgpack/v5",
			Tags:  []string{"msgpack"},
			Calls: schema.MsgpackMethods | schema.MsgpackCoderMethods | schema.BinaryMethods | schema.TextMethods,
		},
		{
			Name: "protobuf", Label: "Protobuf", Module: "google.golang.org/protobuf",
			Emit: proto.Emit, Needs: []string{proto.Runtime, proto.Timestamp, proto.Plugin},
		},
	}
}
