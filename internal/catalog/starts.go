package catalog

import (
	"serbench/internal/schema"
	"serbench/support/migrate"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// Starts returns the bytes that a record or a batch can start with, by the format's specification. It returns
// nil if they are too many to set the format apart from any other.
func (e Entry) Starts(compression unit.Compression, record *schema.Type) []migrate.Range {
	if z, ok := e.Compressor(compression); ok {
		if z.magic == 0 {
			return nil
		}
		return []migrate.Range{{From: z.magic, To: z.magic}}
	}
	isContainer := (record.Kind == schema.Struct || record.Kind == schema.Map) && record.Methods == 0 && len(record.LibraryMethods) == 0
	switch {
	case e.Adapter.Kind == Own || e.Adapter.Prefixed:
	case e.Format.Syntax == wireformat.JSON: // white space, a string, a number, a list, the three words and an object
		return []migrate.Range{{From: '\t', To: '"'}, {From: '-', To: '9'}, {From: '[', To: '{'}}
	case e.Format.Syntax == wireformat.MessagePack && isContainer: // maps, lists and nil
		return []migrate.Range{{From: 0x80, To: 0x9f}, {From: 0xc0, To: 0xc0}, {From: 0xdc, To: 0xdf}}
	case e.Format.Syntax == wireformat.CBOR && isContainer: // lists, maps, tags, and null
		return []migrate.Range{{From: 0x80, To: 0xdb}, {From: 0xf6, To: 0xf6}}
	}
	return nil
}

// StartsWithAnything reports whether no short prefix is ruled out for the codec's values.
func (e Entry) StartsWithAnything(compression unit.Compression) bool {
	if z, ok := e.Compressor(compression); ok {
		return z.pkg == "brotli"
	}
	return e.Adapter.Kind == Own || e.Format.ByOrder
}

// IsForGRPC reports whether the codec's export has one for grpc-go.
func (e Entry) IsForGRPC() bool { return e.Adapter.ByDescriptor && e.Codec.Library == "vtproto" }
