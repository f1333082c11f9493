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
	"serbench/worker/unit"
)

// DefaultBaseline returns the row that ratios are taken to, for records of a type that may not be known yet.
func DefaultBaseline(t *schema.Type) unit.Choice {
	if t != nil && t.Message != nil {
		return plain("protobuf").Uncompressed()
	}
	return plain("json").Uncompressed()
}

// All returns every row that is for types at large: each library, followed by its variants.
func All() []Entry { return rowsOf(libraries()) }

func rowsOf(libraries []Entry) []Entry {
	var all []Entry
	for _, e := range libraries {
		all = append(all, e.withVariants()...)
	}
	return all
}

func libraries() []Entry {
	streams := []unit.Compression{unit.None, "gzip", "zstd-fastest", "zstd", "lz4", "brotli", "xz"}
	return []Entry{
		json(Entry{
			Codec: plain("json"), Label: "JSON", Module: "encoding/json", InSliceComparison: true,
			FileComparison: streams,
			variants:       []variant{useNumber("dec.UseNumber()")},
		}),
		{
			Codec: plain("cbor"), Label: "CBOR", Module: "github.com/fxamacker/cbor/v2", InSliceComparison: true,
			Adapter:    Adapter{Exported: "cborunlimited"},
			Format:     formatCBOR,
			Tags:       []string{"cbor", "json"},
			Calls:      schema.BinaryMethods,
			OwnMethods: []schema.Convention{{Marshal: "MarshalCBOR", Unmarshal: "UnmarshalCBOR"}},
			variants:   []variant{{name: unit.Safe, options: cborSafe}, sorted(cborSorted)},
		},
		json(Entry{
			Codec: plain("easyjson"), Label: "EasyJSON", Module: "github.com/mailru/easyjson", InSliceComparison: true,
			Guard:      "jsonguard",
			variants:   []variant{guardOnly()},
			Adapter:    Emitting(easyjson.Emit, easyjson.Runtime, easyjson.Generator),
			OwnMethods: []schema.Convention{easyjson.Methods()},
			Refuse:     []Rule{easyjson.Refuse},
			RefuseRoot: easyjson.RefuseRoot,
		}),
		{
			Codec: plain("flatbuffers"), Label: "FlatBuffers", Module: "github.com/google/flatbuffers", InSliceComparison: true,
			Format:         formatFlatBuffers,
			Adapter:        Adapter{Kind: Emitted, Emit: flatbuffers.Emit, Needs: []string{flatbuffers.Runtime}, Access: true},
			FileComparison: streams,
		},
		{
			Codec: plain("gob"), Label: "Gob", Module: "encoding/gob", InSliceComparison: true,
			Guard:          "gobguard",
			GuardIsGeneric: true,
			Format:         formatGob,
			Adapter:        Adapter{NoReuse: true},
			Calls:          schema.GobMethods | schema.BinaryMethods,
			Tolerates:      []schema.Other{schema.Complex, schema.Chan, schema.Func},
			variants:       []variant{{name: unit.Safe, options: gobSafe}},
		},
		json(Entry{
			Codec: plain("gojson"), Label: "GoJSON", Module: "github.com/goccy/go-json", InSliceComparison: true,
			Swap:     swapLike("gojson", "github.com/goccy/go-json", "gojson"),
			variants: []variant{useNumber("dec.UseNumber()")},
		}),
		json(Entry{
			Codec: plain("jsoniter"), Label: "JSONiter", Module: "github.com/json-iterator/go", InSliceComparison: true,
			Configs:  []string{"ConfigCompatibleWithStandardLibrary", "ConfigDefault"},
			Swap:     swapLike("jsoniter", "github.com/json-iterator/go", "jsoniter.ConfigCompatibleWithStandardLibrary"),
			Guard:    "jsonguard",
			Upkeep:   Upkeep{LastRelease: "2021-09-11", Archived: "2025-12-15"},
			variants: []variant{useNumber(jsoniterSafe)},
		}),
		{
			Codec: plain("msgp"), Label: "Msgp", Module: "github.com/tinylib/msgp", InSliceComparison: true,
			Guard:        "msgpackguard",
			HiddenCaveat: `The msgp codecs leave out fields tagged json:"-" that have no msg key, because serbench writes their code. If you run msgp's generator yourself, it writes them unless they are tagged msg:"-".`,
			Format:       formatMessagePack,
			Adapter:      Adapter{Kind: Emitted, Emit: msgp.Emit, Needs: []string{msgp.Runtime, msgp.Generator}, KeepsKeys: true},
			Tags:         []string{"msg", "msgpack"},
			OwnMethods:   []schema.Convention{msgp.Methods()},
			Tolerates:    []schema.Other{schema.Complex},
			Refuse:       []Rule{msgp.Refuse},
			RefuseRoot:   msgp.RefusePlainRoot,
			variants:     []variant{{name: unit.Safe, options: msgpSafe, wroteAsPlain: true, emit: msgp.EmitSafe, refuseRoot: msgp.RefuseRoot}},
		},
		{
			Codec: plain("msgpack"), Label: "MsgPack", Module: "github.com/vmihailenco/msgpack/v5", InSliceComparison: true,
			Guard:   "msgpackguard",
			Format:  formatMessagePack,
			Adapter: Adapter{Exported: "msgpacksafe"},
			Tags:    []string{"msgpack"},
			Calls:   schema.BinaryMethods | schema.TextMethods,
			OwnMethods: []schema.Convention{
				{Marshal: "MarshalMsgpack", Unmarshal: "UnmarshalMsgpack"},
				{Marshal: "EncodeMsgpack", Unmarshal: "DecodeMsgpack"},
			},
			FileComparison: streams,
			variants:       []variant{{name: unit.Safe, options: msgpackSafe}, compat(msgpackCompat)},
		},
		protobuf(proto.Go(), Entry{
			Codec: plain("protobuf"), Label: "Protobuf", Module: "google.golang.org/protobuf", InSliceComparison: true,
			CopiesPackedLists: true,
			variants:          []variant{{name: unit.Sorted, options: proto.SortedOptions, runs: OnRequest, emit: proto.Sorted().Emit, flavor: new(proto.Sorted())}},
		}),

		json(Entry{
			Codec: plain("jsonv2"), Label: "JSONv2", Module: jsonv2Module, Standard: jsonv2InGo(),
			Swap: swapJSONv2(),
			variants: []variant{
				{name: unit.Safe, options: jsonv2Safe, runs: IfItHelps},
				compat("jsonv1.DefaultOptionsV1()"),
				sorted("json.Deterministic(true)"),
			},
		}),
		json(Entry{
			Codec: plain("sonic"), Label: "Sonic", Module: "github.com/bytedance/sonic",
			Configs: []string{"ConfigDefault"},
			Swap:    swapSonic(),
			Copying: "sonic.Config{CopyString: true}, as sonic:compat does",
			Guard:   "jsonguard",
			Adapter: Adapter{Condition: "sonicnative"},
			variants: []variant{
				useNumber("sonic.Config{UseNumber: true}"),
				{name: unit.Compat, options: "sonic.ConfigStd", runs: IfItHelps, configs: []string{"ConfigStd"}},
				sorted("sonic.Config{SortMapKeys: true}"),
			},
		}),
		json(Entry{
			Codec: plain("segmentio"), Label: "Segmentio", Module: "github.com/segmentio/encoding",
			Swap:     swapLike("segmentio", "github.com/segmentio/encoding/json", "segmentio"),
			Guard:    "jsonguard",
			variants: []variant{useNumber("json.Parse(data, v, json.UseNumber)")},
		}),
		json(Entry{
			Codec: plain("gojay"), Label: "Gojay", Module: gojay.Runtime,
			Guard:    "jsonguard",
			variants: []variant{guardOnly()},
			Upkeep:   Upkeep{LastRelease: "2019-06-11"},
			Adapter:  Emitting(gojay.Emit, gojay.Runtime),
		}),
		json(Entry{
			Codec: plain("fastjson"), Label: "FastJSON", Module: fastjson.Runtime,
			Adapter: Adapter{Kind: Emitted, Emit: fastjson.Emit, Needs: []string{fastjson.Runtime}, Access: true},
		}),
		{
			Codec: plain("shamaton"), Label: "Shamaton", Module: "github.com/shamaton/msgpack/v3",
			Guard:    "msgpackguard",
			variants: []variant{guardOnly()},
			Format:   formatMessagePack,
			Tags:     []string{"msgpack"},
		},
		{
			Codec: plain("ugorji"), Label: "Ugorji", Module: "github.com/ugorji/go/codec",
			Configs:    []string{"MsgpackHandle"},
			Guard:      "msgpackguard",
			variants:   []variant{guardOnly()},
			Format:     formatMessagePack,
			Tags:       []string{"codec", "json"},
			Calls:      schema.BinaryMethods,
			OwnMethods: []schema.Convention{{Marshal: "CodecEncodeSelf", Unmarshal: "CodecDecodeSelf"}},
		},
		{
			Codec: plain("bson"), Label: "BSON", Module: "go.mongodb.org/mongo-driver/v2",
			Guard:      "bsonguard",
			Format:     formatBSON,
			Tags:       []string{"bson"},
			OwnMethods: []schema.Convention{{Marshal: "MarshalBSON", Unmarshal: "UnmarshalBSON"}},
			variants:   []variant{guardOnly(), compat(bsonCompat)},
		},
		protobuf(proto.VT(), Entry{
			Codec: plain("vtproto"), Label: "VTProto", Module: "github.com/planetscale/vtprotobuf",
			Guard:    OwnGuard,
			variants: []variant{guardOnly()},
		}),
		protobuf(proto.Gogo(), Entry{
			Codec: plain("gogoproto"), Label: "GogoProto", Module: "github.com/gogo/protobuf",
			Guard:    OwnGuard,
			variants: []variant{guardOnly()},
			Upkeep:   Upkeep{LastRelease: "2021-01-10"},
		}),
		{
			Codec: plain("avro"), Label: "Avro", Module: avro.Runtime,
			Format:            formatAvro,
			BlockCompressions: []unit.Compression{unit.None, "snappy", "zstd", "zstd-fastest", "zstd-better", "zstd-best", "gzip"},
			Adapter:           Adapter{Kind: Emitted, Emit: avro.Emit, Needs: []string{avro.Runtime + "/ocf"}, Native: true, KeepsKeys: true},
		},
		{
			Codec: plain("gencode-wire"), Label: "GencodeWire", Module: OwnModule,
			Format:  formatGencode,
			Adapter: Emitting(gencode.Emit),
			Caveat:  "gencode-wire is serbench's own implementation of Gencode's wire format, not the upstream generator.",
		},

		{
			Codec: plain("parquet"), Label: "Parquet", Module: "github.com/parquet-go/parquet-go",
			Guard:          "parquetguard",
			variants:       []variant{{name: unit.Safe, options: parquetSafe}},
			Format:         formatParquet,
			Adapter:        Adapter{Access: true, NoReuse: true, Exported: "parquetsafe"},
			Tags:           []string{"parquet"},
			Refuse:         []Rule{refuseRecursion},
			RefuseRoot:     refuseAllButStructs,
			Compressions:   []unit.Compression{unit.None, "snappy", "lz4", "zstd", "gzip", "brotli"},
			FileComparison: []unit.Compression{"snappy", "zstd"},
			Archive:        []unit.Compression{"snappy", "zstd"},
		},
		{
			Codec: plain("arrow"), Label: "Arrow", Module: "github.com/apache/arrow-go/v18",
			Guard:          "arrowguard",
			variants:       []variant{guardOnly()},
			Format:         formatArrow,
			Adapter:        Adapter{Kind: Emitted, Emit: arrow.Emit, Needs: []string{arrow.IPC}, Access: true, NoReuse: true},
			Refuse:         []Rule{refuseRecursion},
			Compressions:   []unit.Compression{unit.None, "lz4", "zstd"},
			FileComparison: []unit.Compression{unit.None},
		},
	}
}

func plain(library string) unit.Codec { return unit.Codec{Library: library} }

// json completes the entry of a JSON library.
func json(e Entry) Entry {
	e.Format = formatJSON
	e.Tags = []string{"json"}
	e.Calls = schema.JSONMethods | schema.TextMethods
	e.Refuse = append(e.Refuse, refuseInJSON)
	return e
}

// protobuf completes the entry of a protobuf library.
func protobuf(f proto.Flavor, e Entry) Entry {
	e.Format = formatProtobuf
	e.Adapter = Adapter{Kind: Emitted, Emit: f.Emit, Needs: f.Needs(), Native: true}
	e.flavor = &f
	return e
}
