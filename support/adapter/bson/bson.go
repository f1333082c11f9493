// Package bson adapts the BSON package of MongoDB's driver at its defaults.
package bson

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"serbench/support/adapter/bsondoc"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return bson.Marshal(bsondoc.Of(v)) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	return bsondoc.Decode(v, func(document any) error { return bson.Unmarshal(data, document) })
}

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return bsondoc.Encoder[T](func(*bson.Encoder) {}) }
