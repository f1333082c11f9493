// Package bson adapts the BSON package of MongoDB's driver at its defaults.
package bson

import (
	"bytes"
	"reflect"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// document returns v, or if it isn't a struct or a map, a document that holds it.
// BSON has nothing else at the top level.
func document[T any](v *T) any {
	if kind := reflect.TypeFor[T]().Kind(); kind == reflect.Struct || kind == reflect.Map {
		return v
	}
	return &wrapper[T]{*v}
}

type wrapper[T any] struct{ V T }

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return bson.Marshal(document(v)) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	doc := document(v)
	err := bson.Unmarshal(data, doc)
	if w, ok := doc.(*wrapper[T]); ok {
		*v = w.V
	}
	return err
}

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := bson.NewEncoder(bson.NewDocumentWriter(&buf))
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := enc.Encode(document(v))
		if err != nil { // the writer is left inside a document
			enc.Reset(bson.NewDocumentWriter(&buf))
		}
		return buf.Bytes(), err
	}
}
