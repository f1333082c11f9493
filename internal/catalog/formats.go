package catalog

import (
	"serbench/internal/emit/avro"
	"serbench/internal/emit/flatbuffers"
	"serbench/internal/emit/proto"
	"serbench/internal/schema"
)

// A Format is what several libraries may have in common: the bytes.
type Format struct {
	Name           string
	CrossLanguage  bool   // other languages have libraries for it
	SelfDescribing bool   // it can be read without a schema
	Source         string // where those two can be checked

	// Schema, if set, writes a type in the format's schema language, called As.
	As     string
	Schema func(*schema.Schema) string
}

var (
	formatJSON        = Format{Name: "JSON", CrossLanguage: true, SelfDescribing: true, Source: "RFC 8259"}
	formatCBOR        = Format{Name: "CBOR", CrossLanguage: true, SelfDescribing: true, Source: "RFC 8949"}
	formatMessagePack = Format{Name: "MessagePack", CrossLanguage: true, SelfDescribing: true, Source: "msgpack.org"}
	formatBSON        = Format{Name: "BSON", CrossLanguage: true, SelfDescribing: true, Source: "bsonspec.org"}
	formatGob         = Format{Name: "gob", SelfDescribing: true, Source: "go doc encoding/gob"}
	formatGencode     = Format{Name: "Gencode", Source: "docs/codecs.md"}
	formatProtobuf    = Format{Name: "Protobuf", CrossLanguage: true, Source: "protobuf.dev", As: "proto", Schema: proto.Source}
	formatFlatBuffers = Format{Name: "FlatBuffers", CrossLanguage: true, Source: "flatbuffers.dev", As: "fbs", Schema: flatbuffers.Source}
	formatAvro        = Format{Name: "Avro", CrossLanguage: true, Source: "avro.apache.org", As: "avro", Schema: avro.Source}
)
