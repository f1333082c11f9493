package roundtrip

import (
	"fmt"
	"reflect"

	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/wireformat"
)

// emptyValues are the bytes that stand for an empty map, an empty list or null in MessagePack and CBOR.
// Other damage could make a length of anything, and exhaust the memory.
var emptyValues = []byte{0x80, 0x90, 0xa0, 0xc0, 0xf6}

// Undetected finds out whether one damaged byte can turn a record into an empty one without an error.
// That happens if a decoder stops at the end of a value, and never looks at the bytes that are left.
func Undetected(c codec.Dynamic, record reflect.Value) finding.List {
	data, err := c.Write(record.Addr())
	if err != nil || len(data) < 2 || !c.Syntax.SelfDescribing() || c.Syntax == wireformat.BSON || c.Unmarshal == nil {
		return nil
	}
	if whole, err := c.Read(data); err != nil || whole.IsZero() {
		return nil
	}
	for _, first := range emptyValues {
		if got, err := c.Read(append([]byte{first}, data[1:]...)); err == nil && got.IsZero() {
			return finding.List{{Kind: finding.Undetected, Detail: fmt.Sprintf("for example, when the first byte becomes %#x", first)}}
		}
	}
	return nil
}
