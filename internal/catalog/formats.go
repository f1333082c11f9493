package catalog

import (
	"slices"

	"serbench/internal/emit/avro"
	"serbench/internal/emit/flatbuffers"
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
	"serbench/support/guard/arrowguard"
	"serbench/worker/wireformat"
)

// A Format is what several libraries may have in common: the bytes.
type Format struct {
	Name           string
	CrossLanguage  bool   // other languages have libraries for it
	SelfDescribing bool   // it can be read without a schema
	Unknown        bool   // it is a user's own codec's, so neither of those can be told
	Source         string // where those two can be checked

	// Syntax is set if package wireformat has a reader of its own for the format.
	Syntax wireformat.Syntax

	Numbered bool // it knows a field by a number that the schema gives it
	ByOrder  bool // its adapter knows a field only by its place among the others
	Widens   bool // it can read an integer into a wider type

	// Frame names the function in support/frame that sets messages apart in a file. It
	// is "" for a format with a way of its own, whose adapters have Write and Read.
	Frame     string
	OwnFrame  string // the one that those use, if any
	Extension string
	// Weigher names the package in support/guard that can tell how much memory its bytes will take. It
	// is "" for a format that needs its schema for that, whose adapters have Weigh.
	Weigher string
	// Columns, if set, lists the names in a file. A reader that goes by those needs the ones that earlier
	// exports wrote, so the adapter's Read is given them.
	Columns func(file []byte) string

	// Schema, if set, writes a type in the format's schema language, called As.
	As     string
	Schema func(*schema.Schema) string
}

var (
	formatJSON        = Format{Name: "JSON", Weigher: "jsonguard", Syntax: wireformat.JSON, Widens: true, Frame: "Lines", Extension: ".jsonl", CrossLanguage: true, SelfDescribing: true, Source: "RFC 8259"}
	formatCBOR        = Format{Name: "CBOR", Weigher: "cborguard", Syntax: wireformat.CBOR, Widens: true, Extension: ".cbor", CrossLanguage: true, SelfDescribing: true, Source: "RFC 8949"}
	formatMessagePack = Format{Name: "MessagePack", Weigher: "msgpackguard", Syntax: wireformat.MessagePack, Widens: true, Extension: ".msgpack", CrossLanguage: true, SelfDescribing: true, Source: "msgpack.org"}
	formatBSON        = Format{Name: "BSON", Weigher: "bsonguard", Syntax: wireformat.BSON, Widens: true, Frame: "Documents", Extension: ".bson", CrossLanguage: true, SelfDescribing: true, Source: "bsonspec.org"}
	formatGob         = Format{Name: "gob", Weigher: "gobguard", Widens: true, Extension: ".gob", SelfDescribing: true, Source: "go doc encoding/gob"}
	formatGencode     = Format{Name: "Gencode", ByOrder: true, Frame: "Varint", Extension: ".gencode", Source: "docs/codecs.md"}
	formatProtobuf    = Format{
		Name: "Protobuf", Syntax: wireformat.Protobuf, Frame: "Varint", Extension: ".pb", CrossLanguage: true, Source: "protobuf.dev",
		Numbered: true, Widens: true, As: "proto", Schema: proto.Source,
	}
	formatFlatBuffers = Format{
		Name: "FlatBuffers", OwnFrame: "Size32", Extension: ".fb", CrossLanguage: true, Source: "flatbuffers.dev",
		Numbered: true, As: "fbs", Schema: flatbuffers.Source,
	}
	formatAvro = Format{
		Name: "Avro", Extension: ".avro", CrossLanguage: true, Source: "avro.apache.org",
		ByOrder: true, As: "avro", Schema: avro.Source,
	}
	formatParquet = Format{Name: "Parquet", Weigher: "parquetguard", Syntax: wireformat.Parquet, Extension: ".parquet", CrossLanguage: true, SelfDescribing: true, Source: "parquet.apache.org"}
	formatArrow   = Format{Name: "Arrow", Weigher: "arrowguard", Columns: arrowguard.Columns, ByOrder: true, Extension: ".arrow", CrossLanguage: true, SelfDescribing: true, Source: "arrow.apache.org"}
)

// Languages returns the names of the entries' schema languages.
func Languages(entries []Entry) []string {
	var names []string
	for _, e := range entries {
		if e.Format.As != "" && !slices.Contains(names, e.Format.As) {
			names = append(names, e.Format.As)
		}
	}
	return names
}
