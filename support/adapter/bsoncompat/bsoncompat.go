// Package bsoncompat adapts the BSON package of MongoDB's driver so that it reads json tags,
// where a field has no bson tag.
package bsoncompat

import (
	"bytes"

	"go.mongodb.org/mongo-driver/v2/bson"

	"serbench/support/adapter/bsondoc"
)

// A registry remembers each struct's keys as it first found them. In the default one,
// any use of the type without the option would decide them here too, and the reverse.
var registry = bson.NewRegistry()

func configure(enc *bson.Encoder) {
	enc.SetRegistry(registry)
	enc.UseJSONStructTags()
}

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := bson.NewEncoder(bson.NewDocumentWriter(&buf))
	configure(enc)
	err := enc.Encode(bsondoc.Of(v))
	return buf.Bytes(), err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	dec := bson.NewDecoder(bson.NewDocumentReader(bytes.NewReader(data)))
	dec.SetRegistry(registry)
	dec.UseJSONStructTags()
	return bsondoc.Decode(v, dec.Decode)
}

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return bsondoc.Encoder[T](configure) }
