// Package catalog lists the libraries. It is the only place that knows any of
// them by name.
package catalog

import (
	"serbench/internal/emit/arrow"
	"serbench/internal/emit/avro"
	"serbench/internal/emit/easyjson"
	"serbench/internal/emit/fastjson"
	"serbench/internal/emit/flatbuffers"
	"serbench/internal/emit/gencode"
	"serbench/internal/emit/gojay"
	"serbench/internal/emit/msgp"
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
)

// Baseline is the row that ratios are taken to.
const Baseline = "json"

// All returns every row: each library, followed by its variants.
func All() []Entry {
	var all []Entry
	for _, e := range libraries() {
		all = append(all, e.withVariants()...)
	}
	return all
}

func libraries() []Entry {
	const useNumber = "dec.UseNumber()"
	return []Entry{
		json(Entry{Name: "json", Label: "JSON", Module: "encoding/json", Safe: &Safe{Options: useNumber}}),
		{
			Name: "cbor", Label: "CBOR", Module: "github.com/fxamacker/cbor/v2", Format: formatCBOR,
			Tags: []string{"cbor", "json"}, Calls: schema.CBORMethods | schema.BinaryMethods,
			Safe: &Safe{Always: true, Options: "cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}\n" +
				"cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,\n" +
				"    MaxNestedLevels: 65535, UTF8: cbor.UTF8DecodeInvalid,\n" +
				"    DefaultMapType: reflect.TypeOf(map[string]any{})}"},
		},
		json(Entry{
			Name: "easyjson", Label: "EasyJSON", Module: "github.com/mailru/easyjson", Calls: schema.EasyJSONMethods,
			Refuse: []Rule{easyjson.Refuse}, RefuseRoot: easyjson.RefuseRoot,
			Emit: easyjson.Emit, Needs: []string{easyjson.Runtime, easyjson.Generator},
		}),
		{
			Name: "flatbuffers", Label: "FlatBuffers", Module: "github.com/google/flatbuffers", Format: formatFlatBuffers,
			Emit: flatbuffers.Emit, Needs: []string{flatbuffers.Runtime}, Access: true,
		},
		{
			Name: "gob", Label: "Gob", Module: "encoding/gob", Format: formatGob, NoReuse: true,
			Calls: schema.GobMethods | schema.BinaryMethods, Tolerates: []schema.Other{schema.Complex, schema.Chan, schema.Func},
			Safe: &Safe{Always: true, Options: "gob.Register([]any{})\ngob.Register(map[string]any{})\n" +
				"gob.Register(time.Time{})\ngob.Register(json.Number(\"\"))"},
		},
		json(Entry{Name: "gojson", Label: "GoJSON", Module: "github.com/goccy/go-json", Safe: &Safe{Options: useNumber}}),
		json(Entry{
			Name: "jsoniter", Label: "JSONiter", Module: "github.com/json-iterator/go",
			Deprecated: "its repository was archived on 2025-12-15",
			Safe:       &Safe{Options: "jsoniter.Config{EscapeHTML: true, SortMapKeys: true, ValidateJsonRawMessage: true, UseNumber: true}"},
		}),
		{
			Name: "msgp", Label: "Msgp", Module: "github.com/tinylib/msgp", Format: formatMessagePack,
			Tags: []string{"msg"}, Calls: schema.MsgpMethods, Tolerates: []schema.Other{schema.Complex},
			Refuse: []Rule{msgp.Refuse}, RefuseRoot: msgp.RefusePlainRoot,
			Emit: msgp.Emit, Needs: []string{msgp.Runtime, msgp.Generator},
			Safe: &Safe{
				Always: true, Emit: msgp.EmitSafe, RefuseRoot: msgp.RefuseRoot,
				Options: msgp.SafeDirectives + "`msg:\"name," + msgp.SafeOption + "\"` // on each slice and map",
			},
		},
		{
			Name: "msgpack", Label: "MsgPack", Module: "github.com/vmihailenco/msgpack/v5", Format: formatMessagePack,
			Tags:  []string{"msgpack"},
			Calls: schema.MsgpackMethods | schema.MsgpackCoderMethods | schema.BinaryMethods | schema.TextMethods,
		},
		protobuf(proto.Go(), Entry{Name: "protobuf", Label: "Protobuf", Module: "google.golang.org/protobuf"}),

		json(Entry{
			Name: "jsonv2", Label: "JSONv2", Module: "github.com/go-json-experiment/json",
			Safe: &Safe{Encodes: true, Options: "json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),\n" +
				"jsonv1.FormatDurationAsNano(true), jsonv1.OmitEmptyWithLegacySemantics(true)"},
		}),
		json(Entry{Name: "sonic", Label: "Sonic", Module: "github.com/bytedance/sonic", Safe: &Safe{Options: "sonic.Config{UseNumber: true}"}}),
		json(Entry{
			Name: "segmentio", Label: "Segmentio", Module: "github.com/segmentio/encoding",
			Safe: &Safe{Options: "json.Parse(data, v, json.UseNumber)"},
		}),
		json(Entry{Name: "gojay", Label: "Gojay", Module: gojay.Runtime, Emit: gojay.Emit, Needs: []string{gojay.Runtime}}),
		json(Entry{Name: "fastjson", Label: "FastJSON", Module: fastjson.Runtime, Emit: fastjson.Emit, Needs: []string{fastjson.Runtime}, Access: true}),
		{Name: "shamaton", Label: "Shamaton", Module: "github.com/shamaton/msgpack/v3", Format: formatMessagePack, Tags: []string{"msgpack"}},
		{Name: "bson", Label: "BSON", Module: "go.mongodb.org/mongo-driver/v2", Format: formatBSON, Tags: []string{"bson"}, Calls: schema.BSONMethods},
		protobuf(proto.VT(), Entry{Name: "vtproto", Label: "VTProto", Module: "github.com/planetscale/vtprotobuf"}),
		protobuf(proto.Gogo(), Entry{
			Name: "gogoproto", Label: "GogoProto", Module: "github.com/gogo/protobuf",
			Deprecated: "its README asks for new owners, and its last release is from 2021",
		}),
		{Name: "avro", Label: "Avro", Module: avro.Runtime, Format: formatAvro, Emit: avro.Emit, Needs: []string{avro.Runtime + "/ocf"}, Native: true},
		{
			Name: "gencode-wire", Label: "GencodeWire", Module: OwnModule, Format: formatGencode, Emit: gencode.Emit,
			Caveat: "gencode-wire is serbench's own implementation of Gencode's wire format, not the upstream generator.",
		},

		{
			Name: "parquet", Label: "Parquet", Module: "github.com/parquet-go/parquet-go", Format: formatParquet,
			Tags: []string{"parquet"}, Access: true, NoReuse: true, Refuse: []Rule{refuseRecursion}, RefuseRoot: refuseAllButStructs,
			Compressions: []string{None, "snappy", "lz4", "zstd", "gzip", "brotli"},
		},
		{
			Name: "arrow", Label: "Arrow", Module: "github.com/apache/arrow-go/v18", Format: formatArrow,
			Emit: arrow.Emit, Needs: []string{arrow.IPC}, Access: true, NoReuse: true, Refuse: []Rule{refuseRecursion},
			Compressions: []string{None, "lz4", "zstd"},
		},
	}
}

// OwnModule stands in for the module of a row that serbench implements itself.
const OwnModule = "serbench"

// json completes the entry of a JSON library.
func json(e Entry) Entry {
	e.Format, e.Tags = formatJSON, []string{"json"}
	e.Calls |= schema.JSONMethods | schema.TextMethods
	e.Refuse = append(e.Refuse, refuseInJSON)
	return e
}

func protobuf(f proto.Flavor, e Entry) Entry {
	e.Format, e.Emit, e.Needs, e.Native = formatProtobuf, f.Emit, f.Needs(), true
	return e
}
